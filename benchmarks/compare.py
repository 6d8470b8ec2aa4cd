"""Check that protlag and each rival compute the same numbers, time both, and chart the result."""

import argparse
import contextlib
import io
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
from contests import contests, our_call
from matplotlib.figure import Figure
from threadpoolctl import threadpool_info, threadpool_limits
from timing import best_times, seconds
from workloads import random_genes, write_profiles, write_proteome

import protlag
from protlag.kernels import default_backend

SHORTEST = 50  # rivals fail on short records and on unknown letters, so those are left out
RIVAL_SECONDS = 0.7  # a slower rival gets a subsample that takes about this long
FEWEST = 8  # records in a subsample, however slow the rival


class Result(NamedTuple):
    task: str
    rival: str
    is_tool: bool
    ours: float  # million residues a second
    theirs: float
    sampled: int
    count: int


def load_records(proteins, profiles):
    """For each kind of input, the records in a fixed random order, and their lengths."""
    plain = set("ACDEFGHIKLMNPQRSTVWY").issuperset
    texts = [s for s in protlag.read_sequences(proteins) if len(s) >= SHORTEST and plain(s)]
    matrices = {path: protlag.read_profiles(path)[0] for path in sorted(profiles.iterdir())}
    paths = [path for path, matrix in matrices.items() if len(matrix) >= SHORTEST]
    for records in (texts, paths):
        np.random.default_rng(0).shuffle(records)
    arrays = [matrices[path].astype(np.int8) for path in paths]
    rows = list(map(len, arrays))
    return {
        "proteins": (texts, list(map(len, texts))),
        "profiles": (arrays, rows),
        "floats": ([array.astype(np.float32) for array in arrays], rows),
        "files": (paths, rows),
        "genes": (random_genes(5000, 2000), [2000] * 5000),
        "genomes": (random_genes(FEWEST, 5_000_000), [5_000_000] * FEWEST),
    }


def hold(contest, records, lengths, budget):
    contest.prepare([records[np.argmin(lengths)]])()  # imports and compiles
    size = min(FEWEST, len(records))
    while size < len(records):
        taken = seconds(contest.prepare(records[:size]))
        if taken > RIVAL_SECONDS / 2:
            break
        size = min(len(records), size * min(8, int(RIVAL_SECONDS / taken)))
    theirs = contest.prepare(records[:size])
    found, tolerance = our_call(contest, records[:size])(), contest.tolerance
    np.testing.assert_allclose(found, theirs(), tolerance, tolerance, err_msg=contest.rival)
    our_time, their_time = best_times([our_call(contest, records), theirs], budget)
    rates = sum(lengths) / our_time / 1e6, sum(lengths[:size]) / their_time / 1e6
    return Result(contest.task, contest.rival, contest.is_tool, *rates, size, len(records))


def ratio(result):
    value = result.ours / result.theirs
    return f"{value:.1f}" if value < 100 else f"{float(f'{value:.2g}'):,.0f}"


def table(results):
    lines = [
        "| Task | Rival | Rival's rate | protlag's rate | Ratio | Rival timed on |",
        "|---|---|--:|--:|--:|---|",
    ]
    for result in results:
        whole = result.sampled == result.count
        sample = "all" if whole else f"a subsample: {result.sampled:,} of"
        theirs, ours = (f"{float(f'{rate:.3g}'):,g}" for rate in (result.theirs, result.ours))
        lines.append(
            f"| {result.task} | {result.rival} | {theirs} | {ours} | {ratio(result)} "
            f"| {sample} {result.count:,} |"
        )
    # OPENBLAS_CORETYPE can hold BLAS to older instructions, which nearly doubles protlag's lead.
    blas = {
        str(pool.get("architecture")) for pool in threadpool_info() if pool["user_api"] == "blas"
    }
    note = f"protlag ran its {default_backend()} kernels, and BLAS those for {', '.join(blas)}."
    return "\n".join([*lines, "", "Rates are million residues a second, on one thread.", note, ""])


def summary(results):
    """For each task, the rival that comes closest, and the tool that comes closest."""
    lines = [
        "| Task | Strongest rival | protlag is faster by | A tool in use | protlag is faster by |",
        "|---|---|--:|---|--:|",
    ]
    for task in dict.fromkeys(result.task for result in results):
        own = sorted((r for r in results if r.task == task), key=lambda r: r.ours / r.theirs)
        tool = next((result for result in own[1:] if result.is_tool), None)
        cells = [f"{r.rival} | {ratio(r)}x" if r else "none | " for r in (own[0], tool)]
        lines.append(f"| {task} | {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


def chart(results):
    figure = Figure(figsize=(9.5, 1.2 + 0.33 * len(results)), layout="constrained")
    axes, rows = figure.subplots(), range(len(results))
    theirs, ours = [r.theirs for r in results], [r.ours for r in results]
    axes.hlines(rows, theirs, ours, color="0.8", zorder=1)
    axes.scatter(theirs, rows, color="0.35", label="rival")
    axes.scatter(ours, rows, color="#0072B2", label="protlag, computing the same numbers")
    for row, result in enumerate(results):
        offset = {"xytext": (8, 0), "textcoords": "offset points"}
        axes.annotate(f"{ratio(result)}x", (result.ours, row), va="center", **offset)
    axes.set_yticks(rows, [f"{result.task}: {result.rival}" for result in results])
    axes.set(xscale="log", xlabel="million residues a second, one thread (log scale)")
    axes.set_xlim(right=60 * max(ours))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proteins", type=Path, help="a FASTA file (default: from the examples)")
    parser.add_argument("--profiles", type=Path, help="a folder of PSI-BLAST profiles (likewise)")
    parser.add_argument("--output", type=Path, default=Path("out"), help="a folder (default: out)")
    parser.add_argument("--seconds", type=float, default=4, help="to time each pair (default: 4)")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        folder = Path(scratch)
        (folder / "pssm").mkdir()
        records = load_records(
            arguments.proteins or write_proteome(folder / "proteins.fasta"),
            arguments.profiles or write_profiles(folder / "pssm"),
        )
        results = []
        for contest in contests(folder):
            print(f"{contest.task}: {contest.rival}", flush=True)
            with contextlib.redirect_stdout(io.StringIO()):  # some rivals chatter
                results.append(hold(contest, *records[contest.takes], arguments.seconds))
    arguments.output.mkdir(parents=True, exist_ok=True)
    tables = f"{summary(results)}\n{table(results)}"
    (arguments.output / "comparison.md").write_text(tables)
    matplotlib.rcdefaults()  # a rival changes the style as it is imported
    chart(results).savefig(arguments.output / "comparison.png", dpi=110)
    print(f"\n{tables}\nWritten to {arguments.output}/comparison.md and comparison.png")


if __name__ == "__main__":
    main()
