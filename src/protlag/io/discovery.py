"""Turn what the user named into a list of things to read."""

import io
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from glob import glob
from hashlib import sha256
from typing import Any

from .._platform import is_absent, slashed
from ..batches import Batch
from ..errors import InputError, ParameterError
from ..report import Report, WarningKind
from .archives import list_members
from .files import HEAD_SIZE, Entry, InputFile, Member, Replay
from .names import JOURNAL, format_suffix, is_data, may_be_data, natural_order
from .options import Inputs
from .signatures import is_archive

STANDARD_INPUT = "stdin"
ARCHIVE_SUFFIXES = {"tar", "tgz", "tbz", "tbz2", "txz", "tzst", "zip"}
PASSED_OVER = WarningKind(
    "ignored", "left out, as hidden, backup or side files; to read one, name it as an input", "file"
)
REPEATED = WarningKind(
    "repeated", "stored more than once in an archive, and each copy was read", "file"
)


class Pipe(io.RawIOBase):
    """Standard input or a pipe. It can be opened again while little of it has been read."""

    def __init__(self, raw: Any) -> None:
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


class InputList:
    """The entries to read, in order, and the files on disk that they are in."""

    def __init__(self, inputs: Inputs, report: Report, may_lack_hits: bool = False) -> None:
        """`may_lack_hits` allows a folder in which `protlag profiles` made no profile at all."""
        self.report, self.may_lack_hits = report, may_lack_hits
        self.entries: list[Entry] = []
        self.paths: list[str] = []  # the files on disk
        self.places: list[int] = []  # of each entry among the paths, or -1 if it is no file
        self.named: set[str] = set()  # the entries that were not just found in a folder or archive
        self.journals: dict[str, Member] = {}  # those in archives, by name
        self.pipe: Pipe | None = None
        self.file_descriptors: list[int] = []  # of the pipes
        self._passed_over: dict[str, None] = {}
        items = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs
        if isinstance(inputs, Batch | Mapping):
            raise _not_paths(inputs)
        try:
            names = [os.fsdecode(item) for item in items]
        except TypeError:
            raise _not_paths(inputs) from None
        if not names:
            raise ParameterError("the list of inputs is empty")
        for name in names:
            try:
                self._add(name, alone=len(names) == 1)
            except OSError as error:
                place = error.filename or name
                shown = place if len(place) < 300 else place[:60] + "..."
                raise InputError(error.strerror or str(error), shown) from None
        unread = [path for path in self._passed_over if path not in self.named]
        report.add(PASSED_OVER, unread, len(unread))

    def _add(self, name: str, alone: bool) -> None:
        if name == "-":
            if sys.stdin is None or sys.stdin.closed:
                raise InputError("standard input is closed; give a file, or pipe one in", name)
            return self._add_pipe(STANDARD_INPUT, sys.stdin.buffer)
        drive, rest = os.path.splitdrive(slashed(name))
        if drive and not rest.startswith("/"):  # as in D:a.pssm, whose id is not D:a
            name = os.path.abspath(name)
        try:
            mode = os.stat(name).st_mode
        except OSError as error:
            if not is_absent(error):
                raise
            for match in self._matches(name):
                self._add(match, alone=False)
            return None
        if stat.S_ISDIR(mode):
            found = list(self._files_under(name, set()))
            self.places += range(len(self.paths), len(self.paths) + len(found))
            self.paths += found
            return self._extend(found, name)
        if not stat.S_ISREG(mode):
            return self._add_pipe(name, io.FileIO(name))
        self.paths.append(name)
        return self._add_file(name, name, alone or format_suffix(name) in ARCHIVE_SUFFIXES)

    def _add_pipe(self, name: str, raw: Any) -> None:
        self.pipe = Pipe(raw)
        with suppress(OSError):  # standard input was replaced by something that has none
            self.file_descriptors.append(raw.fileno())
        self._add_file(Member(name, self.pipe.open), name, may_be_archive=True)

    def _add_file(self, entry: Entry, name: str, may_be_archive: bool) -> None:
        if may_be_archive:
            with InputFile(entry) as file:
                if is_archive(file.head):
                    members = list_members(file, isinstance(entry, str))
                    if members is not None:
                        return self._extend(self._members(members, name), name)
        self.named.add(name)
        self.places.append(len(self.paths) - 1 if isinstance(entry, str) else -1)
        return self.entries.append(entry)

    def _extend(self, found: Iterable[Entry], container: str) -> None:
        count = len(self.entries)
        self.entries += found
        self.places += [-1] * (len(self.entries) - len(self.places))
        is_searched = self.may_lack_hits and os.path.isfile(os.path.join(container, JOURNAL))
        if len(self.entries) == count and not is_searched:
            raise InputError("holds no file to read" + self._other_than(), container)

    def _other_than(self) -> str:
        path = next(reversed(self._passed_over), None)
        return f", other than the likes of {path}, read only if named as an input" * bool(path)

    def _pass_over(self, path: str, exists: Callable[[str], bool] = os.path.exists) -> None:
        if may_be_data(path, exists):
            self._passed_over[path] = None

    def _is_wanted(
        self, path: str, spelt: Collection[str], exists: Callable[[str], bool] = os.path.exists
    ) -> bool:
        """Whether each name in the path is that of data, or one that the user spelt out."""
        for part in re.finditer(r"([^/]+)/?", slashed(path)):
            if part[1] not in spelt and not is_data(part[0]):
                self._pass_over(path[: part.end()], exists)
                return False
        return True

    def _members(self, members: list[Member], archive: str) -> list[Member]:
        counts = Counter(member.name for member in members)
        self.journals |= {m.name: m for m in members if m.name.endswith(f"/{JOURNAL}")}
        spelt = {*slashed(archive).split("/"), ".."}
        names = _sorted(list(counts))
        wanted = [name for name in names if self._is_wanted(name, spelt, counts.__contains__)]
        repeated = [name for name in wanted if counts[name] > 1]
        self.report.add(REPEATED, repeated, len(repeated))
        ranks = {name: rank for rank, name in enumerate(wanted)}
        return sorted((m for m in members if m.name in ranks), key=lambda m: ranks[m.name])

    def _matches(self, name: str) -> list[str]:
        pattern = os.path.expanduser(name)
        if os.path.exists(pattern):
            return [pattern]
        spelt, found = set(slashed(pattern).split("/")), []
        takes_any = not is_data(os.path.basename(pattern))  # as with *.source
        for path in _sorted(glob(pattern, recursive=True)):
            if os.path.isdir(path):
                # ** also matches the folders that its files are in
                if "**" not in name and self._is_wanted(os.path.join(path, ""), spelt):
                    found.append(path)
            elif self._is_wanted(os.path.dirname(path) + "/" if takes_any else path, spelt):
                _refuse_pipe(path)
                found.append(path)
        if found:
            return found
        if name.startswith(">"):
            raise InputError("expected the path of a file, not its text")
        cause = "no file matches" + self._other_than() if "*" in name else "no such file or folder"
        raise InputError(cause, name)

    def _files_under(self, folder: str, visited: set[str]) -> Iterator[str]:
        if (real := os.path.realpath(folder)) in visited:
            return
        visited.add(real)
        with os.scandir(folder) as found:
            children = list(found)
        names = [child.name for child in children]
        for index in natural_order(names):
            child, name = children[index], names[index]
            if child.is_file() and is_data(name):
                yield child.path
            elif not is_data(name + (slash := "/" * child.is_dir())):
                self._pass_over(child.path + os.sep * len(slash))
            elif slash:
                yield from self._files_under(child.path, visited)
            else:
                _refuse_pipe(child.path)
                yield child.path


def _sorted(paths: list[str]) -> list[str]:
    return [paths[index] for index in natural_order(paths)]


def _not_paths(inputs: object) -> ParameterError:
    cause = f"expected a path or a list of paths, not {type(inputs).__name__}"
    return ParameterError(f"{cause}; protlag.encode takes records in memory")


def _refuse_pipe(path: str) -> None:
    """Opening one that nothing writes to would wait for ever."""
    if os.path.exists(path) and not os.path.isfile(path):
        cause = "this is a pipe or a device; move it away, and to read it, name it as an input"
        raise InputError(cause, path)
