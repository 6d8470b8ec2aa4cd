"""Write the tools' files, with numbers spelt as Python spells them."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..errors import ParameterError
from ..io.options import Location
from ..io.output.cells import to_cells
from ..io.output.numbers import render_lines
from ..io.output.staging import Staging
from ..kernels import Floats

PLAIN_CELL = re.compile(r"\w[\w .|:/()+=@-]*")


@contextmanager
def whole_file(path: Location, inputs: Iterable[Location] = ()) -> Iterator[BinaryIO]:
    """A file that appears only if the block ends well, and never in place of an input."""
    if os.path.isfile(path) and any(
        os.path.exists(p) and os.path.samefile(p, path) for p in inputs
    ):
        raise ParameterError(f"{path} is an input, so it cannot be the output")
    with Staging(Path(path)) as staging:
        try:
            file = staging.open()
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        yield file


def number_lines(values: Floats, separator: str = ",") -> Iterator[bytes]:
    """Each row as `separator.join(map(repr, row))`."""
    # Python has the same digits, but writes exponents and NaN in its own way.
    sizes = np.abs(values)
    odd = ~((sizes >= 1e-4) & (sizes < 1e16)) & (values != 0)
    lines = bytes(render_lines([], np.where(odd, np.nan, values), separator)).splitlines()
    for index, line in enumerate(lines):
        if b"N" in line:
            line = line.replace(b"NaN", b"%r") % tuple(values[index, odd[index]].tolist())
        yield line


def are_plain(ids: list[str]) -> bool:
    """Whether every writer puts these texts into cells as they are."""
    return all(map(PLAIN_CELL.fullmatch, ids))


def write_rows(file: BinaryIO, ids: list[str], values: Floats, separator: str = ",") -> None:
    template = b"%b" + separator.encode() + b"%b\n"
    rows = zip(
        map(str.encode, to_cells(ids, separator)), number_lines(values, separator), strict=True
    )
    file.write(b"".join(map(template.__mod__, rows)))
