import hashlib
import io
import os
import sys

import pytest
from support.runs import EXAMPLES, assert_same, fasta_text, no_warnings, some_proteins, write_fasta

import protlag
from protlag.cli import main
from protlag.core.registry import descriptor_classes
from protlag.kernels import default_backend

pytestmark = no_warnings


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The status, output and messages of a command, in a folder that holds in.fasta."""
    monkeypatch.chdir(tmp_path)
    write_fasta(tmp_path / "in.fasta")
    return lambda line, *more: (main([*line.split(), *map(str, more)]), *capsys.readouterr())


def test_the_default_is_pseaac_as_tsv_on_standard_output(run):
    status, output, messages = run("encode in.fasta")
    header, *rows = (line.split("\t") for line in output.splitlines())
    assert (status, header) == (0, ["id", *protlag.PseAAC().columns])
    assert [row[0] for row in rows] == list(some_proteins())
    assert list(map(float, rows[0][1:])) == protlag.PseAAC()(some_proteins()["p0"]).tolist()
    assert set(rows[3][1:]) == {"NaN"}
    *notes, summary = messages.splitlines()
    assert [note.startswith("protlag: note: ") for note in notes] == [True, True]
    assert "40 records" in summary
    assert "8 masked, 6 short, 0 rejected" in summary


def test_profiles_default_to_pssm_dt(run):
    assert run("encode -q -o out.npy", EXAMPLES / "pssm") == (0, "", "")
    expected = protlag.encode(protlag.read_profiles(EXAMPLES / "pssm"), protlag.PSSMDT())
    assert_same(protlag.read_features("out.npy"), expected)


def test_flags_reach_the_run_and_its_recipe(run):
    flags = "-d pseaac:lag=9 -d aac --short skip --unknown drop --dtype float32 --threads 1"
    assert run(f"encode in.fasta {flags} -o a.data --output-format npy")[0] == 0
    assert run("encode --recipe a.data in.fasta -o b.csv")[0] == 0
    options = {"short": "skip", "unknown": "drop", "dtype": "float32"}
    expected = protlag.encode(some_proteins(), protlag.PseAAC(lag=9), protlag.AAC(), **options)
    assert_same(protlag.read_features("a.data"), expected)
    assert_same(protlag.read_features("b.csv"), expected)


def test_inputs_can_stand_on_both_sides_of_a_flag(run):
    assert len(run("encode in.fasta -d aac in.fasta")[1].splitlines()) == 81


def test_shards_and_merge(run):
    for number in (1, 2, 3):
        run(f"encode in.fasta --shard {number}/3 -o {number}.npy")
    assert run("merge 3.npy 1.npy 2.npy")[1] == run("encode in.fasta")[1]
    assert run("merge 3.npy 1.npy") == (1, "", "protlag: error: 1 of 3 parts missing: 2\n")


def test_standard_input_has_a_checksum(run, monkeypatch):
    text = fasta_text(some_proteins()).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    assert run("encode - -o out.csv")[0] == 0
    assert protlag.read_recipe("out.csv")["input"]["sha256"] == hashlib.sha256(text).hexdigest()


def test_every_reject_is_listed(run, tmp_path):
    write_fasta(tmp_path / "in.fasta", {f"bad{n}": "MK?LV" for n in range(5)} | {"good": "MKLV"})
    status, output, messages = run("encode in.fasta -d aac --on-error skip")
    assert (status, len(output.splitlines())) == (0, 2)
    for n in range(5):
        assert f"rejected: in.fasta, line {2 * n + 2}, record 'bad{n}'" in messages


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("encode missing.fasta", 1, "missing.fasta"),
        ("encode in.fasta --short error", 1, "record 'p3'"),
        ("encode in.fasta --recipe old.csv", 1, "old.csv: " + "No such file" * (os.name != "nt")),
        ("encode in.fasta -d pseaac:properties=missing.csv", 1, "missing.csv"),
        ("encode in.fasta -d pseaac:lag=-1", 2, "lag must be"),
        ("encode in.fasta --threads 0", 2, "threads must be"),
        ("encode in.fasta --output-format npy", 2, "needs a file"),
        ("encode in.fasta --shard 1/2", 2, "needs an output file"),
        ("encode in.fasta --parts 2", 2, "goes with --scheduler"),
        ("list nothing", 2, "no descriptor"),
    ],
)
def test_an_error_is_one_line(run, line, status, message):
    found, output, messages = run(line)
    assert (found, output, messages.count("\n")) == (status, "", 1)
    assert messages.startswith("protlag: error: ")
    assert message in messages


def test_control_characters_do_not_reach_the_terminal(run):
    assert "a\\x1b[2J" in run("encode", "a\x1b[2J")[2]


def test_progress_shows_only_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("protlag.pipeline.progress.DELAY", 0)
    assert "%|" not in run("encode in.fasta -o out.csv")[2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "%|" in run("encode in.fasta -o out.csv")[2]
    assert "%|" not in run("encode in.fasta -o out.csv --quiet")[2]


def test_list(run):
    lines = [line.split() for line in run("list --all")[1].splitlines() if line]
    assert set(descriptor_classes()) <= {line[0] for line in lines}
    assert "pssm-dt 2,000 PSSM distance transformation. lag=5,normalize=none" in map(
        " ".join, lines
    )
    assert "width     800" in run("list pssm-dt:lag=2")[1]


def test_info(run):
    facts = dict(line.split()[:2] for line in run("info")[1].splitlines())
    assert (facts["version"], facts["backend"]) == (protlag.__version__, default_backend())
    assert int(facts["threads"]) >= 1


@pytest.mark.parametrize("command", ["", "encode", "merge", "list", "info"])
def test_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert capsys.readouterr().out.startswith(f"usage: protlag {command}")
