"""Time every descriptor on many inputs and through every interface, and list the weakest cells.

A cell's floor is the time to read its input and fill its output, or to do its multiply-adds, at
rates measured in the same run. Cells are ranked by how many times longer they take.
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
from floors import floor_of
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
    floor: float
    has_fixed_cost: bool


def in_memory_cases(descriptor):
    """The name of each case, its descriptor, its batch, and its options."""
    lengths = protein_lengths(150 if descriptor.takes == "profiles" else 1000, seed=1).clip(101)
    proteome = records_for(descriptor, lengths)
    yield "proteome", descriptor, proteome, {}
    yield "float32", descriptor, proteome, {"dtype": "float32"}
    yield "two threads", descriptor, proteome, {"threads": 2}
    yield "35,000 residues", descriptor, records_for(descriptor, [35_000] * 3), {}
    short = for_peptides(descriptor)
    count = min(20_000 if descriptor.takes == "profiles" else 100_000, 4_000_000 // short.width)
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
    """Its cells. Those of the interfaces need a folder for their files."""
    cases = [(n, d, b, partial(d, b), o) for n, d, b, o in in_memory_cases(descriptor)]
    if folder:
        cases += [(n, descriptor, b, c, {}) for n, b, c in interface_cases(descriptor, folder)]
    for name, variant, batch, call, options in cases:
        options = {"threads": 1, **options}
        (seconds,) = best_times([partial(call, **options)], budget)
        floats = name == "float scales"
        floor = floor_of(variant, batch, budget / 4, has_float_scales=floats, **options)
        has_fixed_cost = name in ("one record", "file", "command")
        yield Cell(f"{descriptor.name}, {name}", seconds, floor, has_fixed_cost)


def show(title, cells, most):
    ranked = sorted(cells, key=lambda cell: cell.floor / cell.seconds)
    print(f"\n{title:<44}{'ms':>10}{'floor, ms':>12}{'over floor':>12}")
    for name, seconds, floor, _ in ranked[:most]:
        print(f"{name:<44}{1e3 * seconds:>10.3f}{1e3 * floor:>12.3f}{seconds / floor:>12.1f}")
    median = np.median([cell.seconds / cell.floor for cell in cells])
    print(f"The median of these {len(cells)} cells is {median:.1f} times its floor.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="descriptors, other tools' too (default: the core)"
    )
    parser.add_argument("--most", type=int, default=15, help="cells to list in each ranking")
    parser.add_argument("--seconds", type=float, default=0.05, help="to time each cell")
    parser.add_argument("--in-memory", action="store_true", help="leave out the interfaces")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", protlag.DataWarning)
    chosen = list(map(parse_descriptor, arguments.names)) or core_descriptors()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1, "blas"):
        folder = Path(scratch)
        (folder / "pssm").mkdir()
        write_profiles(folder / "pssm")
        folder = None if arguments.in_memory else folder
        cells = [cell for d in chosen for cell in sweep(d, folder, arguments.seconds)]
    show("Furthest from the floor", [c for c in cells if not c.has_fixed_cost], arguments.most)
    # Starting a call, a file or a process is no fault of the descriptor's.
    if fixed := [cell for cell in cells if cell.has_fixed_cost]:
        show("The same, with a fixed cost", fixed, arguments.most)


if __name__ == "__main__":
    main()
