"""What differs between operating systems gives users the same results on each."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.runs import EXAMPLES, contents, no_warnings, write_fasta

import protlag
from protlag import InputError, ParameterError
from protlag._platform import locked_folder
from protlag.search.folder import ProfileFolder

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")
PROFILE = min((EXAMPLES / "pssm").glob("*.pssm")).read_bytes()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("separator", {"/", os.sep})
@pytest.mark.parametrize("given", ["é中", "é中/*/*.pssm", "é中/**/*.pssm", "./é中/*"])
def test_ids_and_order_come_from_names_under_either_separator(given, separator):
    for name in ("a/p10", "a/p2", "a/._p2", "a1/λ", ".git/p3"):
        (path := Path("é中", f"{name}.pssm")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(PROFILE)
    assert protlag.read_profiles(given.replace("/", separator)).ids == ["p2", "p10", "λ"]


@on_windows
def test_a_path_from_the_current_folder_of_a_drive(tmp_path):
    Path("p.pssm").write_bytes(PROFILE)
    assert protlag.read_profiles(f"{tmp_path.drive}p.pssm").ids == ["p"]


def test_any_id_can_name_a_profile():
    ids = ["sp|P1|A_B", "CON", "nul.1", "a\\b", "c:d", 'e*?"<>', "f."]
    with ProfileFolder(Path("set"), {"evalue": 1}) as folder:
        for name in ids:
            folder.store(name, "MKV", PROFILE)
    assert sorted(protlag.read_profiles("set").ids) == sorted(ids)


def test_a_folder_of_profiles_takes_one_writer_and_any_reader():
    with ProfileFolder(Path("set"), {"evalue": 1}) as folder:
        folder.store("p", "MKV", PROFILE)
        with (
            pytest.raises(InputError, match="another run"),
            ProfileFolder(Path("set"), {"evalue": 1}),
        ):
            pass
        assert b"p.pssm" in Path("set/.protlag-journal").read_bytes()
    with ProfileFolder(Path("set"), {"evalue": 1}) as folder:
        assert folder.outcome("p", "MKV")


@no_warnings
def test_an_output_waits_for_another_run_in_its_folder(tmp_path):
    fasta, output = write_fasta(tmp_path / "in.fasta"), tmp_path / "out.csv"
    run = threading.Thread(target=protlag.encode_file, args=(fasta, output, "aac"))
    with locked_folder(tmp_path):
        run.start()
        run.join(1)
        assert not output.exists()
    run.join()
    assert set(contents(tmp_path)) == {"in.fasta", "out.csv", "out.csv.recipe.json"}


@on_windows
@no_warnings
@pytest.mark.parametrize("name", ["out.npy", "out.npy.ids.tsv", "out.npy.recipe.json"])
def test_a_file_that_is_open_elsewhere_leaves_the_older_set_whole(tmp_path, name):
    protlag.encode_file(fasta := write_fasta(tmp_path / "in.fasta"), "out.npy", "aac")
    before = contents(tmp_path)
    with open(name, "rb"), pytest.raises(PermissionError, match=name):
        protlag.encode_file(fasta, "out.npy", "ctd")
    assert contents(tmp_path) == before


def test_ctrl_c_leaves_nothing_and_ends_as_the_shell_expects(tmp_path):
    """The process signals itself, which every system allows."""
    code = """if True:
        import signal, protlag, protlag.cli
        signal.signal(signal.SIGINT, signal.default_int_handler)
        protlag.AAC.compute = lambda *_: signal.raise_signal(signal.SIGINT)
        protlag.cli.main()
    """
    write_fasta(tmp_path / "in.fasta")
    command = [sys.executable, "-c", code, "encode", "in.fasta", "-d", "aac", "-o", "out.npy"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == "protlag: interrupted\n"
    assert done.returncode == (0xC000013A if os.name == "nt" else -signal.SIGINT)
    assert set(contents(tmp_path)) == {"in.fasta"}


def test_the_size_of_memory_is_known():
    assert protlag.Kmer(k=5)(["MKVLW"] * 12).shape == (12, 20**5)
    with pytest.raises(ParameterError, match="more memory than this machine has"):
        protlag.Kmer(k=5)(["MKVLW"] * 1_000_000)
