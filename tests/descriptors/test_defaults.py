"""What a call does with odd records and odd containers."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from support.generate import random_profile, random_sequence
from support.recorded import assert_close

import protlag
from protlag import AAC, PSSMDT, AmphiphilicPseAAC, DataWarning, InputError, Moran, PseAAC

pd = pytest.importorskip("pandas")
pytestmark = pytest.mark.filterwarnings("error")

A, B = random_sequence(50, 1), random_sequence(60, 2)
ORDER = list("ARNDCQEGHILKMFPSTWYV")


def test_each_oddity_is_reported_once_with_a_count_and_ids():
    records = {f"x{i}": A + "X" for i in range(5)} | {"tiny": "MKVLA", "gapped": "--" + A}
    with pytest.warns(DataWarning) as caught:
        values = PseAAC(lag=10)(records)
    assert sorted(str(warning.message) for warning in caught) == [
        "1 record too short, so what is undefined is NaN (fill= or --fill gives it a number): "
        "tiny (length 5; pseaac needs 11, or lag <= 4)",
        "1 record with alignment gaps, which were dropped: gapped",
        "5 records with unknown letters, which were masked (left out): x0, x1, x2, ...",
    ]
    assert {warning.filename for warning in caught} == {__file__}
    assert np.isnan(values).all(axis=1).tolist() == [False] * 5 + [True, False]


@pytest.mark.parametrize("letter", "XBZJUO*")
def test_unknown_letters_can_be_dropped_or_refused(backend, letter):
    odd = {"a": B, "b": A[:20] + letter + A[20:]}
    with pytest.warns(DataWarning, match="dropped: b"):
        found = PseAAC()(odd, backend=backend, unknown="drop")
    assert_close(found, PseAAC()([B, A], backend=backend), 0)
    with pytest.raises(InputError, match=f"record 'b': '[{letter}]' at position 21"):
        PseAAC()(odd, backend=backend, unknown="error")


def test_zero_variance_and_a_negative_denominator_give_nan(backend):
    for descriptor, sequence in [(Moran(3), "A" * 40), (AmphiphilicPseAAC(1, 5), "RI" * 20)]:
        with pytest.warns(DataWarning, match="zero variance or another case"):
            assert np.isnan(descriptor(sequence, backend=backend, short="zero")).all()


def test_case_white_space_and_a_final_stop_change_nothing():
    for typed in (A.lower(), f" {A[:9]}\r\n{A[9:]}\t", A + "*", A + "*\n", A.encode(), A + "\xa0"):
        assert_close(PseAAC()(typed), PseAAC()(A), 0)


@pytest.mark.parametrize(
    "data",
    [
        "proteins.fasta",
        "data/seqs",
        "P12345",
        ">a\nMKV",
        Path("seqs"),
        ["a.fa"],
        [Path("seqs")],
        "MKVÄ",
    ],
)
def test_what_is_not_a_sequence_points_to_the_reader(data):
    with pytest.raises(InputError, match="read_sequences"):
        AAC()(data)


def test_containers_of_sequences():
    polars, seq = pytest.importorskip("polars"), pytest.importorskip("Bio.Seq")
    from Bio.SeqRecord import SeqRecord

    frame = pd.DataFrame({"Entry": ["a", "b"], "Sequence": [A, B], "label": [0, 1]})
    records = [SeqRecord(seq.Seq(A), "a"), SeqRecord(seq.Seq(B), "b")]
    with_ids = [
        *({"a": A, "b": B}, frame, polars.from_dict(frame.to_dict("list")), records),
        *(pd.Series([A, B], ["a", "b"]), pd.DataFrame({"seq": [A, B]}, ["a", "b"])),
    ]
    without = [
        *(
            (A, B),
            iter([A, B]),
            [A.encode(), bytearray(B.encode())],
            [seq.Seq(A), seq.MutableSeq(B)],
        ),
        *(
            np.array([A, B]),
            np.array([A, B], "S"),
            np.array([[A], [B]], object),
            polars.Series([A, B]),
        ),
    ]
    for data in with_ids + without:
        batch = protlag.as_sequences(data)
        assert list(batch) == [A, B]
        assert batch.ids == (["a", "b"] if any(data is one for one in with_ids) else ["0", "1"])
    for one in (records[0], seq.Seq(A), np.str_(A), np.array(A)):
        assert_close(AAC()(one), AAC()(A), 0)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"x": [A], "y": [B]}), "pass the one to encode"),
        (pd.Series([A, None], ["a", "b"]), "record 'b': expected a sequence"),
        ({A, B}, "several in order"),
        (None, "several in order"),
        ([[A]], "not list"),
        (np.zeros((3, 20)), "expected a sequence"),
    ],
)
def test_containers_that_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        AAC()(data)


def test_containers_of_profiles():
    scores = random_profile(30)
    expected = PSSMDT()(scores)
    shuffled = pd.DataFrame(scores, columns=ORDER).sort_index(axis=1).assign(position=1)
    for one in (shuffled, pd.DataFrame(scores), list(scores)):
        assert_close(PSSMDT()(one), expected, 0)
    in_a_column = pd.Series([scores, scores])
    for two in (
        {"a": scores, "b": shuffled},
        np.stack([scores] * 2),
        in_a_column,
        in_a_column.to_frame(),
    ):
        assert_close(PSSMDT()(two), [expected] * 2, 0)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (random_profile(30).T, r"not \(20, 30\); transpose it"),
        (np.zeros(20), r"shape \(L, 20\)"),
        ("pssms/", "read_profiles"),
        ([A, B], "read_profiles"),
        (pd.DataFrame(random_profile(30)).add_prefix("c"), "needs the columns"),
        (random_profile(30) * 1j, "real numbers"),
    ],
)
def test_profiles_that_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        PSSMDT()(data)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_scores_must_be_finite(bad):
    scores = random_profile(30).astype(float)
    scores[6, 2] = bad
    with pytest.raises(InputError, match=f"record 'b': row 7, column N is {bad}"):
        PSSMDT()({"a": random_profile(9), "b": scores})


def test_a_nucleotide_file_is_refused_by_name(tmp_path):
    path = tmp_path / "genes.fasta"
    path.write_text(">gene\n" + random_sequence(300, letters="ACGT"))
    genes = protlag.read_sequences(path)
    with pytest.raises(InputError, match=r"genes\.fasta: this looks like DNA"):
        PseAAC()(genes)
    assert_close(PseAAC()(genes, alphabet="protein"), PseAAC()([genes[0]], alphabet="protein"), 0)
    assert protlag.PseKNC()(genes).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"short": "skip"}, "use protlag.encode"),
        ({"unknown": "ignore"}, "unknown must be one of"),
        ({"threads": 0}, "threads must be"),
        ({"dtype": int}, "dtype must be"),
        ({"backend": "gpu"}, "backend must be one of"),
        ({"out": np.empty((3, 20))}, r"shape \(2, 20\)"),
        ({"lag": 3}, "no option 'lag'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(protlag.ParameterError, match=message):
        AAC()([A, B], **options)


def test_batches_index_slice_and_join():
    batch = protlag.as_sequences({"a": A, "b": B, "c": "", "d": "MK"})
    assert (batch[-1], batch[np.int64(1)]) == ("MK", B)
    for key, ids in [
        (slice(1, 3), "bc"),
        (slice(3, 1), ""),
        ([3, 0], "da"),
        (batch.lengths < 9, "cd"),
    ]:
        assert batch[key].ids == list(ids)
        assert list(batch[key]) == [batch["abcd".index(name)] for name in ids]
    assert list(protlag.Sequences.concatenate([batch[2:], batch[:2]])) == ["", "MK", A, B]
    profile = protlag.as_profiles([random_profile(5), np.full((3, 20), 100)])[1]
    assert (profile * profile == 10_000).all()


class Charge(protlag.SequenceDescriptor):
    """The net charge of each end."""

    name = "charge"
    size: int = 3

    @property
    def min_length(self):
        return self.size

    def labels(self):
        return ["start", "end"]

    def values(self, sequence):
        ends = sequence[: self.size], sequence[-self.size :]
        return [sum((a in "KR") - (a in "DE") for a in end) for end in ends]


def test_a_users_descriptor_gets_policies_and_writers(tmp_path):
    path = tmp_path / "in.fasta"
    path.write_text(">a\nKXRKWLIDE\n>b\nMK\n")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_close(Charge()(["KXRKWLIDE", "MK"]), [[2, -2], [np.nan] * 2])
        protlag.encode_file(path, tmp_path / "out.csv", Charge(), unknown="drop", short="skip")
    assert len(caught) == 4
    assert (tmp_path / "out.csv").read_text() == "id,charge.start,charge.end\na,3.0,-2.0\n"
