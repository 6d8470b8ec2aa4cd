"""Whole runs: the process against numpy's import, the stream against memory, and the writers."""

import subprocess
import sys

import numpy as np
import pytest
from large_runs import write_many_proteins

import protlag


@pytest.mark.parametrize("what", ["import numpy", "import protlag", "encode csv", "encode npy"])
def test_whole_process(benchmark, fasta_path, tmp_path, what):
    benchmark.group = "the whole process, on a proteome"
    output = tmp_path / f"out.{what.split()[1]}"
    encode = ["-m", "protlag", "encode", fasta_path, "-d", "pseaac", "-o", output]
    command = [sys.executable, *(["-c", what] if what.startswith("import") else encode)]
    options = {"check": True, "stderr": subprocess.DEVNULL}
    benchmark.pedantic(subprocess.run, [command], options, rounds=15, warmup_rounds=1)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    yield {n: write_many_proteins(folder / f"{n}.fasta", n) for n in (100_000, 1_000_000)}
    for path in folder.iterdir():
        path.unlink()


def time_file_to_file(benchmark, source, output, *descriptors):
    """Each round writes a new file: freeing the old one is the file system's work."""
    benchmark.pedantic(
        lambda: protlag.encode_file(source, output, *descriptors),
        setup=lambda: output.unlink(missing_ok=True),
        rounds=5,
    )
    output.unlink()


@pytest.mark.parametrize("count", [100_000, 1_000_000])
def test_fasta_to_npy(benchmark, many, tmp_path, count):
    benchmark.group = "PseAAC of a million proteins"
    time_file_to_file(benchmark, many[count], tmp_path / "out.npy")


def test_in_memory_on_one_thread(benchmark, many):
    benchmark.group = "PseAAC of a million proteins"
    proteins = protlag.read_sequences(many[1_000_000])
    benchmark.pedantic(protlag.PseAAC(), [proteins], {"threads": 1}, rounds=5)


def save(features, path, library):
    if library == "numpy":
        np.save(path, features.values)
    elif library == "polars":
        frame = features.to_polars()
        frame.write_csv(path) if path.suffix == ".csv" else frame.write_parquet(
            path, compression="uncompressed"
        )
    else:
        from sklearn.datasets import dump_svmlight_file

        dump_svmlight_file(np.nan_to_num(features.values), np.zeros(len(features)), str(path))


@pytest.mark.parametrize("side", ["encode_file", "encode, then the rival"])
@pytest.mark.parametrize(
    ("suffix", "rival"),
    [("csv", "polars"), ("parquet", "polars"), ("npy", "numpy"), ("libsvm", "sklearn")],
)
def test_writers(benchmark, fasta_path, tmp_path, suffix, rival, side):
    benchmark.group = f"a proteome to .{suffix}, against {rival}'s writer"
    pytest.importorskip(rival)
    output = tmp_path / f"out.{suffix}"
    if side == "encode_file":
        benchmark(protlag.encode_file, fasta_path, output)
    else:
        benchmark(lambda: save(protlag.encode(protlag.read_sequences(fasta_path)), output, rival))
