"""What a file's name says: its id, and whether it is data at all."""

import os
import re

COMPRESSION_SUFFIXES = {"gz", "bgz", "bz2", "xz", "zst"}
PROFILE_SUFFIXES = {
    *("pssm", "ascii_pssm", "asn", "asnt", "chk", "ckp", "smp", "mat", "hhm", "hmm", "h3m"),
    *("a3m", "a2m", "afa", "aln", "sto", "stk", "sth", "stockholm"),
}
FASTA_SUFFIXES = {"fasta", "fa", "faa", "fas", "fsa", "seq"}
SUFFIXES = COMPRESSION_SUFFIXES | PROFILE_SUFFIXES | FASTA_SUFFIXES | {"txt", "tsv", "csv", "pdb"}
LONGEST_STEM = 200

# What desktops, editors and MMseqs2 leave beside the data
is_clutter = re.compile(
    r"\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini|Icon\r|(README|LICENSE|no_hits)(\.txt)?)\Z", re.I
).match
SIDE_FILES = ("~", ".lookup", ".index", ".dbtype", ".source", ".md", ".log", ":Zone.Identifier")


def is_data(name: str) -> bool:
    return not (is_clutter(name) or name.endswith(SIDE_FILES))


def has_profile_suffix(path: str) -> bool:
    return format_suffix(path) in PROFILE_SUFFIXES


def format_suffix(path: str) -> str:
    rest, _, suffix = path.lower().rpartition(".")
    return rest.rpartition(".")[2] if suffix in COMPRESSION_SUFFIXES else suffix


def id_of(path: str) -> str:
    """A file's name less its format and compression suffixes."""
    name = path.rpartition("/")[2]
    while (parts := name.rpartition("."))[0] and parts[2].lower() in SUFFIXES:
        name = parts[0]
    if "%" in name or not name.isascii():
        from urllib.parse import unquote_to_bytes

        name = unquote_to_bytes(os.fsencode(name)).decode(errors="backslashreplace")
    return name.removeprefix(">")


def stem_for(record_id: str) -> str:
    """A safe file name that `id_of` turns back into the id, unless that is very long."""
    from urllib.parse import quote

    stem = quote(record_id, safe="|")
    if id_of(stem) != record_id:
        stem = stem.replace(".", "%2E")
    if stem.startswith("-") or is_clutter(stem):
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    if len(stem) > LONGEST_STEM:
        from hashlib import sha256

        stem = f"{stem[: LONGEST_STEM - 17]}-{sha256(stem.encode()).hexdigest()[:16]}"
    return stem
