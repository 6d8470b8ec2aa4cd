"""Choose an output's format by its name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import ParameterError
from ..names import FASTA_SUFFIXES, format_suffix
from . import fasta, libsvm, npy, npz, parquet, text
from .paths import COLUMNS, IDS, RECIPE, compression_of
from .rows import Fields, Table
from .writer import Writer


class OutputFormat(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    writer: type[Writer[Any]]
    read: Callable[[Path, str, Fields | None], Table] | None  # path, dtype, what was kept
    side_files: tuple[str, ...] = (RECIPE,)
    is_text: bool = True
    is_sparse: bool = False  # it writes `SparseRows` as they are, and reads them back


NUMBERS = (IDS, COLUMNS, RECIPE)
FORMATS = {
    format.name: format
    for format in (
        OutputFormat("csv", (".csv",), text.CsvWriter, partial(text.read, ",")),
        OutputFormat("tsv", (".tsv", ".tab", ".txt"), text.TsvWriter, partial(text.read, "\t")),
        OutputFormat("npy", (".npy",), npy.NpyWriter, npy.read, NUMBERS, is_text=False),
        OutputFormat("npz", (".npz",), npz.NpzWriter, npz.read, NUMBERS, False, is_sparse=True),
        OutputFormat(
            "parquet", (".parquet", ".pq"), parquet.ParquetWriter, parquet.read, (), False
        ),
        OutputFormat(
            "libsvm", (".libsvm", ".svm"), libsvm.LibsvmWriter, libsvm.read, NUMBERS, is_sparse=True
        ),
    )
}
# Of the records themselves, so only a run that computes nothing takes it
FASTA = OutputFormat("fasta", (".fasta",), fasta.FastaWriter, None)


def is_fasta(path: str | None, name: str | None) -> bool:
    by_suffix = path is not None and format_suffix(Path(path).name) in FASTA_SUFFIXES
    return name == FASTA.name if name else by_suffix


def format_of(path: Path, name: str | None = None, default: str | None = None) -> OutputFormat:
    """The format called `name`, or else the one that the path's suffix stands for."""
    suffix = Path(path.stem if compression_of(path) else path).suffix.lower()
    name = name or next((f.name for f in FORMATS.values() if suffix in f.suffixes), default)
    if name is None:
        suffixes = ", ".join(format.suffixes[0] for format in FORMATS.values())
        raise ParameterError(f"{path}: the name does not tell the format; end it in {suffixes}")
    if name not in FORMATS:
        raise ParameterError(f"output_format must be one of {', '.join(FORMATS)}, not {name!r}")
    if compression_of(path) and not FORMATS[name].is_text:
        raise ParameterError(f"{path}: only text formats can be compressed")
    return FORMATS[name]
