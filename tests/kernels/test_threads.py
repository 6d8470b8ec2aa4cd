"""Thread counts, forks and interrupts, each in a process of its own."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.runs import EXAMPLES, ThreadNumber, some_proteins
from support.systems import needs_fork

import protlag
from protlag.core import encoding
from protlag.kernels import HAS_OPENMP
from protlag.kernels.threads import cpu_quotas

needs_openmp = pytest.mark.skipif(not HAS_OPENMP, reason="built without OpenMP")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

WORK = """
def work(_=None):
    import protlag
    return protlag.PseAAC()(["ACDEFGHIKLMNPQRSTVWY" * 20] * 5000, threads=2).tobytes()
"""


def output_of(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    return subprocess.check_output(
        [sys.executable, "-c", WORK + textwrap.dedent(code)],
        env=inherited | environment,
        text=True,
        timeout=60,
    ).split()


@needs_fork
def test_forked_children_and_their_parent_go_on_working():
    code = """
        import multiprocessing
        from protlag.kernels import openmp_is_usable
        expected = work()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, range(4)) == [expected] * 4, pool.apply(openmp_is_usable))
        print(work() == expected)
    """
    assert output_of(code) == ["True", str(HAS_OPENMP), "True"]


@needs_linux
@needs_openmp
def test_a_child_that_imports_protlag_after_another_library_used_openmp():
    if Path("/proc/self/stat").read_text().rpartition(")")[2].split()[0] == "0":
        pytest.skip("qemu makes up a process's status, and leaves out whether it was forked")
    code = """
        import ctypes, multiprocessing
        nothing = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
        ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 2, 0)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(work) == work())
    """
    assert output_of(code) == ["True"]


@needs_linux
@needs_openmp
def test_the_default_follows_affinity_the_environment_and_threadpoolctl():
    pytest.importorskip("threadpoolctl")
    code = """
        import os, threadpoolctl
        from protlag.kernels import default_threads
        with threadpoolctl.threadpool_limits(1):
            print(default_threads())
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        print(default_threads())
    """
    assert output_of(code) == ["1", "1"]
    assert output_of(code, OMP_NUM_THREADS="5") == ["1", "5"]


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/job/step", {"job/cpu.max": "150000 100000", "job/step/cpu.max": "max 100000"}, (2,)),
        ("0::/hidden", {"cpu.max": "50000 100000"}, (1,)),
        (
            "3:cpu:/\n2:memory:/",
            {"cpu/cpu.cfs_quota_us": "300", "cpu/cpu.cfs_period_us": "100"},
            (3,),
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, ()),
        (
            "3:cpuacct,cpu:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "400", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            (4,),
        ),
    ],
)
def test_cpu_quotas(tmp_path, membership, files, quotas):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cpu_quotas(tmp_path, membership) == quotas


def test_an_interrupt_is_heard_between_slabs(backend):
    # The signal is sent once the first row is there, so no clock decides the outcome.
    code = f"""
        import signal, threading, time, numpy as np, protlag
        signal.signal(signal.SIGINT, signal.default_int_handler)
        descriptor = protlag.SOCN(lag=3000)
        out = np.zeros((300, descriptor.width))
        def interrupt():
            while not out[0, 0]:
                time.sleep(0.001)
            signal.raise_signal(signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            descriptor(["ACDEFGHIKLMNPQRSTVWY" * 2000] * 300, out=out, backend="{backend}")
        except KeyboardInterrupt:
            print(0 < np.count_nonzero(out[:, 0]) < 100)
    """
    assert output_of(code) == ["True"]


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
def test_callers_on_many_threads_share_descriptors_and_batches(backend):
    proteins = protlag.as_sequences(list(some_proteins(400).values()))
    profiles = protlag.read_profiles(EXAMPLES / "pssm")
    calls = [(cls(), proteins) for cls in (protlag.PseAAC, protlag.CTD, protlag.Moran)]
    calls += [(protlag.PSSMDT(), profiles), (protlag.QSO(), list(proteins))]

    def compute(call):
        return call[0](call[1], backend=backend).tobytes()

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(compute, [call for call in calls for _ in range(8)]))
    assert found == [result for result in map(compute, calls) for _ in range(8)]


@pytest.fixture
def without_openmp(monkeypatch):
    monkeypatch.setattr(encoding, "openmp_is_usable", lambda: False)
    monkeypatch.setattr(encoding, "THREADED_WORK", 0)


@pytest.mark.usefixtures("without_openmp")
def test_a_call_uses_the_threads_asked_for_without_openmp():
    for threads in (5, 2):
        found = ThreadNumber(seconds=0.05)(["MKVLW"] * 100, threads=threads)
        assert len(set(found[:, 0])) == threads


@pytest.mark.usefixtures("without_openmp")
def test_the_first_fault_is_named_without_openmp():
    proteins = ["MKVLWAAC"] * 30 + ["MKV"] + ["MKVLWAAC"] * 9 + ["MK"] * 60
    with pytest.raises(protlag.InputError) as caught:
        protlag.PseAAC(lag=5)(proteins, threads=4, short="error")
    assert caught.value.index == 30
