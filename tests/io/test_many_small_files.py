"""Many files read together give what each gives alone."""

import gzip
import warnings

import pytest

from protlag import InputError, read_sequences
from protlag.io import packing

PROTEIN = "MKVLEFIPQSTAGWYHRDNCLLEEIFQPKS"
READ = {
    "plain": (f">a x\n{PROTEIN}\n", [PROTEIN]),
    "no line end": (f">a\n{PROTEIN}", [PROTEIN]),
    "carriage returns": (f">a\r{PROTEIN}\r{PROTEIN}\r", [2 * PROTEIN]),
    "small letters": (f">a\n{PROTEIN.lower()}\n", [PROTEIN]),
    "two records": (f">a\n{PROTEIN}\n>a\nMKV\n", [PROTEIN, "MKV"]),
    "bare header": (f">a\n{PROTEIN}\n>\n", [PROTEIN]),
    "no letters": (">a\n", [""]),
    "stop": (f">a\n{PROTEIN}*\n", [PROTEIN]),
}
REFUSED = {
    "stray": f">a\n{PROTEIN}?{PROTEIN}\n",
    "states below": f">a\n{PROTEIN}\n{'C' * 10}{'H' * 10}{'E' * 10}\n",
    "states only": f">a\n{'C' * 30}{'H' * 30}{'E' * 30}\n",
    "three-letter codes": ">a\nMETLEUPHEILEGLUPROLEUGLNPHEILE\n",
    "PIR": f">P1;a\n{PROTEIN}\n",
    "no header": f"{PROTEIN}\n",
}


def among_proteins(write, text):
    texts = [f">first\n{PROTEIN}", f">second\n{PROTEIN}\n", text, f">last\n{PROTEIN}\n"]
    for number, each in enumerate(texts):
        write(f"set/p{number}.fasta", each.encode())


@pytest.mark.parametrize(("text", "expected"), READ.values(), ids=READ)
def test_each_file_keeps_its_records_and_its_label(write, text, expected):
    among_proteins(write, text)
    with warnings.catch_warnings(action="ignore"):
        batch = read_sequences("set", label="file")
    assert list(batch) == [PROTEIN, PROTEIN, *expected, PROTEIN]
    assert batch.ids == ["first", "second", *["a"] * len(expected), "last"]
    assert list(batch.labels) == ["p0", "p1", *["p2"] * len(expected), "p3"]


@pytest.mark.parametrize("text", REFUSED.values(), ids=REFUSED)
def test_a_file_is_refused_as_it_is_alone(write, text):
    among_proteins(write, text)
    with pytest.raises(InputError) as alone:
        read_sequences("set/p2.fasta")
    with pytest.raises(InputError) as together:
        read_sequences("set")
    assert str(together.value).replace("\\", "/") == str(alone.value)


def test_a_file_of_dna_among_proteins_is_refused(write):
    among_proteins(write, f">a\n{'ACGT' * 20}\n")
    with pytest.raises(InputError, match=r"p2\.fasta.*DNA or RNA"):
        read_sequences("set")


@pytest.mark.parametrize("reserved", [1000, 1 << 30])
def test_large_and_compressed_files_keep_every_letter(write, monkeypatch, reserved):
    monkeypatch.setattr(packing, "MOST_RESERVED", reserved)
    sequences = [PROTEIN[number % 7 :] * 100 for number in range(2000)]
    for name, pack in (("a.fasta", bytes), ("b.fasta.gz", gzip.compress)):
        text = "".join(f">{name}{number}\n{each}\n" for number, each in enumerate(sequences))
        write(name, pack(text.encode()))
    assert list(read_sequences(["a.fasta", "b.fasta.gz"])) == 2 * sequences
