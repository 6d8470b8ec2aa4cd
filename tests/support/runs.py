"""Input files for whole runs, and ways to run the command and compare what it wrote."""

import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import protlag

from .generate import random_sequence

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "protlag"]
SUFFIXES = ["csv", "tsv", "csv.gz", "tsv.zst", "npy", "parquet", "libsvm", "svm.xz"]

no_warnings = pytest.mark.filterwarnings("ignore::protlag.DataWarning")


def some_proteins(count=40):
    """By id. Every seventh is too short for the default lag, and every fifth has an X."""
    return {
        f"p{n}": random_sequence(8 if n % 7 == 3 else 35 + n % 50, n) + "X" * (n % 5 == 1)
        for n in range(count)
    }


def fasta_text(proteins):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in proteins.items())


def write_fasta(path, proteins=None):
    path.write_text(fasta_text(proteins or some_proteins()))
    return path


def output_path(folder, suffix, stem="out"):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    return folder / f"{stem}.{suffix}"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_same(found, expected):
    """Two `Features`, exactly."""
    assert (found.ids, found.columns) == (expected.ids, expected.columns)
    np.testing.assert_array_equal(found.values, expected.values, strict=True)
    np.testing.assert_array_equal(found.labels, expected.labels, strict=True)
    np.testing.assert_array_equal(found.filled, expected.filled, strict=True)


class ThreadNumber(protlag.SequenceDescriptor):
    """Which thread computed each row."""

    name = "thread-number"
    seconds: float = 0

    def labels(self):
        return ["id"]

    def compute(self, batch, out, job):
        time.sleep(self.seconds)
        out[:] = threading.get_native_id()
