import gzip
import hashlib
import os
import shutil

import pytest
from numpy.testing import assert_array_equal
from support.input_files import (
    COLUMNS,
    EXAMPLES,
    FOOTER,
    SAMPLES,
    A,
    plain_fasta,
    plain_psiblast,
    psiblast_text,
    sample,
)
from support.systems import needs_links

from protlag import DataWarning, InputError, read_profiles, read_sequences

FASTA = EXAMPLES / "proteins.fasta"
PROTEINS = plain_fasta(FASTA.read_text())


@pytest.fixture
def folder(write):
    write("set/a.pssm", psiblast_text("MKVLA"))
    write("set/c.pssm", psiblast_text("GHW"))
    write("set/b.fasta", ">b\nWX\n")
    return "set"


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
def test_profiles_follow_the_sequences(write):
    joined = write("all", b"".join(path.read_bytes() for path in sorted(EXAMPLES.glob("pssm/*"))))
    for inputs in (EXAMPLES / "pssm", joined):
        for sequences in (FASTA, read_sequences(FASTA), PROTEINS):
            profiles = read_profiles(inputs, sequences=sequences)
            assert profiles.ids == list(PROTEINS)
            for name, scores in zip(PROTEINS, profiles, strict=True):
                assert_array_equal(scores, plain_psiblast(EXAMPLES / f"pssm/{name}.pssm")[1])


@pytest.mark.filterwarnings("error")
def test_accessions_and_labels_find_their_files(folder, write):
    fasta = write("q.fa", ">sp|c|C_HUMAN\nGHW\n>a|1\nMKVLA\n")
    assert read_profiles(folder, sequences=fasta).ids == ["sp|c|C_HUMAN", "a|1"]
    write("set/d%7C0.pssm" if os.name == "nt" else "set/d|0.pssm", psiblast_text("WW"))
    fasta = write("q.fa", ">c|1\nGHW\n>d|0\nWW\n>a|2\nMKVLA\n")
    assert read_profiles(folder, sequences=fasta, label="header").labels.tolist() == ["1", "0", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            ">a\nMKWLA\n",
            "a.pssm.*another sequence: it has V at position 3, where the protein has W",
        ),
        (">a\nMKVLAG\n", "5 rows, but the protein has 6"),
        (">a\nMKVLA\n>b\nWX\n>d\nW\n", "no profile for 2 of 3 proteins: b, d"),
        (">a\nMKVLA\n>a\nMKVLA\n", "more than once"),
    ],
)
def test_mismatches_are_refused(folder, write, text, message):
    with pytest.raises(InputError, match=message):
        read_profiles(folder, sequences=write("q.fa", text))


def test_two_profiles_of_one_name_are_refused(folder, write):
    write("set/a.fasta.pssm", psiblast_text("MKVLA"))
    with pytest.raises(InputError, match="2 profiles have this name"):
        read_profiles(folder, sequences={"a": "MKVLA"})


def test_missing_profiles_are_filled_in_and_flagged(folder):
    blosum = pytest.importorskip("Bio.Align.substitution_matrices").load("BLOSUM62")
    with pytest.warns(DataWarning) as caught:
        profiles = read_profiles(folder, sequences={"b": COLUMNS, "a": "MKVLA"}, missing="blosum62")
    assert profiles[0].tolist() == [[blosum[a][b] for b in COLUMNS] for a in COLUMNS]
    assert profiles.fields["filled"].tolist() == [True, False]
    assert {str(warning.message).rpartition(", ")[2] for warning in caught} == {
        "filled in from BLOSUM62: b",
        "and left out: c",
    }


def test_the_sequence_settles_a_missing_footer(write):
    path = write("out.pssm", psiblast_text("MKV").removesuffix(FOOTER))
    assert read_profiles(path, sequences={"p": "MKV"}).ids == ["p"]
    with pytest.raises(InputError, match="3 rows"):
        read_profiles(path, sequences={"p": "MKVLA"})


def test_what_psiblast_does_to_odd_letters_is_allowed():
    letters, scores, _ = plain_psiblast(SAMPLES / "odd_residues.pssm")
    query = letters.replace("DXK", "DOK")
    profiles = read_profiles(SAMPLES / "odd_residues.pssm", sequences={"p": query})
    assert profiles.sequences[0] == query[:-1]
    assert_array_equal(profiles[0], scores[:-1])


@pytest.mark.filterwarnings("ignore:.*rows of zeros")
def test_a_consensus_is_replaced_by_its_protein(write):
    with pytest.warns(DataWarning, match="left out"):
        profiles = read_profiles(SAMPLES / "three.tsv", sequences={"M1RRZ2": A})
    assert list(profiles.sequences) == [A]
    assert_array_equal(profiles[0], read_profiles(SAMPLES / "three.tsv")[0])
    with pytest.raises(InputError, match=r"\.lookup"):
        read_profiles(write("keys.tsv", sample("three.tsv")), sequences={"0": A})


MMSEQS = b"Pos" + sample("three.tsv").split(b"Query")[1].partition(b"Pos")[2]  # the profile of A
MUTANT = A[:10] + "W" + A[11:]
each_consensus = pytest.mark.parametrize("text", [MMSEQS, sample("A.hmm")], ids=["mmseqs", "hmmer"])


@each_consensus
@pytest.mark.parametrize("name", ["p", "out"])
def test_a_consensus_is_refused_for_unrelated_proteins(write, text, name):
    path = write(f"{name}.pssm", text)
    for own in (A, "X" * 50 + A[50:]):
        assert list(read_profiles(path, sequences={"p": own}).sequences) == [own]
    for other in (A[::-1], A[1:] + "K", *(protein[: len(A)] for protein in PROTEINS.values())):
        if len(other) == len(A) and other != A:
            with pytest.raises(InputError, match="another sequence: its consensus has"):
                read_profiles(path, sequences={"p": other})


@each_consensus
@pytest.mark.filterwarnings("ignore:.*left out")
def test_chains_share_a_profile_only_if_they_are_the_same(write, text):
    write("set/1abc.pssm", text)
    for _ in ("alone", "beside another file"):
        chains = {"1abc|A": A, "1abc|B": A}
        assert read_profiles("set", sequences=chains).ids == list(chains)
        with pytest.raises(InputError, match=r"also fits '1abc\|B'"):
            read_profiles("set", sequences=chains | {"1abc|B": MUTANT})
        write("set/queries.fasta", ">a\nMKV\n")


@pytest.mark.parametrize(
    "inputs",
    ["set", "set/p.pssm", "set/*.pssm", "set.zip", pytest.param("linked", marks=needs_links), "gz"],
)
def test_the_journal_tells_a_protein_from_its_mutant(write, inputs):
    checksum = hashlib.sha256(A.encode()).hexdigest()[:16]
    for folder in ("set", "gz"):
        write(
            f"{folder}/.protlag-journal",
            f"{{}}\np.pssm 0123456789abcdef hit\np.pssm {checksum} hit",
        )
    write("set/p.pssm", MMSEQS)
    write("gz/p.pssm.gz", gzip.compress(MMSEQS))
    shutil.make_archive("set", "zip", "set")
    if inputs == "linked":
        os.symlink("set/p.pssm", "linked")
    assert list(read_profiles(inputs, sequences={"p": A}).sequences) == [A]
    for name in ("p", "q"):
        with pytest.raises(InputError, match="another sequence, by the journal"):
            read_profiles(inputs, sequences={name: MUTANT})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sequences", [None, {"p": A}])
def test_masked_rows_are_reported(write, sequences):
    lines = MMSEQS.split(b"\n")
    lines[4] = b"3\tK" + b"\t0" * 20
    with pytest.warns(DataWarning, match="rows of zeros.*--mask-profile 0: p"):
        read_profiles(write("p.pssm", b"\n".join(lines)), sequences=sequences)
    lines[4] = b"3\tX" + b"\t0" * 20
    unknown = sequences and {"p": A[:3] + "X" + A[4:]}
    assert not read_profiles(write("p.pssm", b"\n".join(lines)), sequences=unknown)[0][3].any()
