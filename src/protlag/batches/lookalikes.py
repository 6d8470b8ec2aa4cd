"""Say what a text is, if it only looks like a sequence."""

import re
from typing import NamedTuple

from ..report import WarningKind
from ..tables import ONE_LETTER
from .headings import SEQUENCE_HEADINGS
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
    *("ABU", "AHX", "AIB", "CIT", "DAB", "DAP", "HYP", "NLE", "NVA", "ORN", "BZ", "ME"),
}
# Marks in small letters that need no hyphen, as in AcKLLK, RRApSVAGK, pEHWS and oxM
MARKS = re.compile(r"\A(?:[Aa]c(?=[A-Z])|p(?=[EQ]))|p(?=[STY])|ox|ac(?=K)|(?<=K)(?:ac|me)")
HASH_PADDED = re.compile("#+[A-Z]+#*")
MISSING_VALUES = {"nan", "NaN", "None", "none", "null", "Null", "missing", "Missing"}
# What stands under a column of data. Max and the other statistics also name proteins.
TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "mean", "average", "median", "count"}
SUMMARIES = {*TOTALS, "avg", "min", "max", "minimum", "maximum", "sd", "std", "stdev", "overall"}
LEFT_OUT_TOTALS = WarningKind("totals", "left out, as a total or a statistic", "row")
CLASSES = {"positive", "positives", "negative", "negatives", "train", "training", "test", "testing"}
# What else stands between sequences. From 8 letters up, these are no peptides even in capitals.
WORDS = {*CLASSES, *SEQUENCE_HEADINGS, "pos", "neg", "active", "inactive", "false", "string", "str"}
WORDS |= {"text", "character", "varchar", "name", "label", "class", "epitope", "valid", "decoy"}
SHOWN = 40  # characters of a text, in a message

THREE_LETTERS = (
    "this is written in three-letter codes; convert it to one-letter codes, "
    "as Biopython's Bio.SeqUtils.seq1 does"
)
MISSING = "is a missing value, not a sequence; leave it empty, or remove the record"
UNMODIFIED = "give its plain residues, with X for any that is not one of the 20"
IF_PROTEIN = "pass alphabet='protein' (--alphabet protein)"
STATES_ONLY = (
    "this looks like secondary structure or topology, not residues; "
    f"if it is a protein, {IF_PROTEIN}"
)
STATES_BELOW = "the sequence has a line of states under it, such as secondary structure or topology"


class Fault(NamedTuple):
    cause: str
    line: int = 0  # within the text, from 0


class Context(NamedTuple):
    """What settles a text that could be either a sequence or something else."""

    is_stated: bool = False  # the user has said what the letters are
    is_small: bool = False  # the set is written in small letters
    is_aligned: bool = False
    has_small_tripeptides: bool = False


def find_fault(text: str, stray: int | None, context: Context) -> Fault | None:
    """What is wrong with a record's text, if anything.

    `stray` is the place of a character that no sequence holds.
    """
    lines = re.split(r"\r\n?|\n", text)
    numbers = [n for n, line in enumerate(lines) if line.strip()[:1] not in ("", ";", "#")]
    body, first = "\n".join(lines[n].strip() for n in numbers), min(numbers, default=0)
    for number, line in enumerate(map(str.strip, lines) if "#" in text else ()):
        if HASH_PADDED.fullmatch(line if body else line.upper()) and (line[1] == "#" or not body):
            return Fault(describe_stray(line), number)
    if _has_three_letter_codes(body):
        return Fault(THREE_LETTERS, first)
    if cause := describe_modification(body, context):
        return Fault(cause, first)
    if stray is not None:
        return Fault(describe_stray(text[stray:]), len(re.findall(r"\r\n?|\n", text[:stray])))
    if cause := _describe_whole(body, context):
        return Fault(cause, first)
    mixed = sum(not lines[n].isupper() for n in numbers)  # lines with small letters
    for number in numbers:
        line = lines[number].strip()
        stands_out = mixed in (1, len(numbers))
        if line.islower():
            stands_out = mixed == 1 and not context.is_small
        if _is_prose(line) or _is_title(line, stands_out):
            advice = " or, if it is a sequence, write it in capitals" * (not line.isupper())
            return Fault(f"{shorten(line)!r} is words, not residues; remove it{advice}", number)
    tracks = split_tracks(lines) if len(numbers) > 1 else None
    if tracks and any(map(looks_like_states, tracks.others)):
        return Fault(STATES_BELOW, tracks.first_other)
    return None


def find_parts(text: str) -> Fault | None:
    """Tabs may part blocks of ten, and lines may wrap. Otherwise they part several things."""
    lines = re.split(r"\r\n?|\n", text)
    if "\t" in text.strip():
        odd = [n for n, line in enumerate(lines) if not _is_wrapped(line.split("\t"), False)]
    else:
        odd = [] if _is_wrapped(lines, True) else [0]
    if not odd:
        return None
    cause = "has parts that look like several sequences, or like a sequence and its label"
    advice = f"give each sequence a record of its own. If they are one, {IF_PROTEIN}"
    return Fault(f"{shorten(text.strip())!r} {cause}; {advice}", odd[0])


def _is_wrapped(parts: list[str], are_lines: bool) -> bool:
    *full, last = [size for part in parts if (size := sum(map(str.isalpha, part)))] or [0]
    longest = max([*full, last])
    is_even = set(full) == {longest}
    if (
        not full
        or longest < (7 if are_lines else 4)
        or (is_even and len(full) > 1 and last < longest)
    ):
        return True
    if not are_lines:
        return all(size % 10 == 0 for size in full)
    if len(full) == 1 and (min(full[0], last) < 5 or 2 * full[0] < last):
        return True  # one stray line end
    return (is_even and longest % 10 == 0) or (min(full) >= 40 and longest <= 120)


def describe_modification(text: str, context: Context) -> str | None:
    """Why the text is a modified peptide, if it is one."""
    group, advice = _known_group(text), UNMODIFIED
    if not group and not (context.is_stated or context.is_aligned or "--" in text):
        group, advice = _likely_group(text), f"{UNMODIFIED}. If all are residues, {IF_PROTEIN}"
    return group and f"{shorten(text)!r} is a modified peptide, with {group!r}; {advice}"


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
    if re.match(r"#+[A-Za-z]*#*\s*\Z", text):
        advice = "; if it pads a window, write - for it, and if it starts a comment, write '# '"
    return f"{shown} has no place in a sequence{advice}"


def spells_three_letter_codes(sequences: list[str]) -> bool:
    """Whether all are such codes end to end, and too varied to be a repeat such as ALAALA."""
    codes = [text[start : start + 3] for text in sequences for start in range(0, len(text), 3)]
    is_long = len(codes) > len(sequences)
    return is_long and THREE_LETTER_CODES.issuperset(codes) and len(set(codes)) >= 3


def is_summary(cell: str, words: set[str] = SUMMARIES) -> bool:
    """Whether it is a word such as Total."""
    return cell.strip(" :.").lower() in words


def shorten(text: str) -> str:
    return text if len(text) <= SHOWN else text[: SHOWN - 3] + "..."


def _has_three_letter_codes(text: str) -> bool:
    """Whether most letters are in codes that a capital or a separator sets apart."""
    start = text[:300]
    words = re.findall(r"[A-Z][a-z]{2}(?![a-z])|(?<![A-Za-z])[A-Za-z]{3}(?![A-Za-z])", start)
    codes = [word for word in words if word.upper() in THREE_LETTER_CODES]
    is_enough = len(codes) > 1 or any(map(str.istitle, codes))
    return is_enough and 5 * len(codes) > sum(map(str.isalpha, start))


def _known_group(text: str) -> str | None:
    """A part between hyphens that is no run of residues. Longer runs of hyphens are gaps."""
    parts = _between_hyphens(text)
    if re.search(r"[A-Z]\s*amide\Z", text):
        return "amide"
    for part in parts if "--" not in text else ():
        name = re.sub(r"[0-9]", "", part).upper()
        is_plain = len(name) < 4 and part.isupper() and part.isalpha()
        if name in GROUPS and not (is_plain and not set(name) & set("BOU")):
            return part
        if re.fullmatch("[dp][A-Z]", part):
            return part
    return None


def _likely_group(text: str) -> str | None:
    """Small letters that read as a group, though they could be D-residues or an insertion."""
    if len(text) > 150 or text.isupper() or "(" in text or "[" in text:
        return None
    for part in _between_hyphens(text):
        if re.fullmatch(r"[a-z]?[A-Z][a-z]{2,14}", part):
            return part
    words = re.findall("[A-Z][a-z]{2,}", text)
    groups = [
        word for word in words if word.upper() in GROUPS or word.upper() in THREE_LETTER_CODES
    ]
    rest = re.sub("|".join(groups), "", text) if groups else text
    groups += MARKS.findall(rest)
    return groups[0] if groups and MARKS.sub("", rest).isupper() else None


def _between_hyphens(text: str) -> list[str]:
    parts = re.split("[-\N{EN DASH}]", text)
    return [part.strip() for part in parts] if len(parts) > 1 else []


def _describe_whole(text: str, context: Context) -> str | None:
    if text in MISSING_VALUES and not (text == "nan" and context.has_small_tripeptides):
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
    if not context.is_stated and sum(map(str.isalpha, text[:200])) >= 20:
        return STATES_ONLY if looks_like_states(text.replace("\n", "")) else None
    return None


def _is_title(line: str, stands_out: bool) -> bool:
    """Whether it is a class, a name or a heading. A short one must stand out by its case."""
    words = re.findall("[A-Za-z]+", line) if len(line) <= 60 else []
    known = [word for word in words if word.lower() in WORDS]
    if any(len(word) >= 8 or (stands_out and not word.isupper()) for word in known):
        return True
    if not words or not stands_out or set(line.upper()) <= set("ACGTUN -"):
        return False
    can_be_said = len(line) > 3 and not re.search("(?i)[b-df-hj-np-tv-xz]{4}|[-*]", line)
    is_name = words[0].istitle() and len(words[0]) > 2
    return can_be_said and (is_name or (line.islower() and bool(re.search("[bjouz]", line))))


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
