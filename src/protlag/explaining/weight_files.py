"""A linear model's weights, from a file."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..io.delimited import as_number, is_number, read_delimited
from ..kernels import Floats

INTERCEPTS = ("intercept", "(Intercept)")  # the second is R's


def read_weights(path: Path, columns: list[str]) -> tuple[Floats, float]:
    """A weight for each column, and the intercept."""
    if path.suffix.lower() == ".npy":
        try:
            weights = np.load(path).astype(float)
        except (ValueError, EOFError):
            raise InputError("this is not a .npy file of numbers", path) from None
    else:
        names, numbers = _read_table(path, columns)
        if names:
            return _by_name(dict(zip(names, numbers, strict=True)), columns, path)
        weights = np.array(numbers)
    if weights.squeeze().ndim > 1 or weights.size != len(columns):
        cause = f"expected one weight for each of {len(columns):,} columns"
        raise InputError(f"{cause}, but found an array of shape {weights.shape}", path)
    return weights.ravel(), 0.0


def _read_table(path: Path, columns: list[str]) -> tuple[list[str], list[float]]:
    """Rows of a weight, or of a name and a weight, perhaps under a heading."""
    rows, unseen = list(read_delimited(path)), {*columns, *INTERCEPTS}
    first = rows[0][1] if rows else [""]
    has_heading = first[0] not in unseen if len(first) > 1 else not is_number(first[0])
    names, numbers = [], []
    for line, cells in rows[has_heading:]:
        number = as_number(cells[-1])
        if number is None or len(cells) != len(rows[-1][1]) or len(cells) > 2:
            cause = "every row must hold a weight, or else a column's name and its weight"
            raise InputError(cause, path, line)
        if len(cells) == 2:
            if cells[0] not in unseen:
                cause = "is repeated" if cells[0] in names else f"is no column, as {columns[0]} is"
                raise InputError(f"{cells[0]!r} {cause}", path, line)
            unseen.remove(cells[0])
            names.append(cells[0])
        numbers.append(number)
    return names, numbers


def _by_name(weights: dict[str, float], columns: list[str], path: Path) -> tuple[Floats, float]:
    if lacking := [name for name in columns if name not in weights]:
        cause = f"{len(lacking):,} of {len(columns):,} columns have no weight, such as {lacking[0]}"
        raise InputError(f"{cause}; give 0 to those that the model does not use", path)
    intercept = sum(weights.get(name, 0.0) for name in INTERCEPTS)
    return np.array([weights[name] for name in columns]), intercept
