"""Tell a file's format from its first bytes."""

import re
from itertools import islice, pairwise
from string import ascii_lowercase, whitespace

from ..errors import InputError
from .files import InputFile, decode, with_blanks
from .formats.hmmer import HMMER_BINARY
from .formats.score_table import find_residues
from .names import FASTA_SUFFIXES, format_suffix, has_profile_suffix
from .signatures import is_archive, is_workbook, refuse_other_formats

OPENINGS = {
    b"PssmWithParameters": "checkpoint",
    b"Query profile of": "mmseqs",
    **dict.fromkeys((b"Pos\tCns", b"Pos,Cns", b"Pos;Cns"), "mmseqs"),
    b"HHsearch": "hhm",
    b"HMMER3": "hmmer",
    b"# STOCKHOLM": "stockholm",
}
# As PSI-BLAST writes it: a title, which may have been lost, and a heading of letters alone
PSIBLAST = re.compile(rb"(Last position-specific.*\s+)?(?:[A-Z][ \t]+){19}[A-Z]\s+(?=([A-Z])?)")
HEADER = re.compile(rb"(?:^|[\r\n])[ \t]*>")
SAMPLED_ROWS, TITLE_LINES = 200, 50
NOT_INSERTED = (ascii_lowercase + "." + whitespace).encode()


def recognise(file: InputFile, wanted: str | None = None) -> str:
    """`wanted` is "sequences" or "profiles", and settles what could be either."""
    start = with_blanks(file.head[:4096]).lstrip()
    if not start.startswith(b">"):
        if _is_psiblast(start, file.head):
            return "psiblast"
        plain = start[:40].lstrip(b'"').lower()
        for opening, format_name in OPENINGS.items():
            if plain.startswith(opening.lower()):
                return format_name
    if start.startswith((b">", b";", b"#")) and HEADER.search(file.head):
        if start.startswith((b">P1;", b">F1;")):
            raise InputError("this is the PIR format; convert it to FASTA", file.name)
        return "a3m" if wanted != "sequences" and _is_a3m(file, wanted) else "fasta"
    if file.head[1:4] == HMMER_BINARY:
        return "hmmer"
    if is_workbook(file.head):
        return "score-table" if wanted == "profiles" else "table"
    if is_archive(file.head):
        raise InputError("this is an archive; give it on its own", file.name)
    refuse_other_formats(file)
    if _is_score_table(file):
        return "score-table"
    if start.startswith(b"Last position-specific"):
        return "psiblast"  # whose reader says what is wrong
    if wanted != "sequences" and has_profile_suffix(file.name):
        raise not_a_profile(file)
    return "table" if _is_table(file) else "fasta"


def not_a_profile(file: InputFile) -> InputError:
    lines = enumerate(decode(file.head[:4096]).splitlines(), 1)
    number, line = next(((n, line) for n, line in lines if line.strip()), (1, ""))
    cause = (
        f"not a profile in any format that protlag reads: it starts {line.strip()[:60]!r}. "
        "protlag reads PSI-BLAST's matrix and checkpoint, MMseqs2's table, .hhm, HMMER3, "
        "alignments, and a table of scores headed by the 20 residues; `protlag profiles` makes them"
    )
    return InputError(cause, file.name, number)


def _is_psiblast(start: bytes, head: bytes) -> bool:
    """Without a title, it takes 40 columns or a footer to tell it from any table of scores."""
    found = PSIBLAST.match(start)
    if not found or found[1]:
        return bool(found)
    return bool((found[2] or b"Lambda" in head) and re.search(rb"[\r\n]\s*1[ \t]+[A-Z]", start))


def _is_score_table(file: InputFile) -> bool:
    """A heading has the 20 residues, over numbers and no column of sequences."""
    lines = list(filter(str.strip, decode(file.head[:20_000]).splitlines()))
    for heading, row in islice(pairwise(lines), TITLE_LINES):
        if len(heading) >= 39 and find_residues(re.findall(r"[^\s,;|\"#]+", heading)):
            is_named = re.search(r"(?i)seq|peptide", heading) and re.search(
                "[A-Z]{2}|[a-z]{4}", row
            )
            return not is_named and bool(re.search("[0-9]", "".join(lines[-3:])))
    return False


def _is_table(file: InputFile) -> bool:
    """Lines of letters are a list of sequences, unless the name says that a header is lacking."""
    suffix = format_suffix(file.name)
    if suffix in ("csv", "tsv"):
        return True
    if re.search(rb"[\r\n]>", file.head):
        return bool(re.match(rb"(?i)[^\r\n]*[,;\t]\"?seq(?:uence)?\"?[,;\t\r\n]", file.head))
    if suffix in FASTA_SUFFIXES - {"seq"}:
        return bool(re.search(rb"[,;\t|]|(?i:\Aseq|sequence\s)", file.head[:4096]))
    return True


def _is_a3m(file: InputFile, wanted: str | None) -> bool:
    """A3M is also FASTA, so it takes a suffix or a mark. If profiles are wanted, insertions do."""
    if format_suffix(file.name) in ("a3m", "a2m"):
        return True
    if re.match(rb"#A3M|#[\d,]+\t[\d,]+\s|>ss_(?:pred|dssp)", file.head):
        return True
    first, ended, _ = file.head.partition(b"\0")  # MMseqs2 ends each alignment so
    if not ended and wanted != "profiles":
        return False
    rows = re.compile(rb">[^\r\n]*+([^>]*+)").finditer(first)
    widths, inserted, gapped = set(), False, False
    for count, found in enumerate(islice(rows, SAMPLED_ROWS)):
        row = found[1]
        if found.end() == len(file.head) and not file.is_whole:
            break
        widths.add(len(row.translate(None, NOT_INSERTED)))
        if len(widths) > 1 or 0 in widths:
            return False
        inserted |= count > 0 and row != row.upper()
        gapped |= b"-" in row or b"." in row
    return (bool(ended) and b"\0\0" not in file.head) or (inserted and gapped)
