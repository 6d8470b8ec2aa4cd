"""Ways of calling that 0.1.0 took, and that later checks or parameters could have broken."""

import pickle

import pytest
from support.runs import no_warnings

import protlag

pytestmark = no_warnings


def test_fields_make_a_frame_and_a_pickle():
    fields = protlag.windows({"p": "MKSTAYI"}, 5, step=2).fields
    assert pickle.loads(pickle.dumps(fields))["start"].tolist() == [1, 3]
    with pytest.raises(TypeError, match="cannot be changed"):
        fields["label"] = [0, 1]
    assert pytest.importorskip("pandas").DataFrame(fields)["end"].tolist() == [5, 7]


@pytest.mark.parametrize(
    ("base", "arguments"),
    [(protlag.AAC, ()), (protlag.CKSAAP, (3,)), (protlag.Kmer, (2, "protein", False))],
)
def test_a_subclass_has_its_parameters_next(base, arguments):
    class Scaled(base):
        factor: float = 1

    assert Scaled(*arguments, 2.5).factor == 2.5


def test_an_index_of_names_comes_before_a_column_of_genes():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"gene": ["ptn", "krs"], "sequence": ["MKV", "ACD"]})
    assert protlag.as_sequences(frame).ids == ["ptn", "krs"]
    assert protlag.as_sequences(frame.set_axis(["P1", "P2"])).ids == ["P1", "P2"]


def test_a_list_of_words_among_fasta_files_is_refused(tmp_path):
    (tmp_path / "genes.txt").write_text("PTEN\nKRAS\nEGFR\nMYC\n")
    assert len(protlag.read_sequences(tmp_path)) == 4
    (tmp_path / "a.fa").write_text(">a\nMKVLAGHW\n")
    with pytest.raises(protlag.InputError, match=r"genes\.txt.*among FASTA files"):
        protlag.read_sequences(tmp_path)
    assert protlag.read_sequences(tmp_path, on_error="skip").ids == ["a"]
    assert len(protlag.read_sequences([tmp_path / "a.fa", tmp_path / "genes.txt"])) == 5
