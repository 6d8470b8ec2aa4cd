"""Read profiles' rows from text. This uses vectors, so each compiled backend has its own build."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Floats, Integers
from .backends import default_backend, load_backend


def scan_rows(
    text: bytes, start: int, first_position: int, has_percentages: bool, backend: str | None = None
) -> tuple[bytes, bytes, bytes | None, int, int]:
    """Letters, scores, percentages, the number of fields after them, and where the rows end.

    Scores are int8 if all fit, else float64. The rows end at a line that is not the next row or
    has other fields than the first.
    """
    return _parser(backend).scan_rows(text, start, first_position, has_percentages)


def scan_plain_profiles(
    text: Bytes, offsets: Integers, backend: str | None = None
) -> tuple[Bytes, Integers, NDArray[np.int8], NDArray[np.int8], Floats]:
    """Letters, their offsets, scores, percentages and gapped lambdas, of texts end to end.

    A text that is not just one sound profile, as PSI-BLAST or MMseqs2 writes it, gets no row and
    lambda 0. One of MMseqs2's gets lambda NaN, and -1 for its percentages.
    """
    return _parser(backend).scan_plain_profiles(text, offsets)


def _parser(backend: str | None) -> Any:
    name = backend or default_backend()
    return load_backend("portable" if name == "numpy" else name)
