"""Labels as sets are published, further columns, and sites."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from support.recorded import EXAMPLES

import protlag
from protlag import AAC, InputError, ParameterError, read_features, read_profiles, read_sequences
from protlag.cli import main

TABLE = "name,sequence,active,split,mic.um,start\na,MKLVK,1,train,=2,x\nb,ACDKE,0,test,0.5,y\n"
FORMATS = ["csv", "tsv.gz", "npy", "npz", "parquet", "svm"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pos.fasta").write_text(">a\nMKLVK\n>b\nKKLLK\n")
    Path("neg.fa.gz").write_bytes(gzip.compress(b">c\nACDKE\n"))
    Path("assay.csv").write_text(TABLE)


@pytest.fixture
def folders():
    """The example profiles in two folders, and each one's folder by its id."""
    classes = {}
    for number, path in enumerate(sorted((EXAMPLES / "pssm").iterdir())):
        (folder := Path("set", "binding" if number % 3 else "other")).mkdir(
            parents=True, exist_ok=True
        )
        # Other line ends take another way through the reader.
        ends = b"\r" if number == 1 else b"\n"
        (folder / path.name).write_bytes(path.read_bytes().replace(b"\n", ends))
        classes[path.stem] = folder.name
    return classes


def needs(suffix):
    pytest.importorskip({"parquet": "pyarrow", "npz": "scipy"}.get(suffix, "numpy"))


def labels_by_id(records):
    return dict(zip(records.ids, records.labels.tolist(), strict=True))


def test_a_file_for_each_class():
    records = read_sequences(["pos.fasta", "neg.fa.gz"], label="file")
    assert labels_by_id(records) == {"a": "pos", "b": "pos", "c": "neg"}
    assert records.y.tolist() == protlag.encode(records, AAC()).y.tolist() == [1, 1, 0]
    assert main(["encode", "pos.fasta", "neg.fa.gz", "--label=file", "-d=aac", "-o=x.svm"]) == 0
    assert [line[0] for line in Path("x.svm").read_text().splitlines()] == ["1", "1", "0"]


def test_a_column_called_file_comes_before_the_name_of_the_file():
    Path("own.csv").write_text("sequence,file\nMKLV,7\n")
    records = read_sequences(["own.csv", "assay.csv"], label="file")
    assert records.labels.tolist() == ["7", "assay", "assay"]


@pytest.mark.parametrize("sequences", [None, EXAMPLES / "proteins.fasta"])
@pytest.mark.parametrize("inputs", ["set", ["set/binding/", "set/other"], "set.zip"])
def test_a_folder_for_each_class(folders, inputs, sequences):
    shutil.make_archive("set", "zip", "set")
    assert labels_by_id(read_profiles(inputs, label="folder", sequences=sequences)) == folders
    protlag.encode_file(inputs, "x.csv", "aac-pssm", label="folder", sequences=sequences)
    assert labels_by_id(read_features("x.csv")) == folders


def test_profiles_take_the_files_of_their_sequences(folders):
    proteins = read_sequences(EXAMPLES / "proteins.fasta")
    protlag.write_fasta(proteins[:3], "yes.fa")
    protlag.write_fasta(proteins[3:], "no.fa")
    profiles = read_profiles("set", sequences=["yes.fa", "no.fa"], label="file")
    assert (profiles.ids, profiles.y.tolist()) == (proteins.ids, [1] * 3 + [0] * 5)


def test_profiles_take_a_field_of_their_names():
    Path("named").mkdir()
    for name in ("a%7Cx%7C1", "b%7Cx%7C0"):
        shutil.copy(EXAMPLES / "pssm/P22261.pssm", f"named/{name}.pssm")
    assert labels_by_id(read_profiles("named", label="header:3")) == {"a": "1", "b": "0"}
    with pytest.raises(InputError, match=r"'A0A0U2WB81'.*no label"):
        read_profiles(EXAMPLES / "pssm", label="header")


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [("+1 -1", [1, -1]), ("0.5 2", [0.5, 2.0]), ("TRUE false", [1, 0]), ("+ -", [1, 0])],
)
def test_labels_as_numbers(labels, numbers):
    Path("y.csv").write_text("id,sequence,y\na,MKLV,{}\nb,ACDE,{}\n".format(*labels.split()))
    y = read_sequences("y.csv", label="y").y
    assert (y.tolist(), y.dtype) == (numbers, np.array(numbers).dtype)


@pytest.mark.parametrize(
    ("label", "cause"), [("", "no label"), ("NA", "no label"), (">64", "not a"), ("-", "not a")]
)
def test_a_label_that_is_no_number_names_its_record(label, cause):
    Path("y.csv").write_text(f"id,sequence,y\na,MKLV,3.5\nb,ACDE,{label}\n")
    with pytest.raises(InputError, match=f"record 'b'.*{cause}"):
        read_sequences("y.csv", label="y").y  # noqa: B018


@pytest.mark.parametrize("suffix", FORMATS)
def test_kept_columns_reach_every_format_through_shards(suffix):
    needs(suffix)
    options = {"label": "active", "keep": ["split", "mic.um", "start"]}
    for number in (1, 2):
        protlag.encode_file("assay.csv", f"p{number}.{suffix}", AAC(), shard=(number, 2), **options)
    protlag.merge([f"p1.{suffix}", f"p2.{suffix}"], f"all.{suffix}")
    in_memory = protlag.encode(read_sequences("assay.csv", **options), AAC())
    for features in (read_features(f"all.{suffix}"), in_memory):
        assert features.columns == AAC().columns
        assert {name: values.tolist() for name, values in features.fields.items()} == {
            "label": ["1", "0"],
            "split": ["train", "test"],
            "mic.um": ["=2", "0.5"],
            "start": ["x", "y"],
        }


def test_kept_columns_are_told_from_features_without_a_recipe():
    protlag.encode_file("assay.csv", "x.csv", AAC(), keep="split")
    Path("x.csv.recipe.json").unlink()
    features = read_features("x.csv")
    assert (features.shape, list(features.fields)) == ((2, 20), ["split"])


@pytest.mark.parametrize(
    ("source", "keep", "cause"),
    [("assay.csv", "fold", "no column is called 'fold'"), ("pos.fasta", "split", "no column")],
)
def test_a_column_that_is_not_there_is_refused(source, keep, cause):
    with pytest.raises(InputError, match=cause):
        read_sequences(source, keep=keep)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_gives_what_its_file_does(library):
    frame = pytest.importorskip(library).read_csv("assay.csv")
    options = {"label": "active", "keep": ["split"]}
    from_file = protlag.encode(read_sequences("assay.csv", **options), AAC())
    for features in (
        protlag.encode(frame, AAC(), **options),
        protlag.encode(protlag.as_sequences(frame, **options), AAC()),
    ):
        assert (features.ids, features.labels.tolist()) == (from_file.ids, ["1", "0"])
        assert features.fields["split"].tolist() == ["train", "test"]


def test_batches_join_with_their_labels_and_columns():
    table = read_sequences("assay.csv", label="active", keep="split")
    both = protlag.Sequences.concatenate([table[1:], read_sequences("neg.fa.gz", label="file")])
    assert (both.ids, both.y.tolist()) == (["b", "c"], [0, 0])
    assert both.fields["split"].tolist() == ["test", None]


@pytest.mark.parametrize("suffix", FORMATS)
def test_windows_keep_their_place(suffix):
    needs(suffix)
    command = ["windows", "assay.csv", "--size=4", "-d=aac", "--keep=parent,split,start,end"]
    assert main([*command, "-o", f"x.{suffix}"]) == 0
    cut = protlag.windows(read_sequences("assay.csv", keep="split"), 4)
    in_memory = protlag.encode(cut, AAC(), keep=["parent", "start", "end"])
    for features in (read_features(f"x.{suffix}"), in_memory):
        assert {name: values.tolist() for name, values in features.fields.items()} == {
            "parent": ["a", "a", "b", "b"],
            "split": ["train", "train", "test", "test"],
            "start": [1, 2, 1, 2],
            "end": [4, 5, 4, 5],
        }


def test_every_such_residue_is_labelled_by_whether_it_is_listed():
    Path("known.csv").write_text("id,site\nb,2\na,5\n")
    expected = {"a/K2": 0, "a/K5": 1, "b/K1": 0, "b/K2": 1, "b/K5": 0}
    cut = protlag.windows(read_sequences("pos.fasta"), 3, residues="K", sites="known.csv")
    assert dict(zip(cut.ids, cut.y.tolist(), strict=True)) == expected
    command = ["windows", "pos.fasta", "--size=3", "--residues=K", "--sites=known.csv"]
    assert main([*command, "-d=aac", "-o=x.npy"]) == main([*command, "-o=x.fasta"]) == 0
    for records in (read_features("x.npy"), read_sequences("x.fasta", label="header")):
        assert dict(zip(records.ids, records.y.tolist(), strict=True)) == expected
    assert list(read_sequences("x.fasta")) == ["MKL", "VKX", "XKK", "KKL", "LKX"]


def test_listed_negative_sites_do_not_become_positive():
    Path("known.csv").write_text("id,site,modified\na,2,1\na,5,0\n")
    with pytest.raises(InputError, match="'modified' has two classes"):
        protlag.windows({"a": "MKLVK"}, 3, residues="K", sites="known.csv")
    cut = protlag.windows({"a": "MKLVK"}, 3, residues="K", sites="known.csv", label="modified")
    assert cut.y.tolist() == [1, 0]


def test_windows_in_fasta_keep_their_centre_and_their_label():
    profiles = read_profiles(EXAMPLES / "pssm")
    protlag.write_fasta(protlag.windows(profiles, 21, residues="K"), "x.fa")
    assert list(read_sequences("x.fa")) == list(
        protlag.windows(profiles.sequences, 21, residues="K")
    )
    protlag.write_fasta(protlag.windows({"sp|P1|A_B": "MKLVK"}, 3, residues="K", sites=[2]), "y.fa")
    assert read_sequences("y.fa", label="header").y.tolist() == [1, 0]


def test_the_command_writes_fasta_as_it_does_features(capsys):
    Path("one.fa").write_text(">p\nMKLVK\n")
    command = ["windows", "one.fa", "--size=3", "--residues=K", "--keep=site"]
    assert main([*command, "-o=k.fa.gz"]) == 0
    assert "wrote 2 records" in capsys.readouterr().err
    assert (
        gzip.decompress(Path("k.fa.gz").read_bytes()) == b">p/K2 site=2\nMKL\n>p/K5 site=5\nVKX\n"
    )
    assert main([*command, "-o=one.fa"]) == main([*command, "-o=none/k.fa"]) == 2
    assert Path("one.fa").read_text() == ">p\nMKLVK\n"


def test_a_listed_site_must_be_one_of_the_residues():
    with pytest.raises(InputError, match=r"record 'a'.*position 3.*holds L"):
        protlag.windows({"a": "MKLVK"}, 3, residues="K", sites={"a": [3]})


def test_mutants_take_a_column_of_their_table():
    Path("dms.csv").write_text("mutant,DMS_score,DMS_score_bin\nK2A,0.25,1\nL3P,-1.5,0\n")
    Path("one.fa").write_text(">p\nMKLVK\n")
    command = ["mutants", "one.fa", "--substitutions=dms.csv", "--label=DMS_score", "-d=aac"]
    assert main([*command, "--keep=DMS_score_bin,parent", "-o=x.csv"]) == 0
    made = protlag.mutants({"p": "MKLVK"}, "dms.csv", label="DMS_score", keep="DMS_score_bin")
    for records in (made, read_features("x.csv")):
        assert records.fields["DMS_score_bin"].tolist() == ["1", "0"]
    assert read_features("x.csv").y.tolist() == made.y.tolist() == [0.25, -1.5]


def test_windows_too_short_for_a_lag_are_refused_at_the_start(capsys):
    assert main(["windows", "pos.fasta", "--size=21", "--residues=K", "-o=x.csv"]) == 2
    assert "lag=20" in capsys.readouterr().err
    cut = protlag.windows(read_sequences(EXAMPLES / "proteins.fasta"), 21)
    with pytest.raises(ParameterError, match="lag=20"):
        protlag.PseAAC()(cut)
    assert np.isfinite(protlag.PseAAC(lag=20)(cut)).all()
    with pytest.warns(protlag.DataWarning):
        assert np.isfinite(protlag.PseAAC()(cut, short="zero")).all()


def test_classes_of_two_words_are_not_merged_in_a_sorted_file():
    classes = ["Nucleus"] * 40_000 + ["Cell membrane"] * 40_000 + ["Cell wall"] * 40_000
    Path("x.fa").write_text(
        "".join(f">p{n}|{c}\n{'MKVLAGHW' * 8}\n" for n, c in enumerate(classes))
    )
    with pytest.raises(InputError, match=r"'Cell membrane'.*header:2\+"):
        read_sequences("x.fa", label="header")
    assert read_sequences("x.fa", label="header:2+").labels.tolist() == classes


def test_two_short_peptides_in_one_cell_are_not_joined():
    Path("x.csv").write_text('id,sequence\na,"MKVLAG\tAGHWRT"\nb,MKVLA\n')
    with pytest.raises(InputError, match="several sequences"):
        read_sequences("x.csv")
