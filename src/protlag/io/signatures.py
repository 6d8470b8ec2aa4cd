"""Know an archive, a workbook, or a format that protlag does not read, by its first bytes."""

import re

from ..errors import InputError
from .files import InputFile

OPEN_DOCUMENT = b"opendocument.spreadsheet"
# These are patterns, compiled only if a file is none of the usual kinds.
REFUSALS = {
    rb"\s*\Z": "the file is empty",
    rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}": "not UTF-8 text; save it as UTF-8",
    rb"\x93NUMPY": (
        "this is a numpy array, whose column order is not stated; "
        "load it with numpy.load and pass the array, with columns in the order ARNDCQEGHILKMFPSTWYV"
    ),
    rb"\s*HMMER2": "this is the HMMER2 format; convert it with hmmconvert",
    rb"\s*(?:PSI|DELTA)?BLAST[PNX]? \d": (
        "this is a BLAST report, not a matrix; psiblast writes that with -out_ascii_pssm"
    ),
    rb"\s*(?:-?[\d.]+[ \t,;]+){19}-?[\d.]+\s": (
        "these are bare scores, whose column order is not stated; "
        "put a heading of the 20 residues above them"
    ),
    rb"@.*\s+[A-Za-z]+\s+\+": "this is FASTQ; convert it to FASTA",
    rb"\s*(?:LOCUS|ID|CLUSTAL)  *\S+ .*\s+(?:DEFINITION|AC  |\S+ +[A-Z-]{20})": (
        "this is a GenBank, UniProt or Clustal file; convert it to FASTA"
    ),
    rb"\s*(?:<[!?a-zA-Z]|\{\\rtf|%PDF)": "this is a web page or a document, not plain text",
    rb"[^\0]{0,1000}\0": "this is a binary file, in no format that protlag reads",
}


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:263] in (b"ustar\0", b"ustar ")


def is_workbook(head: bytes) -> bool:
    """XLS, or the zip archive of XLSX or ODS, whose first members show what it is."""
    marks = (b"[Content_Types].xml", b"xl/", b"docProps/", OPEN_DOCUMENT)
    is_zipped = head.startswith(b"PK\3\4") and any(mark in head[:10_000] for mark in marks)
    return is_zipped or head.startswith(b"\xd0\xcf\x11\xe0")


def refuse_other_formats(file: InputFile) -> None:
    start = file.head[:4096]
    for pattern, cause in REFUSALS.items():
        if re.match(pattern, start if start.strip() else file.head):
            raise InputError(cause, file.name)
