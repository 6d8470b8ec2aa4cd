import gzip
import hashlib
import io
import os
import shutil
import sys
import tarfile
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.input_files import EXAMPLES, SAMPLES, psiblast_text, records_of

from protlag import (
    DataWarning,
    InputError,
    ParameterError,
    encode_batches,
    encode_file,
    merge,
    read_features,
    read_profiles,
    read_recipe,
    read_sequences,
)
from protlag.io.discovery import InputList
from protlag.io.names import id_of, is_data, stem_for
from protlag.report import Report

FASTA = (EXAMPLES / "proteins.fasta").read_bytes()
PROFILES = sorted(EXAMPLES.glob("pssm/*"))
CLUTTER = [".DS_Store", "._P22261.pssm", "Thumbs.db", "__MACOSX/a.pssm", ".git/x", "README.md"]


@pytest.fixture
def folder(write):
    shutil.copytree(EXAMPLES / "pssm", "set")
    for name in CLUTTER:
        write(f"set/{name}", b"\0\5\26\7")
    return "set"


def test_folders_and_globs_are_sorted_and_free_of_clutter(folder):
    expected = records_of(read_profiles(PROFILES))
    for inputs in (folder, Path(folder), "set/*.pssm", "set/**", iter(PROFILES)):
        assert records_of(read_profiles(inputs)) == expected


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:xz", "zip"])
def test_an_archive_reads_as_its_folder(folder, mode):
    with zipfile.ZipFile("packed", "w") if mode == "zip" else tarfile.open("packed", mode) as file:
        for path in sorted(filter(Path.is_file, Path(folder).rglob("*")), reverse=True):
            (file.write if mode == "zip" else file.add)(path)
    assert records_of(read_profiles("packed")) == records_of(read_profiles(folder))
    os.truncate("packed", os.path.getsize("packed") // 1024 * 512)
    with pytest.raises(InputError, match="cut short"):
        read_profiles("packed")


def test_other_files_among_profiles_are_reported(write):
    write("set/a.fasta", ">a\nMKV\n")
    write("set/a.out", "PSIBLAST 2.12.0+\n")
    write("set/a.pssm", psiblast_text("MKV"))
    with pytest.warns(DataWarning, match="2 files left out.*a.fasta.*a.out"):
        assert read_profiles("set").ids == ["a"]
    assert next(encode_batches("set")).shape == (1, 2000)
    write("set/b.pssm", ">b\nMKV\n")
    with pytest.raises(InputError, match=r"b\.pssm: this holds sequences"):
        read_profiles("set")


@pytest.mark.parametrize("name", ["P1.2.pssm", "P1.2.fasta.PSSM.gz", ">P1.2.txt.pssm", "x/P1.2"])
def test_an_id_is_the_name_less_its_suffixes(name):
    assert id_of(name) == "P1.2"


@given(
    st.lists(st.sampled_from([*"a./\\%é -|$\n~", ".pssm", "..", "README"]), min_size=1, max_size=9)
)
def test_any_id_has_a_safe_file_name(pieces):
    name = stem_for("".join(pieces)) + ".pssm"
    assert id_of(name) == "".join(pieces)
    assert is_data(name)
    assert not set(name) & set("/\\$ \n")


@pytest.mark.parametrize("content", [FASTA, gzip.compress(FASTA)], ids=["plain", "gzip"])
def test_standard_input(monkeypatch, small_blocks, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    with pytest.raises(ParameterError, match="cannot be split"):
        encode_file("-", "part.npy", shard=(1, 2))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    encode_file("-", "out.npy")
    assert (read_features("out.npy") == next(encode_batches(EXAMPLES / "proteins.fasta"))).all()
    digest = hashlib.sha256(content).hexdigest()
    assert read_recipe("out.npy")["input"] == {"kind": "sequences", "sha256": digest}


@pytest.mark.parametrize("parts", [2, 3, 11])
@pytest.mark.parametrize(
    "case", ["plain", "cr", "gzip", "two", "table", "folder", "joined", "matched"]
)
def test_shares_end_to_end_are_the_input(write, small_blocks, case, parts):
    fasta = FASTA + b">bad\nM?\n>gapped\nM-K\n"
    inputs = {
        "plain": write("a.fa", fasta),
        "cr": write("b.fa", fasta.replace(b"\n", b"\r")),
        "gzip": write("c.fa.gz", gzip.compress(fasta)),
        "two": ["a.fa", write("d.fa", ">x\nMKW\n>y\nWW\n")],
        "table": write("a.csv", "seq\nMKV\nM?\nLA\nW-W\nMM\n"),
        "joined": SAMPLES / "three.tsv",
    }.get(case, EXAMPLES / "pssm")
    options = {"sequences": "a.fa"} if case == "matched" else {}

    def encode(name, shard):
        summary = encode_file(inputs, name, shard=shard, on_error="skip", short="zero", **options)
        return list(map(str, summary.rejects))

    with warnings.catch_warnings(action="ignore"):
        rejects = [text for n in range(parts) for text in encode(f"p{n}.csv", (n + 1, parts))]
        merge("p*.csv", "merged.csv")
        assert sorted(rejects) == sorted(encode("whole.csv", None))
    assert Path("merged.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert read_recipe("merged.csv") == read_recipe("whole.csv")


def test_a_damaged_file_is_skipped_and_listed(write):
    for name, text in {"a": "", "b": psiblast_text("MKV"), "c": psiblast_text("MKV")[:200]}.items():
        write(f"set/{name}.pssm", text)
    with pytest.warns(DataWarning, match=r"2 records rejected.*set.a.pssm.*set.c.pssm"):
        assert read_profiles("set", on_error="skip").ids == ["b"]


def test_wrong_inputs_are_named():
    os.mkdir("nothing")
    with zipfile.ZipFile("paper.docx", "w") as file:
        file.writestr("[Content_Types].xml", "")
    for inputs, message in {
        "absent.fa": "no such file",
        "*.fa": "no file matches",
        "nothing": "holds no file",
        "paper.docx": "this is a document",
        PROFILES[0]: "holds profiles",
    }.items():
        with pytest.raises(InputError, match=message):
            read_sequences(inputs)
    for options in ({"on_error": "ignore"}, {"colour": 1}, {"missing": "blosum62"}, {"label": "y"}):
        with pytest.raises(ParameterError):
            read_profiles(PROFILES, **options)


@pytest.mark.parametrize(
    "members",
    [
        {"[Content_Types].xml": "", "xl/workbook.xml": ""},
        {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": ""},
    ],
)
def test_a_workbook_is_one_file(members):
    with zipfile.ZipFile("book", "w") as file:
        for name, text in members.items():
            file.writestr(name, text)
    assert InputList("book", Report()).entries == ["book"]
