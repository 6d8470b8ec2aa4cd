import threading
import tracemalloc
import warnings
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.runs import (
    ThreadNumber,
    assert_same,
    fasta_text,
    no_warnings,
    some_proteins,
    write_fasta,
)

import protlag
from protlag import InputError, Kmer, PseAAC, encode_batches, encode_file, read_features
from protlag.pipeline import run

pytestmark = no_warnings


@pytest.fixture
def fasta(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


@given(st.integers(1, 20), st.integers(1, 8000))
def test_threads_and_batching_change_nothing(fasta, tmp_path, monkeypatch, threads, budget):
    monkeypatch.setattr(run, "PIECE_BYTES", budget)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        summary = encode_file(fasta, tmp_path / "out.npy", threads=threads)
    assert_same(read_features(tmp_path / "out.npy"), protlag.encode(some_proteins()))
    assert sorted(str(warning.message)[:21] for warning in caught) == [
        "6 records too short, ",
        "8 records with unknow",
    ]
    assert summary[:7] == (40, sum(map(len, some_proteins().values())), 8, 6, 0, 40, 50)


def test_batches_are_the_rows_in_order(fasta, monkeypatch):
    monkeypatch.setattr(run, "PIECE_BYTES", 8 * 50 * 16)
    batches, whole = list(encode_batches(fasta)), protlag.encode(some_proteins())
    assert max(map(len, batches)) <= 16
    assert [name for batch in batches for name in batch.ids] == whole.ids
    np.testing.assert_array_equal(np.concatenate(batches), whole)


def test_an_abandoned_stream_ends_its_threads(fasta, monkeypatch):
    monkeypatch.setattr(run, "PIECE_BYTES", 1)
    before = set(threading.enumerate())
    batches = encode_batches(fasta, threads=3)
    next(batches)
    started = set(threading.enumerate()) - before
    batches.close()
    for thread in started:
        thread.join(10)
    assert started
    assert not any(thread.is_alive() for thread in started)


def test_wide_rows_are_held_a_few_at_a_time(tmp_path):
    fasta = write_fasta(tmp_path / "in.fasta", some_proteins(200))
    tracemalloc.start()
    rows = sum(map(len, encode_batches(fasta, Kmer(k=4), threads=2)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * 160_000 * 8 / 4


@pytest.mark.parametrize("threads", [1, 9, 15, 20])
def test_every_thread_that_is_asked_for_computes(fasta, monkeypatch, threads):
    monkeypatch.setattr(run, "PIECE_BYTES", 1)
    all_at_work, met, compute = threading.Barrier(threads), set(), ThreadNumber.compute

    def meet_once(*arguments):
        if threading.get_ident() not in met:
            met.add(threading.get_ident())
            all_at_work.wait(20)
        compute(*arguments)

    monkeypatch.setattr(ThreadNumber, "compute", meet_once)
    batches = encode_batches(fasta, ThreadNumber(), threads=threads)
    assert len(np.unique(np.concatenate(list(batches)))) == threads


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("budget", [1, 1 << 22])
@pytest.mark.parametrize("order", list(permutations(["MK", "MKXLAGHW", "MKV?LAGHW"])))
def test_the_first_fault_in_input_order_is_reported(tmp_path, monkeypatch, threads, budget, order):
    monkeypatch.setattr(run, "PIECE_BYTES", budget)
    fasta = write_fasta(
        tmp_path / "in.fa", {"a": "MKVLAGHW"} | dict(zip("bcd", order, strict=True))
    )
    strict = {"unknown": "error", "threads": threads}
    for output, options in {"a.csv": {"short": "error"}, "a.svm": {}}.items():
        with pytest.raises(InputError, match=r"in\.fa.*record 'b'"):
            encode_file(fasta, tmp_path / output, PseAAC(lag=3), **strict, **options)


def test_rejects_are_left_out_and_listed(tmp_path):
    bad = {f"bad{n}": "MK?LV" for n in range(5)}
    (fasta := tmp_path / "in.fasta").write_text(fasta_text(bad | some_proteins()))
    summary = encode_file(fasta, tmp_path / "out.csv", on_error="skip")
    assert (summary.rejected, [error.record for error in summary.rejects]) == (5, list(bad))
    assert read_features(tmp_path / "out.csv").ids == list(some_proteins())


def test_the_wrong_kind_of_input_is_named(fasta, tmp_path):
    with pytest.raises(InputError, match="holds sequences, but the run needs profiles"):
        encode_file(fasta, tmp_path / "out.csv", "pssm-dt")
    with pytest.raises(protlag.ParameterError, match="records in memory"):
        encode_file(protlag.read_sequences(fasta), tmp_path / "out.csv", PseAAC())
