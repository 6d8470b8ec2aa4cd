"""The folder of profiles, and the journal that lets a run resume."""

import fcntl
import hashlib
import json
import os
from pathlib import Path
from typing import Any, Self

from ..errors import InputError, ParameterError
from ..io.names import stem_for

JOURNAL = ".protlag-journal"
NO_HITS = "no_hits.txt"


class ProfileFolder:
    """The journal holds the settings, then a line for each query: file, checksum and outcome."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self.settings = path, settings
        self.done: dict[str, tuple[str, bool]] = {}

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        self.journal = (self.path / JOURNAL).open("a+", buffering=1, errors="replace")
        try:
            self._resume()
        except BaseException:
            self.journal.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.journal.close()

    def _resume(self) -> None:
        try:
            fcntl.flock(self.journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another run is writing to this folder", self.path) from None
        except OSError:  # some cluster file systems have no locks
            pass
        self.journal.seek(0)
        settings, *lines = self.journal.read().split("\n")
        for fields in map(str.split, lines):
            if fields[2:] in (["hit"], ["none"]):
                self.done[fields[0]] = fields[1], fields[2] == "hit"
        if not self.done:
            self.journal.truncate(0)
            self.journal.write(json.dumps(self.settings))
        elif settings != json.dumps(self.settings):
            raise ParameterError(
                f"the profiles in {self.path} were made with {settings}; "
                "for other settings or another database, choose another folder"
            )

    def file_for(self, name: str) -> Path:
        return self.path / f"{stem_for(name)}.pssm"

    def outcome(self, name: str, letters: str) -> bool | None:
        """Whether the query had a hit, or None if it is still to be searched."""
        file = self.file_for(name)
        if file.name not in self.done:
            if os.path.lexists(file):
                raise InputError("protlag did not make this file, and will not replace it", file)
            return None
        checksum, had_hit = self.done[file.name]
        is_there = file.is_file() and file.stat().st_size > 0
        return had_hit if checksum == _checksum(letters) and (is_there or not had_hit) else None

    def store(self, name: str, letters: str, profile: bytes | None) -> None:
        """In this order, a run that is killed leaves no stale, partial or unrecorded file."""
        file = self.file_for(name)
        file.unlink(missing_ok=True)
        self.journal.write(f"\n{file.name} {_checksum(letters)} {'hit' if profile else 'none'}")
        self.journal.flush()
        if profile:
            self._write(file, profile)

    def list_without_hits(self, names: list[str]) -> None:
        if names:
            self._write(self.path / NO_HITS, "".join(f"{name}\n" for name in names).encode())
        else:
            (self.path / NO_HITS).unlink(missing_ok=True)

    def _write(self, file: Path, content: bytes) -> None:
        partial = self.path / ".protlag-partial"
        partial.write_bytes(content)
        partial.replace(file)


def _checksum(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:16]
