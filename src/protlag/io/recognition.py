"""Tell a file's format from its first bytes."""

import re
from itertools import islice
from string import ascii_lowercase, whitespace

from ..errors import InputError
from .entries import is_archive
from .files import InputFile, with_blanks
from .names import format_suffix, has_profile_suffix

OPENINGS = {
    b"Last position-specific": "psiblast",
    b"PssmWithParameters": "checkpoint",
    b"Query profile of": "mmseqs",
    **dict.fromkeys((b"Pos\tCns", b"Pos,Cns", b"Pos;Cns"), "mmseqs"),
    b"HHsearch": "hhm",
    b"HMMER3": "hmmer",
    b"# STOCKHOLM": "stockholm",
}
HMMER_BINARY = b"\xed\xed\xe8"  # after one byte for the version
SAMPLED_ROWS = 200
NOT_INSERTED = (ascii_lowercase + "." + whitespace).encode()

# These are patterns, compiled only if a file is none of the usual kinds.
COLUMN_HEADING = rb"\s*(?:[A-Z][ \t]+){19}[A-Z]\s"
REFUSALS = {
    rb"\s*\Z": "the file is empty",
    rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}": "not UTF-8 text; save it as UTF-8",
    rb"\xd0\xcf\x11\xe0": "this is a spreadsheet or a document; save the table as CSV",
    rb"\s*HMMER2": "this is the HMMER2 format; convert it with hmmconvert",
    rb"\s*(?:PSI|DELTA)?BLAST[PNX]? \d": (
        "this is a BLAST report, not a matrix; psiblast writes that with -out_ascii_pssm"
    ),
    rb"\s*pdbresi\s": "this is DeepRank's table, not the PSI-BLAST layout",
    rb"\s*(?:-?[\d.]+[ \t,;]+){19}-?[\d.]+\s": (
        "these are bare scores, whose column order is not stated; "
        "load them with numpy and pass the array"
    ),
    rb"@.*\s+[A-Za-z]+\s+\+": "this is FASTQ; convert it to FASTA",
    rb"\s*(?:LOCUS|ID|CLUSTAL)  *\S+ .*\s+(?:DEFINITION|AC  |\S+ +[A-Z-]{20})": (
        "this is a GenBank, UniProt or Clustal file; convert it to FASTA"
    ),
    rb"\s*(?:<[!?a-zA-Z]|\{\\rtf|%PDF)": "this is a web page or a document, not plain text",
    rb"[^\0]{0,1000}\0": "this is a binary file, in no format that protlag reads",
}


def recognise(file: InputFile, wants_sequences: bool = False) -> str:
    start = with_blanks(file.head[:4096]).lstrip()
    plain = start[:40].lstrip(b'"').lower()
    for opening, format_name in OPENINGS.items():
        if plain.startswith(opening.lower()):
            return format_name
    if start.startswith((b">", b";", b"#")) and re.search(rb"(?:^|[\r\n])[ \t]*>", file.head):
        if re.match(rb">[PF]1;", start):
            raise InputError("this is the PIR format; convert it to FASTA", file.name)
        return "a3m" if not wants_sequences and _is_a3m(file) else "fasta"
    if file.head[1:4] == HMMER_BINARY:
        return "hmmer"
    if is_archive(file.head):
        raise InputError("this is an archive or a spreadsheet; give it on its own", file.name)
    for pattern, cause in REFUSALS.items():
        if re.match(pattern, file.head[:4096] if start else file.head):
            raise InputError(cause, file.name)
    if re.match(COLUMN_HEADING, start):
        return "psiblast"
    if has_profile_suffix(file.name) and not wants_sequences:
        raise InputError("not a profile in any format that protlag reads", file.name, 1)
    return "table" if _is_table(file) else "fasta"  # whose reader says what is wrong


def _is_table(file: InputFile) -> bool:
    if format_suffix(file.name) in ("csv", "tsv"):
        return True
    if re.search(rb"[\r\n]>", file.head):
        return bool(re.match(rb"(?i)[^\r\n]*[,;\t]\"?seq(?:uence)?\"?[,;\t\r\n]", file.head))
    return bool(re.search(rb"(?i)[,;\t|]|\bseq|sequence|peptide", file.head[:4096]))


def _is_a3m(file: InputFile) -> bool:
    """A3M is also FASTA, so it takes a suffix, a mark, or insertions that leave equal rows."""
    if format_suffix(file.name) in ("a3m", "a2m"):
        return True
    if re.match(rb"#A3M|#[\d,]+\t[\d,]+\s|>ss_(?:pred|dssp)", file.head):
        return True
    first, ended, _ = file.head.partition(b"\0")  # MMseqs2 ends each alignment so
    rows = re.compile(rb">[^\r\n]*+([^>]*+)").finditer(first)
    widths, inserted, gapped = set(), False, False
    for count, found in enumerate(islice(rows, SAMPLED_ROWS)):
        row = found[1]
        if found.end() == len(file.head) and not file.is_whole:
            break
        widths.add(len(row.translate(None, NOT_INSERTED)))
        if len(widths) > 1 or 0 in widths:
            return False
        inserted |= count > 0 and not row.isupper()
        gapped |= b"-" in row or b"." in row
    return (bool(ended) and b"\0\0" not in file.head) or (inserted and gapped)
