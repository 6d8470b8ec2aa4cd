"""The main jobs beside the numpy reference and the strongest rivals."""

from functools import partial

import numpy as np
import pytest
import rivals
from threadpoolctl import threadpool_limits
from workloads import plain_scores

import protlag
from protlag import PSSMDT, PseAAC
from protlag.kernels import available_backends


@pytest.fixture(autouse=True)
def _one_blas_thread():
    with threadpool_limits(1, "blas"):
        yield


def in_order(folder):
    """As the rivals get them. protlag itself would put p2 before p10."""
    return protlag.read_profiles(sorted(folder.iterdir()))


def race(benchmark, group, side, descriptor, batch, rival_calls, tolerance=1e-12):
    """Time one side, after checking that it gives what the numpy reference gives."""
    call = rival_calls.get(side) or partial(descriptor, batch, backend=side, threads=1)
    unknown = ~np.isin(batch.letters, list(b"ACDEFGHIKLMNPQRSTVWY"))
    rows = np.add.reduceat(unknown, batch.offsets[:-1]) == 0  # rivals know nothing of masks
    expected = descriptor(batch, backend="numpy")
    np.testing.assert_allclose(call()[rows], expected[rows], tolerance, tolerance)
    benchmark.group = f"{group}, {len(batch.letters):,} residues"
    benchmark(call)


@pytest.mark.parametrize("side", [*available_backends(), "numba", "numba, blocked by hand"])
def test_pseaac(benchmark, proteins, side):
    batch = protlag.as_sequences(proteins)
    calls = {
        "numba": partial(rivals.numba_pseaac, batch),
        "numba, blocked by hand": partial(rivals.numba_pseaac, batch, blocked=True),
    }
    race(benchmark, "PseAAC", side, PseAAC(), batch, calls)


@pytest.mark.parametrize("side", [*available_backends(), "float32 BLAS"])
def test_raw_pssm_dt(benchmark, profile_folder, matrices, side):
    calls = {"float32 BLAS": partial(rivals.float32_blas, matrices)}
    race(benchmark, "PSSM-DT", side, PSSMDT(), in_order(profile_folder), calls, 1e-6)


@pytest.mark.parametrize("side", [*available_backends(), "float64 BLAS"])
def test_sigmoid_pssm_dt(benchmark, profile_folder, matrices, side):
    calls = {"float64 BLAS": partial(rivals.sigmoid_blas, matrices)}
    batch = in_order(profile_folder)
    race(benchmark, "PSSM-DT of the sigmoid", side, PSSMDT(5, "sigmoid"), batch, calls)


@pytest.mark.parametrize("side", ["protlag", "loadtxt and BLAS"])
def test_pssm_dt_from_files(benchmark, profile_folder, side):
    calls = {
        "protlag": lambda: PSSMDT()(in_order(profile_folder), threads=1),
        "loadtxt and BLAS": lambda: rivals.float32_blas(
            list(map(plain_scores, sorted(profile_folder.iterdir())))
        ),
    }
    batch = in_order(profile_folder)
    race(benchmark, "PSSM-DT from files", side, PSSMDT(), batch, calls, 1e-6)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("descriptor", [PseAAC(), PSSMDT(), PSSMDT(5, "sigmoid")], ids=repr)
def test_threads(benchmark, proteins, matrices, descriptor, threads):
    sequences = descriptor.takes == "sequences"
    batch = protlag.as_sequences(proteins) if sequences else protlag.as_profiles(matrices)
    benchmark.group = f"threads, {descriptor}"
    benchmark(descriptor, batch, threads=threads)


def test_one_protein(benchmark, proteins):
    benchmark.group = "one protein of 300 residues"
    benchmark(PseAAC(), max(proteins, key=len)[:300])


def test_one_profile(benchmark, matrices):
    benchmark.group = "one protein of 300 residues"
    benchmark(PSSMDT(), max(matrices, key=len)[:300])
