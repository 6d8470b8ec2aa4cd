import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.input_files import COLUMNS, EXAMPLES, plain_fasta

from protlag import PSSMDT, InputError, ParameterError, ProtlagError, read_profiles
from protlag.cli import main
from protlag.search import make_profiles

FIRST, SECOND, *OTHERS = plain_fasta((EXAMPLES / "proteins.fasta").read_text()).values()
AWKWARD = "../x;$(touch${IFS}y)'"
QUERIES = {AWKWARD: FIRST, "sp|P1|B": SECOND + "*", "lonely": "WCHWMWCYWHWCMHYW", "unknown": "XXX"}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on PATH")


def write_fasta(path, records):
    Path(path).write_text("".join(f">{name}\n{letters}\n" for name, letters in records))


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_fasta("queries.fa", QUERIES.items())
    # Every homologue has W at position 50, which only a real search can bring into the profile.
    homologues = [
        "".join("W" if i == 49 else "S" if i % 7 == n else a for i, a in enumerate(protein))
        for protein in (FIRST, SECOND)
        for n in range(2, 6)
    ]
    write_fasta("my db.fa", enumerate(homologues + OTHERS))


@pytest.mark.parametrize(
    "engine", [pytest.param(e, marks=needs(e)) for e in ("mmseqs", "psiblast")]
)
def test_from_fasta_to_features(capsys, engine):
    command = ["profiles", "queries.fa", "--db", "my db.fa", "-o", "o $ut", "--engine", engine]
    assert not main([*command, "--iterations", "2", "--threads", "1"])
    assert "lonely, unknown" in capsys.readouterr().err
    assert sorted(os.listdir()) == ["my db.fa", "o $ut", "queries.fa"]
    assert Path("o $ut/no_hits.txt").read_text() == "lonely\nunknown\n"
    profiles = read_profiles("o $ut", sequences={name: QUERIES[name] for name in list(QUERIES)[:2]})
    assert all(scores[49, COLUMNS.index("W")] > 3 for scores in profiles)
    encode = ["encode", "o $ut", "--sequences", "queries.fa", "--missing", "blosum62"]
    assert not main([*encode, "-d", "pssm-dt", "-d", "aac", "-o", "x.npy"])
    np.testing.assert_array_equal(np.load("x.npy")[:2, :2000], PSSMDT()(profiles))


@needs("mmseqs")
def test_a_built_mmseqs_database():
    subprocess.run(["mmseqs", "createdb", "my db.fa", "built", "-v", "0"], check=True)
    outcome = make_profiles("queries.fa", "built", "out", iterations=1, threads=1)
    assert outcome == ([AWKWARD, "sp|P1|B"], [], ["lonely", "unknown"])


@needs("psiblast")
def test_a_run_resumes_and_follows_changed_queries():
    shutil.copy("my db.fa", "db.fa")
    subprocess.run(["makeblastdb", "-in", "db.fa", "-dbtype", "prot", "-out", "db"], check=True)

    def run(**options):
        return make_profiles("queries.fa", "db", "out", engine="psiblast", **options)

    assert run().made == [AWKWARD, "sp|P1|B"]
    assert run() == ([], [AWKWARD, "sp|P1|B"], ["lonely", "unknown"])
    os.remove("out/sp|P1|B.pssm")
    write_fasta("queries.fa", {**QUERIES, AWKWARD: QUERIES["lonely"], "lonely": FIRST}.items())
    assert run() == (["sp|P1|B", "lonely"], [], [AWKWARD, "unknown"])
    assert read_profiles("out").ids == ["lonely", "sp|P1|B"]
    with pytest.raises(ParameterError, match="choose another folder"):
        run(evalue=1)


def test_a_missing_program_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ProtlagError, match=r"mmseqs is not on PATH.*apt install mmseqs2"):
        make_profiles("queries.fa", "my db.fa", "out")


@pytest.fixture
def failing_program(tmp_path, monkeypatch):
    Path("mmseqs").write_text("#!/bin/sh\necho out of memory\nexit 3\n")
    os.chmod("mmseqs", 0o755)
    monkeypatch.setenv("PATH", str(tmp_path))


def test_a_failure_is_passed_on_and_leaves_nothing(failing_program):
    with pytest.raises(ProtlagError, match="mmseqs failed with status 3: out of memory"):
        make_profiles("queries.fa", "my db.fa", "out")
    assert os.listdir("out") == [".protlag-journal"]


def test_mistakes_are_refused_before_any_search(failing_program):
    with pytest.raises(InputError, match="neither a FASTA file nor"):
        make_profiles("queries.fa", "absent", "out")
    Path("lonely.pssm").write_text("mine")
    with pytest.raises(InputError, match="will not replace it"):
        make_profiles("queries.fa", "my db.fa", ".")
    assert Path("lonely.pssm").read_text() == "mine"
