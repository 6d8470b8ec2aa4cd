"""Where a run's rows go: checked before the run, and written whole or not at all."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from ...descriptors.parameters import whole
from ...errors import ParameterError
from .formats import RECIPE, beside, format_of
from .rows import Layout
from .staging import STANDARD_OUTPUT, Staging, is_stream
from .writer import Writer


class Destination:
    """A path, or standard output for None or "-"."""

    def __init__(
        self, path: str | PathLike[str] | None, format: str | None, precision: int | None
    ) -> None:
        if not isinstance(path, str | PathLike | None):
            raise ParameterError(f"the output must be a path, not {path!r}")
        self.path = STANDARD_OUTPUT if path is None else Path(os.path.expanduser(path))
        self.is_stream = is_stream(self.path)
        if not self.is_stream and self.path.is_dir():
            raise ParameterError(f"{self.path} is a folder: give the name of a file to write")
        self.format = format_of(self.path, format, "tsv" if self.is_stream else None)
        self.precision = None if precision is None else whole(1, 17)("precision", precision)
        if not self.format.is_text and self.is_stream:
            raise ParameterError(f"{self.format.name} output needs a file: give its name with -o")
        if not self.format.is_text and precision is not None:
            raise ParameterError("precision applies to text; for a smaller file use dtype float32")
        if not self.is_stream and not self.path.parent.is_dir():
            raise ParameterError(f"{self.path}: there is no folder {self.path.parent}")

    def protect(self, inputs: Iterable[Path | int]) -> None:
        """Check the output and its side files, as the function of this name does."""
        if self.is_stream:
            return
        real = Path(os.path.realpath(self.path))
        suffixes = (*self.format.side_files, RECIPE)  # every format removes an older recipe
        protect([self.path, *(beside(real, suffix) for suffix in suffixes)], inputs)

    @contextmanager
    def open(self, layout: Layout) -> Iterator[Writer]:
        """A writer, whose files take their names if the block ends well."""
        staging = Staging(self.path)
        try:
            with staging:
                yield self.format.writer(staging, self.format, layout, self.precision)
        except OSError as error:
            if _is_about_output(error, staging):
                error.filename = (
                    "standard output" if self.path == STANDARD_OUTPUT else str(self.path)
                )
            raise


def protect(outputs: Iterable[Path], inputs: Iterable[Path | int]) -> None:
    """Refuse to replace an input (a path or a file descriptor), or a read-only file."""
    existing = {path: path.stat() for path in outputs if path.exists()}
    for status in _statuses(inputs) if existing else ():
        for path in existing:
            if os.path.samestat(status, existing[path]):
                raise ParameterError(f"{path} is also an input: give the output another name")
    for path in existing:
        if path.is_dir() or not os.access(path, os.W_OK):
            code = errno.EISDIR if path.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code), str(path))


def _statuses(files: Iterable[Path | int]) -> Iterator[os.stat_result]:
    for file in files:
        with suppress(FileNotFoundError):  # such as a file that only a Dask client has read
            yield os.stat(file)


def _is_about_output(error: OSError, staging: Staging) -> bool:
    if error.filename is None:
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return error.filename in map(str, staging.staged.values())
