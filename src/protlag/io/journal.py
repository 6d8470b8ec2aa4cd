"""The journal of a folder of profiles, which says what sequence each was made from.

Its first line holds the search's settings. Then each query has a line: file, checksum and outcome.
"""

import os
import sys
from collections.abc import Mapping
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

from .files import InputFile, Member, decode
from .names import JOURNAL, without_compression


class Query(NamedTuple):
    checksum: str
    had_hit: bool


def checksum_of(letters: bytes) -> str:
    return sha256(letters).hexdigest()[:16]


def journal_line(file: str, query: Query) -> str:
    """It starts a line, so that one which a killed run left unfinished spoils no other."""
    return f"\n{file} {query.checksum} {'hit' if query.had_hit else 'none'}"


def parse_journal(text: str) -> tuple[str, dict[str, Query]]:
    """The settings, and the last query for each file."""
    settings, *lines = text.split("\n")
    rows = (row for row in map(str.split, lines) if row[2:] in (["hit"], ["none"]))
    return settings, {file: Query(checksum, outcome == "hit") for file, checksum, outcome in rows}


class Journals:
    """Those that lie beside profiles, on disk or `in_archives`. Each is read once."""

    def __init__(self, in_archives: Mapping[str, Member]) -> None:
        self.in_archives = in_archives
        self.folders: dict[str, dict[str, Query]] = {}
        self.lock = Lock()

    def checksum_for(self, path: str) -> str | None:
        """Of the sequence that this file was made from, if protlag made it."""
        folder, file = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        with self.lock:
            if folder not in self.folders:
                self.folders[folder] = self._read(f"{folder}/{JOURNAL}" if folder else JOURNAL)
        query = self.folders[folder].get(without_compression(file))
        return query.checksum if query and query.had_hit else None

    def _read(self, path: str) -> dict[str, Query]:
        if path not in self.in_archives and not os.path.isfile(path):
            return {}
        with InputFile(self.in_archives.get(path, path)) as file:
            file.extend_head(sys.maxsize)
            return parse_journal(decode(file.head))[1]
