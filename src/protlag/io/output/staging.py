"""Write an output and its side files so that they appear whole or not at all."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self, cast

from ..._platform import check_replaceable, locked_folder, patiently
from .paths import RECIPE, beside, compression_of

STANDARD_OUTPUT = Path("-")


def is_stream(path: Path) -> bool:
    """Standard output, a pipe or a device, which cannot be replaced and has nothing beside it."""
    return (
        path == STANDARD_OUTPUT
        or str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
        or (path.exists() and not path.is_file() and not path.is_dir())
    )


class Staging:
    """Files under hidden names, which take their own if the `with` block ends well.

    Each is known by what it adds to the name.
    """

    def __init__(self, path: Path) -> None:
        self.is_stream = is_stream(path)
        self.compression = compression_of(path)
        self.path = path if self.is_stream else Path(os.path.realpath(path))
        self.staged: dict[str, Path] = {}
        self.files: list[BinaryIO] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is not None:
            return self._discard()
        try:
            self._commit()
        except BaseException:
            self._discard()
            raise

    def open(self, suffix: str = "", compresses: bool = True) -> BinaryIO:
        target: Path | int = self.path
        if self.path == STANDARD_OUTPUT:
            sys.stdout.flush()
            if id(sys.stdout) != id(sys.__stdout__):  # as in a notebook, where it takes only text
                return cast(BinaryIO, _TextOutput())
            target = os.dup(sys.stdout.fileno())  # its own buffer may be off, and write in part
        elif not self.is_stream:
            name = f".{self.path.name[:50]}.{os.urandom(4).hex()}.partial"
            target = self.staged[suffix] = self.path.with_name(name)
        mode = "wb" if isinstance(target, int) else "ab" if self.is_stream else "xb"
        file = cast(BinaryIO, open(target, mode))  # noqa: SIM115
        self.files.append(file)
        if self.compression and compresses and not suffix:
            from xopen import xopen  # slow to import

            file = xopen(file, "wb", format=self.compression, threads=0)
            self.files.append(file)
        return file

    def close(self) -> None:
        while self.files:
            self.files.pop().close()

    def _commit(self) -> None:
        """The old recipe goes first and the new one comes last, so it vouches for a whole set."""
        self.close()
        moves = [(staged, beside(self.path, suffix)) for suffix, staged in self.staged.items()]
        for staged, final in moves:
            with suppress(OSError):  # a new file, or a file system without permissions
                staged.chmod(final.stat().st_mode & 0o777)
        if not moves:
            return
        with locked_folder(self.path.parent):  # so that two runs cannot mix their files
            for _, final in moves:
                check_replaceable(final)
            patiently(partial(beside(self.path, RECIPE).unlink, missing_ok=True))
            try:
                for staged, final in moves:
                    patiently(partial(staged.replace, final))
            except KeyboardInterrupt:  # too late to go back
                for staged, final in moves:
                    with suppress(FileNotFoundError):
                        patiently(partial(staged.replace, final))
                raise

    def _discard(self) -> None:
        try:
            while self.files and not self.is_stream:  # closing a full pipe would wait
                with suppress(OSError, ValueError):
                    self.files.pop().close()
        finally:
            for staged in self.staged.values():
                with suppress(OSError):
                    staged.unlink()


class _TextOutput:
    def write(self, data: bytes | memoryview) -> None:
        sys.stdout.write(str(data, "utf-8"))
