"""Damage that would hide whole records, or the end of one, is refused."""

import io
import tarfile

import pytest
from support.input_files import sample
from support.runs import no_warnings

from protlag import InputError, read_profiles

pytestmark = no_warnings
MATRIX = sample("fragment.pssm")


def tar_of(*names):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as tar:
        for name in names:
            (member := tarfile.TarInfo(name)).size = len(MATRIX)
            tar.addfile(member, io.BytesIO(MATRIX))
    return packed.getvalue()


def test_a_tar_that_goes_on_after_its_end_mark(write):
    whole = tar_of("a.pssm", "b.pssm", "c.pssm")
    assert read_profiles(write("whole.tar", whole)).ids == ["a", "b", "c"]
    header = whole.index(b"b.pssm")
    zeroed = whole[:header] + bytes(512) + whole[header + 512 :]
    for content in (zeroed, whole + tar_of("d.pssm")):
        with pytest.raises(InputError, match="more follows its end mark"):
            read_profiles(write("odd.tar", content))


@pytest.mark.parametrize("name", ["three.tsv", "A.hhm", "A.hmm", "fragment.pssm"])
def test_a_zeroed_block_between_profiles(write, name):
    text = sample(name)
    with pytest.raises(InputError, match="run of NUL bytes") as caught:
        read_profiles(write(name, text + bytes(512) + text))
    assert caught.value.line == text.count(b"\n") + 1
    kept = read_profiles(write(name, text + bytes(512) + text), on_error="skip")
    assert kept[-1].tolist() == read_profiles(write(name, text))[-1].tolist()


def test_a_zeroed_end_of_an_mmseqs_table(write):
    head = b"".join(sample("three.tsv").splitlines(True)[:30])
    with pytest.raises(InputError, match=r"line 31.*run of NUL bytes"):
        read_profiles(write("cut.tsv", head + bytes(4096)))


def test_an_mmseqs_database_that_is_shorter_than_its_index(write):
    entry = b"".join(sample("three.tsv").splitlines(True)[1:30]) + b"\0"
    write("db.index", "".join(f"{key}\t{key * len(entry)}\t{len(entry)}\n" for key in range(3)))
    assert read_profiles(write("db", 3 * entry)).ids == ["0", "1", "2"]
    with pytest.raises(InputError, match=r"cut short.*1 more profile"):
        read_profiles(write("db", 2 * entry))


@pytest.mark.parametrize("name", ["three.tsv", "A.hhm", "A.hmm"])
def test_another_format_after_a_footer(write, name):
    with pytest.raises(InputError, match="another format follows the footer"):
        read_profiles(write("a.pssm", MATRIX + sample(name)))


@pytest.mark.parametrize(
    ("name", "old", "new"), [("A.hhm", b"2192", b"x"), ("A.hmm", b"5.08503", b"508503")]
)
def test_damage_in_a_model_has_its_line(write, name, old, new):
    text = sample(name)
    with pytest.raises(InputError) as caught:
        read_profiles(write(name, text.replace(old, new, 1)))
    assert caught.value.line == text[: text.index(old)].count(b"\n") + 1
