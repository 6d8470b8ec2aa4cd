"""Time each counting family beside a numba loop and beside filling its output, on one thread."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from count_rivals import RIVALS, rival
from timing import best_times
from workloads import protein_lengths, records_for, write_proteome

from protlag.pipeline.specs import parse_descriptor

BY_POSITION = (
    "one-hot",
    "positional:code=pssm",
    "zscale",
    "positional:alphabet=dna",
    "ncp",
    "eiip",
)
BY_POSITION += ("eaac", "enac")


def calls_for(spec, records):
    """Ours, numba's and a fill, after checking that the first two agree."""
    descriptor = parse_descriptor(spec)
    if records == "peptides" and hasattr(descriptor, "length"):
        descriptor = descriptor.replace(length=20)
    most = 4_000_000 // descriptor.width
    lengths = (
        [20] * min(20_000, most) if records == "peptides" else protein_lengths(min(1000, most))
    )
    batch = records_for(descriptor, np.clip(lengths, 0, getattr(descriptor, "length", None)))
    if descriptor.takes == "profiles":  # the loop knows nothing of rows of zeros
        batch.percentages[~batch.percentages.any(axis=1), 0] = 100
    ours, theirs = partial(descriptor, batch, threads=1), rival(spec, descriptor, batch)
    np.testing.assert_allclose(ours(), theirs(), 1e-9, 1e-12)
    return len(batch.letters), [ours, theirs, partial(np.full, (len(batch), descriptor.width), 1.0)]


def time_sparse_rows():
    """Whole processes on all cores, with their start-up and their reading."""
    with tempfile.TemporaryDirectory() as folder:
        source = write_proteome(Path(folder, "proteins.fasta"))
        call = (
            f"import protlag; protlag.Kmer(5)(protlag.read_sequences({str(source)!r}), sparse=True)"
        )
        command = ["-m", "protlag", "encode", source, "-d", "kmer:k=5", "-q", "-o"]
        jobs = {name: [*command, Path(folder, name)] for name in ("out.npz", "out.libsvm")}
        for name, words in {"sparse=True": ["-c", call], **jobs}.items():
            started = perf_counter()
            _, status, usage = os.wait4(subprocess.Popen([sys.executable, *words]).pid, 0)
            assert status == 0
            print(f"5-mers, {name}: {perf_counter() - started:.2f} s, {usage.ru_maxrss >> 10} MB")


def time_positions():
    print(f"{'Time over that of a fill':<26}{'sites':>9}{'float32':>9}{'long':>9}{'float32':>9}")
    for spec in BY_POSITION:
        line = f"{spec:<26}"
        for lengths in ([21] * 50_000, protein_lengths(2000).clip(max=1000)):
            descriptor = parse_descriptor(spec).replace(length=max(lengths))
            batch = records_for(descriptor, lengths)
            for dtype in ("float64", "float32"):
                fill = partial(np.full, (len(batch), descriptor.width), 1.0, dtype)
                times = best_times([partial(descriptor, batch, threads=1, dtype=dtype), fill], 0.1)
                line += f"{times[0] / times[1]:>9.1f}"
        print(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", default=list(RIVALS), help=", ".join(RIVALS))
    parser.add_argument("--sparse", action="store_true", help="time 5-mers of 20,000 proteins")
    parser.add_argument("--positions", action="store_true", help="time codes by position")
    if (arguments := parser.parse_args()).sparse:
        return time_sparse_rows()
    if arguments.positions:
        return time_positions()
    print(f"{'':<46}{'M residues/s':>13}{'numba/ours':>12}{'ours/fill':>11}")
    for spec in arguments.specs:
        for records in ("proteome", "peptides"):
            residues, calls = calls_for(spec, records)
            ours, theirs, fill = best_times(calls, 0.15)
            speed = residues / ours / 1e6
            print(
                f"{spec:<36}{records:<10}{speed:>13,.0f}{theirs / ours:>12.1f}{ours / fill:>11.1f}"
            )


if __name__ == "__main__":
    main()
