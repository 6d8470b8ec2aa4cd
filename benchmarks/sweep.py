"""Time every descriptor on many inputs and through every interface, and list the weakest cells.

Each cell is set beside the same call on the numpy reference, beside the time to fill its output,
and beside its neighbour: the same descriptor on a packed proteome, scaled by the work it implies.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits
from timing import best_times
from workloads import (
    core_descriptors,
    for_peptides,
    protein_lengths,
    records_for,
    write_profiles,
)

import protlag
from protlag.pipeline.specs import parse_descriptor
from protlag.sklearn import Encoder


class Cell(NamedTuple):
    name: str
    seconds: float
    over_reference: float
    over_fill: float
    over_neighbour: float


def in_memory_cases(descriptor):
    """The name of each case, its descriptor, its batch, and its options."""
    lengths = protein_lengths(150 if descriptor.takes == "profiles" else 1000, seed=1).clip(101)
    proteome = records_for(descriptor, lengths)
    yield "proteome", descriptor, proteome, {}
    yield "float32", descriptor, proteome, {"dtype": "float32"}
    yield "portable", descriptor, proteome, {"backend": "portable"}
    yield "two threads", descriptor, proteome, {"threads": 2}
    yield "35,000 residues", descriptor, records_for(descriptor, [35_000] * 3), {}
    short = for_peptides(descriptor)
    count = min(20_000 if descriptor.takes == "profiles" else 1_000_000, 25_000_000 // short.width)
    yield "peptides", short, records_for(short, [8] * count), {}
    for lag in (1, 7, 30, 100) if hasattr(descriptor, "lag") else ():
        yield f"lag {lag}", descriptor.replace(lag=lag), proteome[:150], {}
    for how in ("sigmoid", "minmax", "zscore") if hasattr(descriptor, "normalize") else ():
        yield how, descriptor.replace(normalize=how), proteome, {}
    if descriptor.takes == "profiles":
        floats = proteome[:]
        floats.scores = proteome.scores / 1.1
        yield "float scores", descriptor, floats, {}
    else:
        yield "20% unknown", descriptor, records_for(descriptor, lengths, unknown=0.2), {}
    if hasattr(descriptor, "properties") and "ctd" not in descriptor.name:
        size = len(descriptor.symbols.letters) ** getattr(descriptor, "word", 1)
        scales = np.random.default_rng(0).normal(size=(len(descriptor.properties), size))
        yield "float scales", descriptor.replace(properties=scales), proteome, {}


def interface_cases(descriptor, folder):
    """The name of each interface, its batch, and a call that takes the options."""
    if descriptor.takes == "profiles":
        source = folder / "pssm"
        batch = protlag.read_profiles(source)
    else:
        source, texts = folder / "in.fasta", records_for(descriptor, protein_lengths(1000, seed=2))
        source.write_text("".join(f">p{i}\n{text}\n" for i, text in enumerate(texts)))
        batch = protlag.read_sequences(source)
    output = folder / "out.npy"

    def command(**options):
        flags = [f"--{name}={value}" for name, value in options.items()]
        words = ["-m", "protlag", "encode", source, "-d", descriptor.name, "-o", output, *flags]
        subprocess.run([sys.executable, *words], check=True, stderr=subprocess.DEVNULL)

    yield "one record", batch[:1], partial(descriptor, batch[:1])
    if descriptor.takes == "sequences":
        yield "list", batch, partial(descriptor, list(batch))
    yield "encode", batch, partial(protlag.encode, batch, descriptor)
    yield "scikit-learn", batch, lambda **options: Encoder(descriptor, **options).transform(batch)
    yield "file", batch, partial(protlag.encode_file, source, output, descriptor)
    yield "command", batch, command


def sweep(descriptor, folder, budget):
    cases = [(n, d, b, partial(d, b), o) for n, d, b, o in in_memory_cases(descriptor)]
    cases += [(n, descriptor, b, call, {}) for n, b, call in interface_cases(descriptor, folder)]
    usual = None
    for name, variant, batch, call, options in cases:
        options = {"threads": 1, **options}
        fill = partial(np.full, (len(batch), variant.width), 1.0)
        calls = [partial(call, **options), partial(call, **{**options, "backend": "numpy"}), fill]
        ours, reference, filling = best_times(calls, budget)
        for_each = ours / len(batch.letters) / max(variant.cost, descriptor.cost)
        usual = usual or for_each
        name = f"{descriptor.name}, {name}"
        yield Cell(name, ours, reference / ours, ours / filling, for_each / usual)


def show(title, cells):
    print(f"\n{title:<44}{'ms':>10}{'numpy/ours':>12}{'ours/fill':>11}{'ours/usual':>12}")
    for cell in cells:
        print(
            f"{cell.name:<44}{1e3 * cell.seconds:>10.3f}{cell.over_reference:>12.1f}"
            f"{cell.over_fill:>11.1f}{cell.over_neighbour:>12.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="descriptors, other tools' too (default: the core)"
    )
    parser.add_argument("--most", type=int, default=15, help="cells to list in each ranking")
    parser.add_argument("--seconds", type=float, default=0.1, help="to time each cell")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", protlag.DataWarning)
    chosen = list(map(parse_descriptor, arguments.names)) or core_descriptors()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1, "blas"):
        folder = Path(scratch)
        (folder / "pssm").mkdir()
        write_profiles(folder / "pssm")
        cells = [cell for d in chosen for cell in sweep(d, folder, arguments.seconds)]
    # Starting a call, a file or a process is a fixed cost, and no cliff of the descriptor's.
    computing = [c for c in cells if not c.name.endswith(("record", "file", "command"))]
    for title, among, key in [
        ("Nearest to the reference", computing, lambda cell: cell.over_reference),
        ("The same, with a fixed cost", set(cells) - set(computing), lambda c: c.over_reference),
        ("Steepest cliffs", computing, lambda cell: -cell.over_neighbour),
    ]:
        show(title, sorted(among, key=key)[: arguments.most])
    print(f"\n{len(cells)} cells; {sum(c.over_reference < 1 for c in cells)} slower than numpy")


if __name__ == "__main__":
    main()
