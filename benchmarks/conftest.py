"""Input for the benchmarks: the user's own files, or generated ones of a real proteome's shape.

A benchmark puts protlag and its rivals in one group, and pytest-benchmark prints their ratios.
"""

import warnings
from pathlib import Path

import numpy as np
import pytest
from workloads import plain_scores, plain_sequences, write_profiles, write_proteome

from protlag import DataWarning


def pytest_addoption(parser):
    parser.addoption("--proteins", type=Path, help="an uncompressed FASTA file to use")
    parser.addoption("--profiles", type=Path, help="a folder of PSI-BLAST profiles to use")


@pytest.fixture(autouse=True)
def _no_warnings():
    warnings.simplefilter("ignore", DataWarning)


@pytest.fixture(scope="session")
def fasta_path(request, tmp_path_factory):
    given = request.config.getoption("proteins")
    return given or write_proteome(tmp_path_factory.mktemp("proteome") / "proteins.fasta")


@pytest.fixture(scope="session")
def profile_folder(request, tmp_path_factory):
    return request.config.getoption("profiles") or write_profiles(tmp_path_factory.mktemp("pssm"))


@pytest.fixture(scope="session")
def proteins(fasta_path):
    """A list of str."""
    return plain_sequences(fasta_path)


@pytest.fixture(scope="session")
def matrices(profile_folder):
    """A list of (L, 20) int8 arrays."""
    return [plain_scores(path).astype(np.int8) for path in sorted(profile_folder.iterdir())]
