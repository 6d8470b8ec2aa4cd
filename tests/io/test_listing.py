"""Which files of a folder, a glob or an archive are read, and in what order."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support.systems import needs_fifos, needs_shell

from protlag import DataWarning, InputError, read_sequences

each_container = pytest.mark.parametrize("container", ["set", "set/**", "set.zip", "set.tar.gz"])


@pytest.fixture
def fill(write):
    """Makes the folder and its archives. Each file holds one record, whose id is its name."""

    def fill(*names):
        for name in names:
            write(f"set/{name}", f">{name}\nMKVLW\n")
        for kind in ("zip", "gztar"):
            shutil.make_archive("set", kind, "set")

    return fill


@each_container
def test_numbers_sort_as_numbers(fill, container):
    names = ["2.fa", "10.fa", "f2/p9.fa", "f2/p11.fa", "f2-b/a.fa", "f10/p1.fa", "p.fa", "p01.fa"]
    names += ["p1.fa", "p1_2.fa", "p1_10.fa", "p2.fa", "p10.fa", "pa.fa"]
    fill(*names)
    assert read_sequences(container).ids == names


@each_container
@pytest.mark.filterwarnings("error")
def test_a_folder_is_not_taken_for_a_side_file(fill, container):
    names = ["README/a.fa", "run.log/a.fa", "sim.md/a.fa", "train.source/a.fa"]
    fill(*names)
    assert read_sequences(container).ids == names
    assert read_sequences("set/*").ids == names


@each_container
@pytest.mark.parametrize(
    "name", ["train.source", "b.index", "b.lookup", "b.md", "b.log", "a.fa~", "no_hits.txt"]
)
def test_what_may_be_data_is_reported_and_can_be_named(fill, container, name):
    fill("a.fa", name)
    with pytest.warns(DataWarning, match=rf"1 file left out.*[/\\]{name}$"):
        assert read_sequences(container).ids == ["a.fa"]
    assert read_sequences(["set", f"set/{name}"]).ids == ["a.fa", name]


@pytest.mark.parametrize("container", ["set", "set.zip"])
def test_hidden_files_are_reported(fill, container):
    fill("a.fa", ".b.fa", ".old/a.fa", ".old/b.fa")
    with pytest.warns(DataWarning, match=r"2 files left out.*[/\\]\.b\.fa, .*[/\\]\.old[/\\]$"):
        assert read_sequences(container).ids == ["a.fa"]


@each_container
@pytest.mark.filterwarnings("error")
def test_what_tools_leave_is_passed_over_in_silence(fill, container):
    side_files = ["db.dbtype", "db.source", "db.index", "db.lookup", ".git/HEAD", "README.md"]
    fill("a.fa", "._a.fa", ".protlag-journal", "no_hits.txt", *side_files)
    assert read_sequences(container).ids == ["a.fa"]


def test_a_glob_reads_the_suffix_that_it_spells(fill):
    fill("test.source", "train.source")
    assert read_sequences("set/*.source").ids == ["test.source", "train.source"]
    with pytest.raises(InputError, match=r"holds no file to read.*train\.source"):
        read_sequences("set")


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("archive", ["two.zip", "two.tar"])
def test_two_members_of_one_name_are_both_read(write, archive):
    is_zip = archive.endswith("zip")
    with (zipfile.ZipFile if is_zip else tarfile.TarFile)(archive, "w") as file:
        for name in ("y", "x"):
            (file.write if is_zip else file.add)(write(name, f">{name}\nMKVLW\n"), "a.fa")
    with pytest.warns(DataWarning, match=rf"more than once.*{archive}/a\.fa"):
        assert read_sequences(archive).ids == ["y", "x"]


@needs_fifos
@pytest.mark.parametrize("container", ["set", "set/*.fa"])
def test_a_pipe_among_files_is_refused(fill, container):
    fill("a.fa")
    os.mkfifo("set/b.fa")
    with pytest.raises(InputError, match=r"set/b\.fa: this is a pipe"):
        read_sequences(container)


@needs_shell
def test_closed_standard_input():
    command = ["sh", "-c", '"$0" -m protlag encode - <&-', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "standard input is closed" in done.stderr
