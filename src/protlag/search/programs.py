"""Run a search program, without a shell, and hand it files that hold nothing of the user's ids."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, ProtlagError
from ..io.options import ReadOptions
from ..io.source import Source
from ..report import Report
from ..workers import Workers

BLAST = ("ncbi-blast+", "blast")
# Each program's package in Debian, and in Bioconda and Homebrew
PACKAGES = {"mmseqs": ("mmseqs2", "mmseqs2"), "psiblast": BLAST, "makeblastdb": BLAST}
SHOWN_LINES = 3


class SearchError(ProtlagError):
    """A search program is missing, or failed."""


class Search(NamedTuple):
    database: str
    iterations: int
    evalue: float
    threads: int
    batch_size: int
    # Programs run here and get relative paths, since they split or expand what a path may hold.
    scratch: Path


def find_program(name: str) -> str:
    if path := shutil.which(name):
        return os.path.abspath(path)
    debian, other = PACKAGES[name]
    raise SearchError(
        f"{name} is not on PATH. Install it with 'apt install {debian}', "
        f"'conda install -c bioconda {other}' or 'brew install {other}'"
    )


def run_program(search: Search, name: str, *arguments: object) -> None:
    done = subprocess.run(
        [find_program(name), *map(str, arguments)],
        cwd=search.scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    if done.returncode:
        lines = list(filter(None, map(str.strip, done.stdout.splitlines())))
        said = " / ".join(lines[-SHOWN_LINES:]) or "it printed nothing"
        raise SearchError(f"{name} failed with status {done.returncode}: {said}")


def write_numbered(path: Path, sequences: Iterable[str]) -> None:
    with path.open("w", newline="\n") as file:
        file.writelines(f">{number}\n{letters}\n" for number, letters in enumerate(sequences))


def copy_database(search: Search) -> str:
    """Write a database of sequences as clean FASTA, which every program reads alike."""

    def sequences() -> Iterable[str]:
        source = Source(search.database, ReadOptions(), "sequences", Report())
        for batch in source.batches(Workers(1), Report()):
            require_protein(batch)
            yield from filter(None, map(str, batch))

    write_numbered(search.scratch / "database.fasta", sequences())
    return "database.fasta"


def link_database(search: Search) -> str:
    """A plain path to a database that the user has built."""
    folder, name = os.path.split(os.path.abspath(search.database))
    link = search.scratch / "linked"
    link.unlink(missing_ok=True)
    try:
        link.symlink_to(folder, target_is_directory=True)
    except OSError:  # Windows keeps links for administrators, and some file systems have none
        return os.path.join(folder, name)
    return f"linked/{name}"


def require_protein(batch: object) -> None:
    if getattr(batch, "kind", None) == "nucleotide":
        cause = "this looks like DNA or RNA, but profiles are made from proteins"
        raise InputError(cause, getattr(batch, "path", None))
