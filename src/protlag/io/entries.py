"""Turn what the user named into a list of things to read."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError, ParameterError
from .files import HEAD_SIZE, Entry, InputFile, Member, Replay
from .names import format_suffix, is_data
from .options import Inputs

STANDARD_INPUT = "stdin"
ARCHIVE_SUFFIXES = {"tar", "tgz", "tbz", "tbz2", "txz", "tzst", "zip"}


class Stream(io.RawIOBase):
    """Standard input or a pipe. It can be opened again while little of it has been read."""

    def __init__(self, raw: Any) -> None:
        from hashlib import sha256

        self.raw, self.digest, self.ended = raw, sha256(), False
        self.start: bytearray | None = bytearray()

    def open(self) -> Replay:
        if self.start is None:
            raise OSError("a pipe can be read only once")
        return Replay(bytes(self.start), self)

    def readinto(self, buffer: Any) -> int:
        count = 0 if self.ended else self.raw.readinto(buffer)
        self.ended = not count
        self.digest.update(buffer[:count])
        if self.start is not None:
            self.start += buffer[:count]
            if len(self.start) > 32 * HEAD_SIZE:
                self.start = None
        return count


class Listing:
    def __init__(self, inputs: Inputs) -> None:
        self.entries: list[Entry] = []
        self.paths: list[str] = []  # the files on disk
        self.named: set[str] = set()  # the entries that were not just found in a folder or archive
        self.stream: Stream | None = None
        items = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs
        try:
            names = [os.fsdecode(item) for item in items]
        except TypeError:
            raise ParameterError(
                f"expected a path or a list of paths, not {type(inputs).__name__}"
            ) from None
        if not names:
            raise ParameterError("the list of inputs is empty")
        for name in names:
            try:
                self._add(name, alone=len(names) == 1)
            except OSError as error:
                place = error.filename or name
                shown = place if len(place) < 300 else place[:60] + "..."
                raise InputError(error.strerror or str(error), shown) from None

    def _add(self, name: str, alone: bool) -> None:
        if name == "-":
            return self._add_stream(STANDARD_INPUT, sys.stdin.buffer)
        try:
            mode = os.stat(name).st_mode
        except FileNotFoundError:
            for match in _matches(name):
                self._add(match, alone=False)
            return None
        if stat.S_ISDIR(mode):
            found = list(_files_under(name, set()))
            self.paths += found
            return self._extend(found, name)
        if not stat.S_ISREG(mode):
            return self._add_stream(name, io.FileIO(name))
        self.paths.append(name)
        return self._add_file(name, name, alone or format_suffix(name) in ARCHIVE_SUFFIXES)

    def _add_stream(self, name: str, raw: Any) -> None:
        self.stream = Stream(raw)
        self._add_file(Member(name, self.stream.open), name, may_be_archive=True)

    def _add_file(self, entry: Entry, name: str, may_be_archive: bool) -> None:
        if may_be_archive:
            with InputFile(entry) as file:
                if is_archive(file.head):
                    from .archives import list_members

                    if (members := list_members(file)) is not None:
                        return self._extend(members, name)
        self.named.add(name)
        return self.entries.append(entry)

    def _extend(self, found: Iterable[Entry], container: str) -> None:
        count = len(self.entries)
        self.entries += found
        if len(self.entries) == count:
            raise InputError("holds no file to read", container)


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:263] in (b"ustar\0", b"ustar ")


def _matches(name: str) -> list[str]:
    from glob import glob

    home = os.path.expanduser(name)
    found = [home] if os.path.exists(home) else glob(home, recursive=True)
    if "**" in name:  # it also matches the folders that its files are in
        found = [path for path in found if not os.path.isdir(path)]
    spelt = set(home.split("/"))
    if found := [path for path in found if all(map(is_data, set(path.split("/")) - spelt))]:
        return sorted(found)
    if name.startswith(">"):
        raise InputError("expected the path of a file, not its text")
    raise InputError("no file matches" if "*" in name else "no such file or folder", name)


def _files_under(folder: str, visited: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    with os.scandir(folder) as found:
        children = sorted([(child.path, child.is_dir()) for child in found if is_data(child.name)])
    for path, is_folder in children:
        if is_folder:
            yield from _files_under(path, visited)
        else:
            yield path
