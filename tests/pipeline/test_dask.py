"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.runs import (
    ThreadNumber,
    assert_same,
    fasta_text,
    no_warnings,
    some_proteins,
    write_fasta,
)

import protlag
import protlag.dask
from protlag import ParameterError, read_features
from protlag.cli import main

distributed = pytest.importorskip("distributed")
pandas = pytest.importorskip("pandas")
pytest.importorskip("pyarrow")
pytestmark = no_warnings


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def fasta(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


def test_a_second_run_writes_only_what_is_missing(client, fasta, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)  # which the workers do not share
    command = ["encode", "in.fasta", "-o", "out", "--parts", "4"]
    command += ["--scheduler", client.scheduler.address]
    assert main(command) == 0
    assert capsys.readouterr().err.count("6 records too short") == 1
    parts = sorted((tmp_path / "out").glob("*.parquet"))
    before = [part.stat().st_ino for part in parts]
    parts[1].rename(tmp_path / "gone")
    parts[2].write_bytes(b"")
    with pytest.raises(protlag.ProtlagError):
        read_features("out")
    assert main(command) == 0
    assert "40 records" in capsys.readouterr().err
    same = [part.stat().st_ino == old for part, old in zip(parts, before, strict=True)]
    assert same == [True, False, False, True]
    assert_same(read_features("out"), protlag.encode(some_proteins()))
    assert list(pandas.read_parquet("out")["id"]) == list(some_proteins())

    assert main([*command, "-d", "aac"]) == 2
    write_fasta(fasta, some_proteins(41))
    assert main(command) == 2
    assert capsys.readouterr().err.count("parts of a run with another") == 2


def test_a_folder_of_other_files_is_left_alone(client, fasta, tmp_path):
    with pytest.raises(ParameterError, match="holds other files"):
        protlag.dask.encode_file(fasta, tmp_path, scheduler=client)


def test_a_workers_error_names_the_record(client, tmp_path):
    fasta = write_fasta(tmp_path / "in.fasta", some_proteins() | {"bad": "MK?LV"})
    with pytest.raises(protlag.InputError, match="line 82, record 'bad'"):
        protlag.dask.encode_file(fasta, tmp_path / "out", scheduler=client, parts=3)


@pytest.mark.parametrize("on_cluster", [False, True])
def test_the_lazy_frame(client, tmp_path, on_cluster):
    proteins = {f"{name}|yes": protein for name, protein in some_proteins(4).items()}
    fasta = write_fasta(tmp_path / "in.fasta", proteins)
    lazy = protlag.dask.encode(fasta, "pseaac:lag=9", parts=6, label="header")
    assert lazy.npartitions == 6
    expected = protlag.encode(protlag.read_sequences(fasta, label="header"), "pseaac:lag=9")
    found = lazy.compute(scheduler=client if on_cluster else "threads")
    loosely = {"check_dtype": False, "check_index_type": False, "check_exact": True}
    pandas.testing.assert_frame_equal(found, expected.to_pandas(), **loosely)


def test_each_task_computes_on_one_thread(fasta, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    frame = protlag.dask.encode(fasta, ThreadNumber(), parts=2).compute(scheduler="synchronous")
    assert set(frame.iloc[:, 0]) == {threading.get_native_id()}


def test_a_killed_worker_changes_nothing(client, tmp_path):
    (fasta := tmp_path / "in.fasta").write_text(fasta_text(some_proteins()) * 200)
    victim, output = min(client.run(os.getpid).values()), tmp_path / "out"
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(protlag.dask.encode_file, fasta, output, scheduler=client, parts=80)
        while not run.done() and not any(output.glob("*.parquet")):
            time.sleep(0.001)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        finished_then = len(list(output.glob("*.parquet")))
        assert run.result().rows == 8000
    assert 0 < finished_then < 80
    protlag.encode_file(fasta, single := tmp_path / "single.npy", threads=1)
    protlag.merge(output, merged := tmp_path / "merged.npy")
    assert merged.read_bytes() == single.read_bytes()
    assert not list(output.glob(".*"))
