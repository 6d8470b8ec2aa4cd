"""List the files in a tar or zip archive."""

import io
import sys
import tarfile
import weakref
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock
from typing import IO, Any

from ..errors import InputError
from .files import BLOCK_SIZE, InputFile, Member

DOCUMENT = "this is a document, not a workbook or plain text; save it as FASTA or CSV"
# An OpenDocument file states its type near its start, uncompressed.
OPEN_DOCUMENT_SHEET = b"application/vnd.oasis.opendocument.spreadsheet"

# Not a dict, since an archive can hold one name twice
Openers = list[tuple[str, int | None, Callable[[], IO[bytes] | None]]]


def list_members(file: InputFile, is_on_disk: bool) -> list[Member] | None:
    """None for a workbook, which is a zip archive but is read as one file."""
    stream = _seekable(file, is_on_disk)
    try:
        archive, openers = (_open_zip if file.head.startswith(b"PK") else _open_tar)(stream)
    except (tarfile.TarError, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        stream.close()
        raise InputError(f"this archive is damaged or cut short: {error}", file.name) from None
    weakref.finalize(archive, stream.close)
    names = {name for name, *_ in openers}
    if "[Content_Types].xml" in names or "META-INF/manifest.xml" in names:
        if OPEN_DOCUMENT_SHEET in file.head or any(name.startswith("xl/") for name in names):
            return None
        raise InputError(DOCUMENT, file.name)
    return [
        Member(
            f"{file.name}/{PurePosixPath(name.lstrip('/'))}", partial(_open_member, opener), size
        )
        for name, size, opener in openers
    ]


def _seekable(file: InputFile, is_on_disk: bool) -> Any:
    if is_on_disk and not file.compressed:
        return io.BufferedReader(io.FileIO(file.name))
    # Going back in a compressed stream means starting again, which would take quadratic time.
    copy = SpooledTemporaryFile(16 * BLOCK_SIZE)  # noqa: SIM115
    try:
        for block in chain([file.head], iter(partial(file.read, BLOCK_SIZE), b"")):
            copy.write(block)
        copy.seek(0)
    except OSError as error:
        cause = (
            f"cannot be unpacked in {gettempdir()}: {error.strerror}; set TMPDIR to another folder"
        )
        raise InputError(cause, file.name) from None
    return copy


def _open_zip(stream: Any) -> tuple[object, Openers]:
    archive = zipfile.ZipFile(stream)
    files = [info for info in archive.infolist() if not info.filename.endswith("/")]
    return archive, [
        (f.filename.replace("\\", "/"), f.file_size, partial(archive.open, f)) for f in files
    ]


def _open_tar(stream: Any) -> tuple[object, Openers]:
    archive = tarfile.TarFile(fileobj=stream)
    files = [info for info in archive if not info.isdir()]
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile lets this pass
        raise tarfile.ReadError("it has no end mark")
    if any(block.strip(b"\0") for block in iter(partial(stream.read, BLOCK_SIZE), b"")):
        raise tarfile.ReadError("more follows its end mark, as if a header was lost or two joined")
    extract = partial(_extract, archive, Lock())
    return archive, [(f.name, f.size if f.isreg() else None, partial(extract, f)) for f in files]


class _Part(io.RawIOBase):
    """Some bytes of a stream, whose place is shared with all the other members of an archive."""

    def __init__(self, stream: Any, lock: Lock, start: int, stop: int) -> None:
        self.stream, self.lock, self.place, self.stop = stream, lock, start, stop

    def readinto(self, buffer: Any) -> int:
        with self.lock:
            self.stream.seek(self.place)
            count: int = self.stream.readinto(memoryview(buffer)[: self.stop - self.place])
        self.place += count
        return count


def _extract(archive: tarfile.TarFile, lock: Lock, info: tarfile.TarInfo) -> Any:
    if info.isreg() and not info.issparse():  # tarfile would copy its bytes twice more
        return _Part(archive.fileobj, lock, info.offset_data, info.offset_data + info.size)
    with lock:
        member = archive.extractfile(info)
    return member and _Part(member, lock, 0, sys.maxsize)


def _open_member(opener: Callable[[], Any]) -> Any:
    try:
        stream = opener()
    except (KeyError, RuntimeError, ValueError, zipfile.BadZipFile) as error:
        raise OSError(f"cannot be read from its archive: {error}") from None
    if stream is None:
        raise OSError("not a regular file")
    return stream
