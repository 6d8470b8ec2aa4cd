import bz2
import gzip
import lzma
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.input_files import EXAMPLES, A, plain_fasta
from xopen import xopen

from protlag import DataWarning, InputError, PseAAC, read_sequences
from protlag.io import repeats
from protlag.limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH

CLEAN = (EXAMPLES / "proteins.fasta").read_bytes()
EXPECTED = plain_fasta(CLEAN.decode())
BOM = b"\xef\xbb\xbf"


def on_sequence_lines(change):
    return lambda text: re.sub(rb"(?m)^[A-Z]+$", lambda line: change(line[0]), text)


def read(path, **options):
    batch = read_sequences(path, **options)
    return dict(zip(batch.ids, batch, strict=True))


FORMS = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "no final newline": bytes.rstrip,
    "bom": lambda text: BOM + text,
    "joined with boms": lambda text: text.replace(b">", BOM + b">"),
    "empty lines": lambda text: b"\n\n" + text.replace(b"\n", b"\n \n"),
    "indented": lambda text: b"  " + text.replace(b"\n", b"\n  "),
    "comments": lambda text: b"; a>b\n# c\n" + text.replace(b"\n", b"\n;note 1\n"),
    "blank after >": lambda text: text.replace(b">", b"> \t"),
    "> in a header": lambda text: text.replace(b" OS=", b" 3'->5' >"),
    "latin-1 header": lambda text: text.replace(b" OS=", b" \xe9"),
    "no-break spaces": lambda text: text.replace(b" ", "\xa0".encode()),
    "final stop": lambda text: text.replace(b"\n>", b"*\n>"),
    "lower case": on_sequence_lines(bytes.lower),
    "blanks": on_sequence_lines(lambda line: line[:10] + b" \t" + line[10:] + b" "),
    "gzip members": lambda text: gzip.compress(text[:99]) + gzip.compress(text[99:]),
    "bzip2": bz2.compress,
    "xz": lzma.compress,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_ordinary_forms_read_as_the_clean_file(write, request, form, in_blocks):
    if in_blocks:
        request.getfixturevalue("small_blocks")
    assert read(write("a.fasta", FORMS[form](CLEAN))) == EXPECTED


def test_compression_goes_by_content(write):
    with xopen("a.dat", "wb", format="zst") as file:
        file.write(CLEAN)
    assert read("a.dat") == read(write("plain.fasta.gz", CLEAN)) == EXPECTED


@given(
    st.dictionaries(
        st.text("abc|.1é", min_size=1), st.text("ACDEFWYXBZUO", max_size=99), min_size=1
    ),
    st.integers(1, 70),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_records_survive_any_wrapping(write, records, width, end):
    lines = (line for n, s in records.items() for line in (f">{n} x", *textwrap.wrap(s, width)))
    assert read(write("a.fa", end.join(lines))) == records


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (">a\n 1 MKV\n 4 LA\n", "digits"),
        (">a\nMK-V.LA\n", "gaps"),
        (">a\nW\n>a\nMKVLA", "duplicate"),
    ],
)
def test_oddities_are_reported(write, text, warning):
    with pytest.warns(DataWarning, match=f"1 record with .*{warning}.*: a"):
        assert read(write("a.fa", text)) == {"a": "MKVLA"}


def test_duplicates_are_found_among_the_remembered_ids(write, monkeypatch):
    monkeypatch.setattr(repeats, "MAX_REMEMBERED_IDS", 9000)
    write("1.fa", "".join(f">{number}\nMKW\n" for number in range(9000)))
    write("2.fa", ">new\nMKW\n>7\nMKW\n>8999\nMKW\n")
    with (
        pytest.warns(DataWarning, match="2 records with a duplicate id.*: 7, 8999"),
        pytest.warns(DataWarning, match="the check for duplicate ids stopped"),
    ):
        assert len(read_sequences("?.fa")) == 9003


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">a\nMKV\nLA>b\nMKV\n", "line 3, record 'a': '>' inside a sequence line"),
        (b">a\r\nMKV\r\n>b\r\nM?V\r\n", r"line 4, record 'b': '\?' has no place"),
        (b">a\rMK\xe9V\r", "line 2, record 'a': the byte 0xE9"),
        (b"\nMKVLA\n", "line 2: no header line"),
        (b"My proteins, 2020\n>a\nMKV\n", "line 1: no header line"),
        (b"", "empty"),
        (">a\nMKV\n".encode("utf-16"), "not UTF-8"),
        (b">P1;a\na kinase\nMKV*\n", "PIR"),
        (b"@a\nACGT\n+\nIIII\n", "FASTQ"),
        (gzip.compress(CLEAN)[:-20], "damaged or cut short"),
        (lzma.compress(CLEAN)[:-20], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(write, content, message):
    with pytest.raises(InputError, match=f"a.fa.*{message}"):
        read_sequences(write("a.fa", content))


def test_lines_are_counted_across_blocks(write, small_blocks):
    lines = CLEAN.count(b"\n")
    with pytest.raises(InputError, match=f"line {lines + 2}, record 'z'"):
        read_sequences(write("a.fa", CLEAN + b">z\n!\n"))


def test_skipping_keeps_the_other_records(write):
    with pytest.warns(DataWarning, match="1 record rejected.*line 4, record 'b'"):
        found = read(write("a.fa", ">a\nMKV\n>b\nM?V\n>c\n>d\nLA"), on_error="skip")
    assert found == {"a": "MKV", "c": "", "d": "LA"}


@pytest.mark.parametrize(
    ("header", "length"),
    [(MAX_HEADER_LENGTH + 1, 1), (1, MAX_RECORD_LENGTH + 1), (1, 3 * MAX_RECORD_LENGTH + 9)],
)
def test_limits(write, header, length):
    with pytest.raises(InputError, match=r"line 1.*longer than the limit"):
        read_sequences(write("a.fa", b">" + b"a" * header + b"\n" + b"W" * length))


@pytest.mark.parametrize(
    ("letters", "kind"),
    [(A, "protein"), ("acgu" * 9 + "N", "nucleotide"), ("GATCA", None), ("ACGTRYKM" * 9, None)],
)
def test_kind_is_guessed(write, letters, kind):
    assert read_sequences(write("a.fa", f">a\n{letters}\n")).kind == kind


def test_nucleotides_are_refused_unless_called_protein(write):
    path = write("a.fa", ">a\n" + "GATTACA" * 10)
    with pytest.raises(InputError, match="looks like DNA"):
        PseAAC()(read_sequences(path))
    assert PseAAC()(read_sequences(path, alphabet="protein")).sum() == pytest.approx(1)


def test_labels_come_from_the_header_only_on_request(write):
    path = write("a.fa", ">a|1|training\nMKV\n>b|0 text\nLA\n")
    assert read_sequences(path).ids == ["a|1|training", "b|0"]
    batch = read_sequences(path, label="header")
    assert (batch.ids, batch.labels.tolist()) == (["a", "b"], ["1", "0"])
    for header in ("a", "sp|P12345|NAME_HUMAN"):
        with pytest.raises(InputError, match=r">name\|label"):
            read_sequences(write("b.fa", f">{header}\nMKV\n"), label="header")
