"""Choose an output's format by its name."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import ParameterError
from .rows import Layout, Rows

if TYPE_CHECKING:
    from .writer import Writer

IDS, COLUMNS, RECIPE = ".ids.tsv", ".columns.tsv", ".recipe.json"  # added to the output's name
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


class Format(NamedTuple):
    name: str
    module: str  # has the class `Writer` and the function `read`
    suffixes: tuple[str, ...]
    side_files: tuple[str, ...]
    is_text: bool

    @property
    def writer(self) -> type["Writer"]:
        return import_module(self.module, __package__).Writer

    def read(self, path: Path, dtype: str) -> tuple[Layout, Iterator[Rows]]:
        module: Any = import_module(self.module, __package__)
        return module.read(path, self, dtype)


FORMATS = {
    format.name: format
    for format in (
        Format("csv", ".text", (".csv",), (RECIPE,), True),
        Format("tsv", ".text", (".tsv", ".tab", ".txt"), (RECIPE,), True),
        Format("npy", ".npy", (".npy",), (IDS, COLUMNS, RECIPE), False),
        Format("parquet", ".parquet", (".parquet", ".pq"), (), False),
        Format("libsvm", ".libsvm", (".libsvm", ".svm"), (IDS, COLUMNS, RECIPE), True),
    )
}


def compression_of(path: Path) -> str | None:
    return COMPRESSIONS.get(path.suffix.lower())


def format_of(path: Path, name: str | None = None, default: str | None = None) -> Format:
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


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
