"""Write a folder of profiles, with the journal that lets a run resume."""

import json
import os
import re
from pathlib import Path
from typing import Self

from .._platform import lock_file, patiently
from ..errors import InputError, ParameterError
from ..io.journal import Query, checksum_of, journal_line, parse_journal
from ..io.names import JOURNAL, NO_HITS, id_of, stem_for

# It rises when the same settings come to give other profiles. The journals of 0.1.0 state none.
VERSION = 2


class ProfileFolder:
    def __init__(self, path: Path, settings: dict[str, str | float]) -> None:
        self.path, self.settings = path, json.dumps({"version": VERSION, **settings})
        self.done: dict[str, Query] = {}
        self.files: dict[str, str] = {}  # by the id that they spell
        self.taken: set[str] = set()  # their names in lower case

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        self.journal = (self.path / JOURNAL).open("a+", 1, "utf-8", "replace", newline="\n")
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
            lock_file(self.journal.fileno())
        except BlockingIOError:
            raise InputError("another run is writing to this folder", self.path) from None
        except OSError:  # some cluster file systems have no locks
            pass
        self.journal.seek(0)
        settings, self.done = parse_journal(self.journal.read())
        self.files = {id_of(file): file for file in self.done}
        self.taken = {file.lower() for file in self.done}
        if not self.done:
            self.journal.truncate(0)
            self.journal.write(self.settings)
        elif not settings.startswith(f'{{"version": {VERSION},'):
            raise ParameterError(
                f"another version of protlag made the profiles in {self.path}. They can be read, "
                "but this one's could differ from them: choose another folder"
            )
        elif settings != self.settings:
            then, now = json.loads(settings), json.loads(self.settings)
            other = (f"{k} {then.get(k)}, not {v}" for k, v in now.items() if then.get(k) != v)
            raise ParameterError(
                f"the profiles in {self.path} were made with {' and '.join(other)}; "
                "for other settings or another database, choose another folder"
            )

    def file_for(self, name: str) -> Path:
        """Some disks ignore case, so letters are escaped until no other file has the name."""
        file = f"{(stem := stem_for(name))}.pssm"
        if (spelt := id_of(file)) not in self.files:
            for letter in reversed(list(re.finditer(r"%..|([A-Za-z])", stem))):
                if file.lower() not in self.taken:
                    break
                if letter[1]:
                    file = f"{file[: letter.start()]}%{ord(letter[1]):02X}{file[letter.end() :]}"
            self.files[spelt] = file
            self.taken.add(file.lower())
        return self.path / self.files[spelt]

    def outcome(self, name: str, letters: str) -> bool | None:
        """Whether the query had a hit, or None if it is still to be searched."""
        file = self.file_for(name)
        if file.name not in self.done:
            if os.path.lexists(file):
                raise InputError("protlag did not make this file, and will not replace it", file)
            return None
        checksum, had_hit = self.done[file.name]
        is_there = file.is_file() and file.stat().st_size > 0
        is_same = checksum == checksum_of(letters.encode())
        return had_hit if is_same and (is_there or not had_hit) else None

    def store(self, name: str, letters: str, profile: bytes | None) -> None:
        """In this order, a run that is killed leaves no stale, partial or unrecorded file."""
        file = self.file_for(name)
        file.unlink(missing_ok=True)
        self.journal.write(
            journal_line(file.name, Query(checksum_of(letters.encode()), bool(profile)))
        )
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
        patiently(lambda: partial.replace(file))
