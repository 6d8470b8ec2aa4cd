"""Where a run's rows go: checked before the run, and written whole or not at all."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from ..._platform import locked_folder
from ...core.parameters import check_int
from ...errors import ParameterError
from ...workers import Workers
from ..checksums import FileSet
from ..recipe import OutputEntry
from .formats import OutputFormat, format_of
from .paths import RECIPE, beside
from .rows import Schema
from .staging import STANDARD_OUTPUT, Staging, is_stream
from .writer import Writer

Protected = Path | int | FileSet  # an input, as a path, a file descriptor or a set of files


class Destination:
    """A path, or standard output for None or "-"."""

    def __init__(
        self,
        path: str | PathLike[str] | None,
        format: OutputFormat | str | None,
        precision: int | None = None,
    ) -> None:
        if not isinstance(path, str | PathLike | None):
            raise ParameterError(f"the output must be a path, not {path!r}")
        self.path = STANDARD_OUTPUT if path is None else Path(os.path.expanduser(path))
        self.is_stream = is_stream(self.path)
        if not self.is_stream and self.path.is_dir():
            raise ParameterError(f"{self.path} is a folder: give the name of a file to write")
        if not isinstance(format, OutputFormat):
            format = format_of(self.path, format, "tsv" if self.is_stream else None)
        self.format = format
        self.precision = None if precision is None else check_int("precision", precision, 1, 17)
        if not self.format.is_text and self.is_stream:
            raise ParameterError(f"{self.format.name} output needs a file: give its name with -o")
        if not self.format.is_text and precision is not None:
            raise ParameterError("precision applies to text; for a smaller file use dtype float32")
        if not self.is_stream and not self.path.parent.is_dir():
            raise ParameterError(f"{self.path}: there is no folder {self.path.parent}")

    def protect(self, inputs: Iterable[Protected]) -> None:
        """Check the output and its side files, as the function of this name does."""
        if self.is_stream:
            return
        real = Path(os.path.realpath(self.path))
        suffixes = (*self.format.side_files, RECIPE)  # every format removes an older recipe
        with locked_folder(real.parent):  # another run may be replacing these files
            protect([self.path, *(beside(real, suffix) for suffix in suffixes)], inputs)

    def entry(self, rows: int) -> OutputEntry:
        return {"format": self.format.name, "precision": self.precision, "rows": rows}

    @contextmanager
    def open(self, schema: Schema, workers: Workers) -> Iterator[Writer[Any]]:
        """A writer, whose files take their names if the block ends well."""
        staging = Staging(self.path)
        try:
            with staging:
                yield self.format.writer(staging, schema, self.precision, workers)
        except OSError as error:
            if _is_about_output(error, staging):
                error.filename = (
                    "standard output" if self.path == STANDARD_OUTPUT else str(self.path)
                )
            raise


def protect(outputs: Iterable[Path], inputs: Iterable[Protected]) -> None:
    """Refuse to replace an input, or a read-only file."""
    existing = [path for path in outputs if path.exists()]
    for one in inputs if existing else ():
        for path in existing:
            if _is_among(path, one):
                raise ParameterError(f"{path} is also an input: give the output another name")
    for path in existing:
        if path.is_dir() or not os.access(path, os.W_OK):
            code = errno.EISDIR if path.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code), str(path))


def _is_among(path: Path, files: Path | int | FileSet) -> bool:
    if isinstance(files, FileSet):
        return files.holds(path)
    with suppress(FileNotFoundError):  # such as a file that only a Dask client has read
        return os.path.samestat(os.stat(files), path.stat())
    return False


def _is_about_output(error: OSError, staging: Staging) -> bool:
    if error.filename is None:
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return error.filename in map(str, staging.staged.values())
