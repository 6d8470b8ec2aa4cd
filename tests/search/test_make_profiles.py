import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.input_files import COLUMNS, EXAMPLES, A, plain_fasta

from protlag import PSSMDT, DataWarning, InputError, ParameterError, ProtlagError, read_profiles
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


each_engine = pytest.mark.parametrize(
    "engine", [pytest.param(e, marks=needs(e)) for e in ("mmseqs", "psiblast")]
)


@each_engine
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
def test_a_set_without_any_hit_can_be_filled_in(capsys):
    write_fasta("orphan.fa", [("lonely", QUERIES["lonely"])])
    search = ["profiles", "orphan.fa", "--db", "my db.fa", "-o", "none"]
    assert main(search) == 0
    assert "%|" not in capsys.readouterr().err  # no progress bar in a pipe
    with pytest.warns(DataWarning, match="filled in"):
        profiles = read_profiles("none", sequences="orphan.fa", missing="blosum62")
    assert profiles[0][0, COLUMNS.index("W")] == 11
    with pytest.raises(InputError, match="no profile for 1 of 1"):
        read_profiles("none", sequences="orphan.fa")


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


@each_engine
@pytest.mark.filterwarnings("error")
def test_no_row_is_masked(engine):
    query = "XXX" + FIRST[:60] + "PQ" * 15 + FIRST[60:]
    write_fasta("queries.fa", [("p", query)])
    make_profiles("queries.fa", "my db.fa", "out", engine=engine, iterations=1, threads=1)
    (scores,) = read_profiles("out", sequences="queries.fa")
    assert scores.any(axis=1).all()
    assert (scores[:3] == -1).all()
    assert "".join(COLUMNS[best] for best in scores[63:93].argmax(axis=1)) == "PQ" * 15
    with pytest.raises(InputError, match="profile of another sequence"):
        read_profiles("out", sequences={"p": query.replace("PQ", "QP", 1)})


def test_a_folder_of_the_first_release_opens_but_is_not_resumed(failing_program):
    shutil.copytree(Path(__file__).parent / "version1", "out")
    with pytest.raises(ParameterError, match=r"another version.*choose another folder"):
        make_profiles("queries.fa", "my db.fa", "out")
    with pytest.warns(DataWarning, match="rows of zeros"):
        (scores,) = read_profiles("out", sequences={"p": A + "PQ" * 15})
    rows = [line.split()[2:] for line in Path("out/p.pssm").read_text().splitlines()[1:]]
    order = [sorted(COLUMNS).index(letter) for letter in COLUMNS]
    np.testing.assert_array_equal(scores, np.array(rows, int)[:, order])
    with pytest.raises(InputError, match="by the journal"):
        read_profiles("out", sequences={"p": A + "QP" * 15})


def build(kind, folder):
    """A database of `my db.fa`, always under one base name."""
    os.mkdir(folder)
    shutil.copy("my db.fa", f"{folder}/db" if kind == "fasta" else f"{folder}/in.fa")
    blast = "makeblastdb -in in.fa -dbtype prot -out"
    for command in {
        "fasta": [],
        "mmseqs": ["mmseqs createdb in.fa db"],
        "blast": [f"{blast} db"],
        "alias": [f"{blast} part", "blastdb_aliastool -dblist part -dbtype prot -title t -out db"],
    }[kind]:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return f"{folder}/db"


@needs("mmseqs")
@needs("psiblast")
@pytest.mark.parametrize("kind", ["fasta", "mmseqs", "blast", "alias"])
def test_another_database_of_the_same_name_and_size_is_refused(kind):
    options = {"engine": "mmseqs" if kind == "mmseqs" else "psiblast", "iterations": 1}
    made = make_profiles("queries.fa", build(kind, "one"), "out", threads=1, **options).made
    os.rename("one", "moved")
    assert make_profiles("queries.fa", "moved/db", "out", **options).kept == made != []
    Path("my db.fa").write_text(Path("my db.fa").read_text().replace("W", "F", 1))
    with pytest.raises(ParameterError, match="another database"):
        make_profiles("queries.fa", build(kind, "two"), "out", **options)


@needs("psiblast")
def test_ids_that_differ_in_case_get_files_that_differ_in_more():
    queries = {"1abcA": FIRST, "1abca": SECOND, "1ABCa": OTHERS[0], "1ABCA": OTHERS[1]}
    for names, made in ((list(queries)[:2], 2), (list(queries)[::-1], 2), (queries, 0)):
        write_fasta("queries.fa", [(name, queries[name]) for name in names])
        assert len(make_profiles("queries.fa", "my db.fa", "out", engine="psiblast").made) == made
    assert len({path.name.lower() for path in Path("out").glob("*.pssm")}) == 4
    profiles = read_profiles("out")
    assert dict(zip(profiles.ids, profiles.sequences, strict=True)) == queries


@needs("psiblast")
def test_psiblast_saves_the_profile_that_it_last_searched_with():
    for rounds in (1, 2):
        make_profiles("queries.fa", "my db.fa", f"{rounds}", engine="psiblast", iterations=rounds)
    assert Path("1/sp|P1|B.pssm").read_text() == Path("2/sp|P1|B.pssm").read_text()


def test_a_missing_program_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ProtlagError, match=r"mmseqs is not on PATH.*apt install mmseqs2"):
        make_profiles("queries.fa", "my db.fa", "out")


@pytest.fixture
def failing_program(tmp_path, monkeypatch):
    Path("mmseqs").write_text("#!/bin/sh\necho out of memory\nexit 3\n")
    os.chmod("mmseqs", 0o755)
    Path("mmseqs.bat").write_text("@echo out of memory\n@exit 3\n")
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
