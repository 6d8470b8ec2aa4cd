"""A profile of about 400 residues in each format other than PSI-BLAST's text."""

import gzip
import re
from pathlib import Path

from workloads import random_proteins

SAMPLES = Path(__file__).parents[1] / "tests" / "io" / "samples"
REPEATS, DEPTH = 6, 500  # repeating the 67-residue sample gives a typical length


def lengthened(name, row, first_position, length=67):
    """A sample with its rows repeated. `row` matches what precedes a position, it, and the rest."""
    text = (SAMPLES / name).read_text()
    rows = list(re.finditer(row, text, re.M))[:length]
    body = (f"{r[1]}{i}{r[3]}" for i, r in enumerate(rows * REPEATS, first_position))
    head = text[: rows[0].start()].replace(f"LENG  {length}", f"LENG  {length * REPEATS}")
    return head + "".join(body)


def make_mmseqs():
    return lengthened("three.tsv", r"^()(\d+)(\t.*\n)", 0)


def make_hhm():
    return lengthened("A.hhm", r"^([A-Z] )(\d+)( .*\n.*\n\n)", 1) + "//\n"


def make_hmmer():
    return lengthened("A.hmm", r"^( +)(\d+)( .*\n.*\n.*\n)", 1) + "//\n"


def make_checkpoint():
    text, repeats = gzip.decompress((SAMPLES / "fragment.asn.gz").read_bytes()).decode(), 15
    lists = r"(?s)((?:PerPos|freqRatios|scores) \{)(.*?)(\n      \})"
    text = re.sub(lists, lambda found: found[1] + ",".join([found[2]] * repeats) + found[3], text)
    text = re.sub(r"'([^']*)'H", lambda found: f"'{found[1] * repeats}'H", text)
    return text.replace("numColumns 26", f"numColumns {26 * repeats}")


def make_a3m():
    rows = enumerate(random_proteins([400] * DEPTH))
    return "".join(f">s{i}\n{s[:99]}{'ak' * (i % 3)}{s[99:]}\n" for i, s in rows)


def make_stockholm():
    rows = "".join(f"s{i} {s}\n" for i, s in enumerate(random_proteins([400] * DEPTH)))
    return f"# STOCKHOLM 1.0\n{rows}//\n"


PROFILE_TEXTS = {
    "mmseqs": make_mmseqs,
    "hhm": make_hhm,
    "hmm": make_hmmer,
    "checkpoint": make_checkpoint,
    "a3m": make_a3m,
    "stockholm": make_stockholm,
}
