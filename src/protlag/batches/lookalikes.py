"""Say what a text is, if it only looks like a sequence."""

import re
from typing import NamedTuple

from ..tables import ONE_LETTER
from .states import looks_like_states, split_tracks

THREE_LETTER_CODES = {
    *ONE_LETTER,
    *["ASX", "GLX", "XAA", "XLE", "SEC", "PYL", "UNK", "TER", "MSE", "NLE", "ORN", "AIB"],
}
# Groups that chemists join to a peptide with a hyphen. `Ac`, `Nle` and others that are written as
# a word need no entry. In capitals, only those count that could not well be residues between gaps.
GROUPS = {
    *("AC", "ACETYL", "AMIDE", "AMIDATED", "AMC", "BIOTIN", "BOC", "CBZ", "CONH", "COOH", "CHO"),
    *("CYCLO", "DANSYL", "FAM", "FITC", "FMOC", "FORMYL", "MYR", "NH", "NHME", "OET", "OH", "OME"),
    *("PALM", "PEG", "PGLU", "PNA", "PYR", "SUC", "TAMRA"),
    *("ABU", "AHX", "AIB", "CIT", "DAB", "DAP", "HYP", "NLE", "NVA", "ORN"),
}
MISSING_VALUES = {"nan", "NaN", "None", "none", "null", "Null", "missing", "Missing"}
# What stands under a column of data
SUMMARIES = {
    *("total", "totals", "grand total", "subtotal", "sum", "mean", "average", "avg", "median"),
    *("count", "min", "max", "minimum", "maximum", "sd", "std", "stdev", "overall"),
}
SHOWN = 40  # characters of a text, in a message

THREE_LETTERS = (
    "this is written in three-letter codes; convert it to one-letter codes, "
    "as Biopython's Bio.SeqUtils.seq1 does"
)
MISSING = "is a missing value, not a sequence; leave it empty, or remove the record"
UNMODIFIED = "give its plain residues, with X for any that is not one of the 20"
STATES_ONLY = (
    "this looks like secondary structure or topology, not residues; "
    "if it is a protein, pass alphabet='protein' (--alphabet protein)"
)
STATES_BELOW = "the sequence has a line of states under it, such as secondary structure or topology"


class Fault(NamedTuple):
    cause: str
    line: int = 0  # within the text, from 0


def find_fault(text: str, stray: int | None, is_stated: bool) -> Fault | None:
    """What is wrong with a record's text, if anything.

    `stray` is the place of a character that no sequence holds. With `is_stated`, the user has said
    what the letters are, which settles what is merely unusual.
    """
    lines = re.split(r"\r\n?|\n", text)
    numbers = [n for n, line in enumerate(lines) if line.strip()[:1] not in ("", ";", "#")]
    body, first = "\n".join(lines[n].strip() for n in numbers), min(numbers, default=0)
    if _has_three_letter_codes(body):
        return Fault(THREE_LETTERS, first)
    if group := _chemical_group(body):
        return Fault(
            f"{shorten(body)!r} is a modified peptide, with {group!r}; {UNMODIFIED}", first
        )
    if stray is not None:
        return Fault(describe_stray(text[stray:]), len(re.findall(r"\r\n?|\n", text[:stray])))
    if cause := _describe_whole(body, is_stated):
        return Fault(cause, first)
    for number in numbers:
        if _is_prose(lines[number]):
            cause = f"{shorten(lines[number].strip())!r} is words, not residues"
            return Fault(
                f"{cause}; remove it or, if it is a sequence, write it in capitals", number
            )
    tracks = split_tracks(lines)
    if tracks and any(map(looks_like_states, tracks.others)):
        return Fault(STATES_BELOW, tracks.first_other)
    return None


def describe_stray(text: str) -> str:
    """Why text that starts with a character that no sequence holds was refused."""
    character = text[0]
    if character == ">":
        return "'>' inside a sequence line; were files joined without a final newline?"
    if number := re.match(r"[0-9][0-9.]{0,20}", text):
        return f"{number[0]!r} has no place in a sequence, as it does not count the residues"
    is_byte = "\udc80" <= character <= "\udcff"  # as surrogateescape decodes it
    shown = f"the byte 0x{ord(character) & 0xFF:02X}" if is_byte else repr(character)
    advice = f"; if this is a modified peptide, {UNMODIFIED}" if character in "([{" else ""
    return f"{shown} has no place in a sequence{advice}"


def spells_three_letter_codes(sequences: list[str]) -> bool:
    """Whether all are such codes end to end, and too varied to be a repeat such as ALAALA."""
    codes = [text[start : start + 3] for text in sequences for start in range(0, len(text), 3)]
    is_long = len(codes) > len(sequences)
    return is_long and THREE_LETTER_CODES.issuperset(codes) and len(set(codes)) >= 3


def is_summary(cell: str) -> bool:
    """Whether it is a word such as Total. In capitals, MEAN and MIN are also peptides."""
    word = cell.strip(" :.")
    could_be_peptide = word.isupper() and len(word) < 7 and not set(word) & set("OU")
    return word.lower() in SUMMARIES and not could_be_peptide


def shorten(text: str) -> str:
    return text if len(text) <= SHOWN else text[: SHOWN - 3] + "..."


def _has_three_letter_codes(text: str) -> bool:
    """Whether most letters are in codes that a capital or a separator sets apart."""
    start = text[:300]
    words = re.findall(r"[A-Z][a-z]{2}(?![a-z])|(?<![A-Za-z])[A-Za-z]{3}(?![A-Za-z])", start)
    codes = [word for word in words if word.upper() in THREE_LETTER_CODES]
    is_enough = len(codes) > 1 or any(map(str.istitle, codes))
    return is_enough and 5 * len(codes) > sum(map(str.isalpha, start))


def _chemical_group(text: str) -> str | None:
    """A part between hyphens that is no run of residues. Longer runs of hyphens are gaps."""
    parts = [part.strip() for part in re.split("[-\N{EN DASH}]", text)]
    if re.search(r"[A-Z]\s*amide\Z", text):
        return "amide"
    if len(parts) < 2 or "--" in text:
        return None
    for part in parts:
        name = re.sub(r"[0-9]", "", part).upper()
        is_plain = part.isupper() and part.isalpha()
        if name in GROUPS and not (is_plain and len(name) < 4 and not set(name) & set("BOU")):
            return part
    # Among many gaps, a capital and small letters are a residue and an insertion.
    words = (part for part in parts if re.fullmatch(r"[a-z]?[A-Z][a-z]{1,14}", part))
    return next(words, None) if len(text) <= 150 else None


def _describe_whole(text: str, is_stated: bool) -> str | None:
    if text in MISSING_VALUES:
        return f"{text!r} {MISSING}"
    if text and not re.search("[A-Za-z]", text):
        return (
            f"{shorten(text)!r} is not a sequence: it has numbers, such as labels, but no residue"
        )
    if flanked := re.fullmatch(r"[A-Z-]\.([A-Z]{2,})\.[A-Z-]", text):
        return f"{shorten(text)!r} has flanking residues; give the peptide alone, {flanked[1]}"
    if re.fullmatch(r"(?:[A-Za-z]\.){2}|[a-z]\.[a-z]", text) or (
        text.istitle() and is_summary(text)
    ):
        return f"{text!r} is not a sequence; leave it empty, or remove the record"
    if not is_stated and sum(map(str.isalpha, text[:200])) >= 20:
        return STATES_ONLY if looks_like_states(text.replace("\n", "")) else None
    return None


def _is_prose(line: str) -> bool:
    """Words have O, U and B, which are no usual residues, and are not cut into blocks of ten."""
    words = re.findall("[A-Za-z]+", line)
    small = "".join(word for word in words if not word.isupper())
    if not re.search("[a-z]{2}", line) or set(small.upper()) <= set("ACGTUN"):
        return False
    if 20 * len(re.findall("[bjouzBJOUZ]", small)) < len(small):
        return False
    if len(words) == 1:
        return len(small) <= 12 and (small.istitle() or small in ("no", "unknown", "true"))
    return {len(word) for word in words[:-1]} != {10} or not line.islower()
