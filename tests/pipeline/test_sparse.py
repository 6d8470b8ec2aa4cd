"""Sparse rows hold what dense ones do, by every way in and out."""

import pickle
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from support.every import DESCRIPTORS, records_for
from support.generate import RESIDUES, random_sequence
from support.runs import assert_same, contents, no_warnings, some_proteins, write_fasta

import protlag
from protlag import AAC, CKSAAP, InputError, Kmer, ParameterError, PseAAC, read_features
from protlag.cli import main
from protlag.core import sparse_encoding

sparse = pytest.importorskip("scipy.sparse")
pytestmark = no_warnings

LENGTHS = [300, 0, 1, 2, 3, 5, 19, 64, 1100, 7]
WORDS = [
    Kmer(4),
    Kmer(3, groups="chemical5", counts=True),
    Kmer(3, mismatches=1),
    Kmer(8, "dna", True),
    Kmer(5, "dna", True, mismatches=2),
    CKSAAP(4, alphabet="dna", counts=True),
    protlag.Positional(1100, align="end", groups="chemical5"),
    protlag.Positional(1100, align="center", alphabet="dna", word=2),
    protlag.Region(protlag.Positional(9), last=9),
    protlag.Split(Kmer(3)),
]
MIXED = [AAC(), Kmer(3), PseAAC(10), CKSAAP(9, groups="cp13")]


def assert_holds(found, dense):
    """The same values, in order, and no zero among those stored."""
    assert isinstance(found, sparse.csr_array)
    assert found.has_canonical_format
    assert found.indices.dtype == np.int32
    assert found.nnz == np.count_nonzero(dense)
    np.testing.assert_array_equal(found.toarray(), dense, strict=True)


@pytest.fixture
def source(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


@pytest.mark.parametrize("descriptor", DESCRIPTORS + WORDS, ids=repr)
def test_every_descriptor(backend, descriptor):
    batch = records_for(descriptor, LENGTHS)
    assert_holds(
        descriptor(batch, sparse=True, backend=backend), descriptor(batch, backend=backend)
    )
    assert descriptor(batch[:0], sparse=True, backend=backend).shape == (0, descriptor.width)


def test_five_mers_against_a_counter():
    texts = [random_sequence(400, 1), "AC" * 300, "MKVLA"]
    for row, text in enumerate(texts):
        expected = Counter(
            sum(RESIDUES.index(text[start + n]) * 20 ** (4 - n) for n in range(5))
            for start in range(len(text) - 4)
        )
        found = Kmer(5, counts=True)(texts, sparse=True)[[row]]
        assert list(zip(found.indices, found.data, strict=True)) == sorted(expected.items())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"short": "zero"},
        {"short": "skip"},
        {"fill": 0},
        {"fill": -1, "dtype": "float32"},
        {"unknown": "drop", "threads": 3},
    ],
    ids=str,
)
def test_options_and_warnings(options, monkeypatch):
    records, results = some_proteins() | {"tiny": "MK", "masks": "AXCXDXEXFXGXH"}, []
    monkeypatch.setattr(sparse_encoding, "SLAB_ENTRIES", 5000)
    for is_sparse in (True, False):
        with pytest.warns(protlag.DataWarning) as caught:
            features = protlag.encode(records, MIXED, sparse=is_sparse, **options)
        results.append((features, sorted(str(warning.message) for warning in caught)))
    (found, warned), (dense, dense_warnings) = results
    assert_holds(found.values, dense.values)
    assert (found.ids, found.columns, warned) == (dense.ids, dense.columns, dense_warnings)


def test_the_first_fault_is_named():
    records = {"a": "MKVLAG", "b": "MKV", "c": "MKVXLAG"}
    with pytest.raises(InputError, match="record 'b': too short"):
        Kmer(5)(records, sparse=True, short="error", unknown="error")


def test_memory_follows_the_residues():
    peptides = protlag.as_sequences([random_sequence(n % 20, n) for n in range(2000)])
    tracemalloc.start()
    found = protlag.encode(peptides, Kmer(5), sparse=True, fill=0, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.shape == (2000, 3_200_000)
    assert peak < 100e6  # nearly all of it scratch space that is never touched
    with pytest.raises(ParameterError, match="too short, fill=0"):
        Kmer(5)(["MK"] * 500_000, sparse=True)


def test_features_of_sparse_rows():
    found, dense = (protlag.encode(["MKKL", "ACDK"], "kmer", sparse=s) for s in (True, False))
    assert len(found) == 2
    assert repr(found) == repr(dense)
    np.testing.assert_array_equal(found * 2, dense * 2)
    np.testing.assert_array_equal(np.asarray(found), dense.values)
    assert_holds(pickle.loads(pickle.dumps(found)).values, dense.values)
    pytest.importorskip("pandas")
    assert found.to_pandas().equals(dense.to_pandas())


def test_a_subclass_keeps_its_own_values():
    class Doubled(Kmer):
        def compute(self, batch, out, job):
            super().compute(batch, out, job)
            out *= 2

    assert_holds(Doubled()(["MKKL"], sparse=True), 2 * Kmer()(["MKKL"]))


def test_a_model_takes_them():
    svm, pipeline = pytest.importorskip("sklearn.svm"), pytest.importorskip("sklearn.pipeline")
    texts = [random_sequence(40, n, "KRH" if n % 2 else "DEA") for n in range(20)]
    model = pipeline.make_pipeline(protlag.sklearn.Encoder(Kmer(4), sparse=True), svm.SVC())
    assert model.fit(texts, [0, 1] * 10).predict(["KRHKRRH" * 5, "DEADDEA" * 5]).tolist() == [1, 0]
    assert_holds(model[0].transform(texts), Kmer(4)(texts))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("descriptors", [MIXED, [PseAAC()]], ids=["words", "dense"])
def test_scipy_opens_npz(source, tmp_path, descriptors, dtype):
    protlag.encode_file(source, path := tmp_path / "out.npz", descriptors, dtype=dtype)
    dense = protlag.encode(protlag.read_sequences(source), recipe=path)
    assert_holds(sparse.load_npz(path), dense.values)
    assert_holds(read_features(path).values, dense.values)
    assert_same(read_features(path, sparse=False), dense)
    batches = protlag.encode_batches(source, descriptors, dtype=dtype, sparse=True)
    assert_holds(sparse.vstack([batch.values for batch in batches], "csr"), dense.values)


@pytest.mark.parametrize("options", [{}, {"precision": 3}, {"dtype": "float32"}], ids=str)
def test_libsvm_is_what_dense_rows_give(source, tmp_path, options):
    protlag.encode_file(source, direct := tmp_path / "a.svm", MIXED, fill=0, **options)
    dtype = options.get("dtype")
    protlag.encode_file(source, dense := tmp_path / "b.npy", MIXED, dtype=dtype, shard=(1, 1))
    protlag.merge(dense, merged := tmp_path / "b.svm", fill=0, precision=options.get("precision"))
    assert direct.read_bytes() == merged.read_bytes()
    assert_holds(read_features(direct, sparse=True).values, read_features(direct).values)
    with pytest.raises(InputError, match=r"record 'p3': cksaap\.MF\.MF\.lag8 is NaN"):
        protlag.encode_file(source, direct, MIXED[-1])


@pytest.mark.parametrize("suffix", ["npz", "libsvm", "csv"])
def test_shards_merge_to_the_bytes_of_one_run(source, tmp_path, suffix, monkeypatch):
    monkeypatch.setattr("protlag.io.output.npz.BLOCK_VALUES", 3000)
    for folder in ("parts", "merged", "whole"):
        (tmp_path / folder).mkdir()
    for number in (1, 2, 3):
        protlag.encode_file(source, tmp_path / f"parts/{number}.npz", MIXED, shard=(number, 3))
    protlag.merge(tmp_path / "parts", merged := tmp_path / f"merged/out.{suffix}", fill=0)
    protlag.encode_file(source, whole := tmp_path / f"whole/out.{suffix}", MIXED, fill=0)
    assert merged.read_bytes() == whole.read_bytes()
    assert read_features(tmp_path / "parts").ids == list(some_proteins())


@pytest.mark.parametrize("command", ["windows --size 9", "mutants"])
def test_windows_and_mutants(source, tmp_path, command):
    paths = [tmp_path / "out.npz", tmp_path / "out.npy"]
    for path in paths:
        assert main([*command.split(), str(source), "-d", "kmer", "-o", str(path)]) == 0
    assert_same(read_features(paths[0], sparse=False), read_features(paths[1]))


def test_no_rows_and_a_failed_run(tmp_path):
    source, path = write_fasta(tmp_path / "in.fasta", {"a": "MK"}), tmp_path / "out.npz"
    protlag.encode_file(source, path, Kmer(3), short="skip")
    assert sparse.load_npz(path).shape == read_features(path).shape == (0, 8000)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="too short"):
        protlag.encode_file(source, path, Kmer(3), short="error")
    assert contents(tmp_path) == before


def test_what_cannot_be_sparse_says_so(source, tmp_path):
    with pytest.raises(ParameterError, match=r"csv is dense: for sparse rows, write \.npz"):
        protlag.encode_file(source, tmp_path / "out.csv", Kmer(), sparse=True)
    with pytest.raises(ParameterError, match="out is a dense array"):
        AAC()(["MK"], sparse=True, out=np.empty((1, 20)))
