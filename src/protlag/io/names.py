"""What a file's name says: its id, its place in order, and whether it is data at all."""

import os
import re
from collections.abc import Callable
from hashlib import sha256
from urllib.parse import quote, unquote_to_bytes

from .._platform import KEPT_IN_FILE_NAMES, is_device_name, slashed
from ..kernels import _texts

COMPRESSION_SUFFIXES = {"gz", "bgz", "bz2", "xz", "zst"}
PROFILE_SUFFIXES = {
    *("pssm", "ascii_pssm", "asn", "asnt", "chk", "ckp", "smp", "mat", "hhm", "hmm", "h3m"),
    *("a3m", "a2m", "afa", "aln", "sto", "stk", "sth", "stockholm"),
}
FASTA_SUFFIXES = {"fasta", "fa", "faa", "fas", "fsa", "seq"}
SUFFIXES = COMPRESSION_SUFFIXES | PROFILE_SUFFIXES | FASTA_SUFFIXES | {"txt", "tsv", "csv", "pdb"}
LONGEST_STEM = 200

JOURNAL = ".protlag-journal"
NO_HITS = "no_hits.txt"

# In these patterns a folder's name ends with a slash, so that a rule for files does not take it.
# What desktops, editors and tools leave beside the data, and is never data itself
CLUTTER = re.compile(
    r"\._|~\$|\.protlag-|\.git|\.ipynb_checkpoints/|__MACOSX/|(\.DS_Store|Thumbs\.db|desktop\.ini"
    r"|Icon\r|(README|LICENSE)(\.txt|\.md)?)\Z",
    re.IGNORECASE,
)
CLUTTER_SUFFIXES = (".dbtype", ":Zone.Identifier")
# What is seldom data
SIDE_SUFFIXES = ("~", ".lookup", ".index", ".source", ".md", ".log")
# MMseqs2's side files, and the suffixes of the files that they may belong to
OWNERS = {
    ".source": (".dbtype",),
    ".index": (".dbtype", ""),
    ".lookup": (".dbtype", "", ".tsv", ".tsv.gz", ".pssm"),
}


def is_data(name: str) -> bool:
    """Whether to read what was only found in a folder, a glob or an archive."""
    if name.endswith(".pssm") and name[0] not in ".~":  # as in the largest folders
        return True
    is_aside = name.startswith(".") or name.endswith(SIDE_SUFFIXES) or name == NO_HITS
    return not (is_aside or _is_clutter(name))


def may_be_data(path: str, exists: Callable[[str], bool]) -> bool:
    """Whether a path that is not read could hold records all the same, given what lies by it."""
    name = slashed(path)[slashed(path).rfind("/", 0, -1) + 1 :]
    stem, suffix = os.path.splitext(path)
    owners = [stem + other for other in OWNERS.get(suffix, ())]
    if name == NO_HITS:
        owners = [path.removesuffix(name) + JOURNAL]
    return not (_is_clutter(name) or any(map(exists, owners)))


def _is_clutter(name: str) -> bool:
    return bool(CLUTTER.match(name)) or name.endswith(CLUTTER_SUFFIXES)


def natural_order(paths: list[str]) -> list[int]:
    """The order of paths, folder by folder, with numbers as numbers: p1, p2, p10."""
    keys = _texts.natural_keys(list(map(slashed, paths)))
    return sorted(range(len(paths)), key=keys.__getitem__)


def has_profile_suffix(path: str) -> bool:
    return format_suffix(path) in PROFILE_SUFFIXES


def format_suffix(path: str) -> str:
    return without_compression(path).rpartition(".")[2].lower()


def without_compression(path: str) -> str:
    rest, _, suffix = path.rpartition(".")
    return rest if suffix.lower() in COMPRESSION_SUFFIXES else path


def id_of(path: str) -> str:
    """A file's name less its format and compression suffixes."""
    name = slashed(path).rpartition("/")[2]
    while (parts := name.rpartition("."))[0] and parts[2].lower() in SUFFIXES:
        name = parts[0]
    if "%" in name or not name.isascii():
        name = unquote_to_bytes(os.fsencode(name)).decode(errors="backslashreplace")
    return name.removeprefix(">")


def stem_for(record_id: str) -> str:
    """A safe file name that `id_of` turns back into the id, unless that is very long."""
    stem = quote(record_id, safe=KEPT_IN_FILE_NAMES)
    if id_of(stem) != record_id:
        stem = stem.replace(".", "%2E")
    if stem.startswith(("-", ".")) or CLUTTER.match(stem) or is_device_name(stem):
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    if len(stem) > LONGEST_STEM:
        stem = f"{stem[: LONGEST_STEM - 17]}-{sha256(stem.encode()).hexdigest()[:16]}"
    return stem
