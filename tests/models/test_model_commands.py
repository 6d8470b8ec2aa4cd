from pathlib import Path

import numpy as np
import pytest
from support.recorded import EXAMPLES

import protlag
from protlag.cli import main

FASTA, PSSM = str(EXAMPLES / "proteins.fasta"), str(EXAMPLES / "pssm")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("two.fasta").write_text(">p|yes\nMKSTAYSK\n>q|no\nSGEL\n")


def written(*arguments):
    assert main([*arguments, "-q", "-o", "out.csv"]) == 0
    return protlag.read_features("out.csv")


def assert_same(found, batch, spec):
    assert found.ids == batch.ids
    assert np.array_equal(found, protlag.encode(batch, spec))


def test_windows_of_sequences_and_profiles():
    found = written("windows", FASTA, "--size", "40", "--step", "7")
    assert_same(found, protlag.windows(protlag.read_sequences(FASTA), 40, 7), "pseaac")
    assert protlag.read_recipe("out.csv")["step"]["size"] == 40
    found = written("windows", PSSM, "--size", "15", "--residues", "W")
    assert_same(found, protlag.windows(protlag.read_profiles(PSSM), 15, residues="W"), "pssm-dt")


def test_all_mutants():
    found = written("mutants", "two.fasta", "--label", "header", "-d", "aac")
    assert_same(found, protlag.mutants({"p": "MKSTAYSK", "q": "SGEL"}), "aac")
    assert found.labels.tolist() == ["yes"] * 8 * 19 + ["no"] * 4 * 19


@pytest.mark.parametrize(
    "table",
    [
        b"id,site,label\nq,1,a\np,3,b\n",
        b"\xef\xbb\xbfLabel;Position;Entry;Note\r\na;S1;q;\r\n\r\nb; s3 ;p;x\r\n",
        b"q\t1\ta\np\t3\tb",
        b"My sites,,\n# exported today\nid,site,label\nq,1,a\np,3,b\n",
    ],
)
def test_a_table_of_sites(table):
    Path("sites.txt").write_bytes(table)
    arguments = ["--size", "5", "--sites", "sites.txt", "--label", "header", "-d", "aac"]
    found = written("windows", "two.fasta", *arguments)
    assert (found.ids, found.labels.tolist()) == (["p/S3", "q/S1"], ["b", "a"])
    assert np.array_equal(found, protlag.AAC()(["MKSTA", "SGE"]))


@pytest.mark.parametrize("given", ["M1A,K2R:S3T", "list.txt"])
def test_listed_mutants(given):
    Path("one.fasta").write_text(">p\nMKSE\n")
    Path("list.txt").write_text("M1A\nK2R:S3T\n")
    found = written("mutants", "one.fasta", "--substitutions", given, "-d", "aac")
    assert_same(found, protlag.as_sequences({"p/M1A": "AKSE", "p/K2R:S3T": "MRTE"}), "aac")


def test_shards_of_listed_sites_merge():
    Path("sites.csv").write_text("H6QJ35,9\nP47295,5\n")
    command = ["windows", FASTA, "--size", "9", "--sites", "sites.csv", "-d", "aac"]
    for shard in "123":
        assert main([*command, "--shard", f"{shard}/3", "-o", f"{shard}.csv"]) == 0
    assert written("merge", "1.csv", "2.csv", "3.csv").ids == written(*command).ids


@pytest.mark.parametrize(
    ("table", "output", "message"),
    [
        ("id,mutant\np,M1A\nq,A2V\n", "out.csv", "list.csv, line 3, record 'q': A2V does not fit"),
        ("id,mutant\np,M1A\nr,A2V\n", "out.csv", "lacks 1 of the listed ids: 'r'"),
        ("id,mutant\np,M1A,K2R\n", "out.csv", "line 2: this row has 3 cells"),
        ("a,b\np,M1A\n", "out.csv", "expected the columns id, mutant"),
        ("id,mutant\np,M1A\n", "list.csv", "list.csv is also an input"),
    ],
)
def test_a_bad_list_writes_nothing(table, output, message, capsys):
    Path("list.csv").write_text(table)
    arguments = ["--label", "header", "--substitutions", "list.csv", "-o", output]
    assert main(["mutants", "two.fasta", *arguments]) != 0
    assert message in capsys.readouterr().err
    assert not Path("out.csv").exists()
    assert Path("list.csv").read_text() == table


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["profile", PSSM, "--id", "P47295", "--end", "40"], "P47295"),
        (["pssm-dt:lag=1", PSSM], "mean (n = 8)"),
        (["pseaac:lag=2", "two.fasta", "--label", "header"], "yes (n = 1)"),
        (["features", "out.csv", "--groups", "no", "yes"], "no (n = 1) minus yes (n = 1)"),
    ],
)
def test_plots(arguments, text):
    pytest.importorskip("matplotlib")
    written("encode", "two.fasta", "--label", "header", "-d", "cksaap:lag=1")
    assert main(["plot", *arguments, "-o", "picture.svg"]) == 0
    assert text in Path("picture.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["profile", PSSM, "-o", "a.csv"], "ends in .png"),
        (["profile", PSSM, "--id", "P4", "-o", "a.png"], "no records have the id 'P4'"),
        (["pseaac", FASTA, "--end", "3", "-o", "a.png"], "--end does not suit pseaac"),
    ],
)
def test_plot_refusals(arguments, message, capsys):
    pytest.importorskip("matplotlib")
    assert main(["plot", *arguments]) != 0
    assert message in capsys.readouterr().err
