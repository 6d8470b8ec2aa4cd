"""Profiles from (L, 20) arrays, in whatever holds them."""

from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernels import Integers, narrow_scores
from ..limits import MAX_RECORD_LENGTH
from ..tables import PROFILE_COLUMNS
from .base import offsets_of
from .containers import open_container
from .profiles import Profiles
from .sequences import Sequences


@dataclass(eq=False, repr=False)
class LooseProfiles:
    """The user's own arrays, packed a slice at a time so that a run never copies them all."""

    matrices: list[NDArray[Any]]
    offsets: Integers
    names: list[str] | range

    @property
    def has_ids(self) -> bool:
        return not isinstance(self.names, range)

    def __len__(self) -> int:
        return len(self.matrices)

    def __getitem__(self, key: slice) -> Profiles:
        matrices = self.matrices[key]
        start = key.start or 0
        offsets = self.offsets[start : start + len(matrices) + 1] - self.offsets[start]
        scores: Any = np.empty((offsets[-1], 20), np.int8)
        if not narrow_scores(matrices, scores):
            joined = matrices[0] if len(matrices) == 1 else np.concatenate(matrices, dtype=float)
            scores = np.require(joined, np.float64, ["C", "A"])
        batch = Profiles(np.full(len(scores), ord("X"), np.uint8), offsets, self.names[key], scores)
        if scores.itemsize > 1 and not (finite := np.isfinite(scores)).all():
            row, column = np.argwhere(~finite)[0]
            index = int(np.searchsorted(offsets, row, "right")) - 1
            place = f"row {row - offsets[index] + 1}, column {PROFILE_COLUMNS[column]}"
            raise batch.error(index, f"{place} is {scores[row, column]}; scores must be finite")
        return batch


def as_profiles(data: Any) -> Profiles:
    """Check and pack one profile or many, so that several descriptors need not each do so.

    Parameters
    ----------
    data : array of shape (L, 20), or a collection of them
        Scores, with columns in the order ARNDCQEGHILKMFPSTWYV, or a data frame whose columns are
        named so. Several come as a list, a generator, an (n, L, 20) array or a mapping from ids.

    Returns
    -------
    Profiles
        A copy of the scores. Its letters are all X, since arrays hold no sequence.

    Examples
    --------
    >>> profiles = protlag.as_profiles({"a": np.ones((30, 20)), "b": np.zeros((45, 20))})
    >>> profiles.ids, profiles[1].shape
    (['a', 'b'], (45, 20))
    """
    loose, _ = collect_profiles(data)
    batch = loose[:]
    if isinstance(loose, LooseProfiles) and len(loose) == 1:  # packing may not have copied it
        batch.scores = batch.scores.copy()
    return batch


def collect_profiles(data: Any) -> tuple[Profiles | LooseProfiles, bool]:
    """The batch, and whether `data` was a single record."""
    if isinstance(data, Profiles):
        return data, False
    single = isinstance(data, str | bytes | PathLike | Sequences) or _is_matrix(data)
    items, ids = ((data,), None) if single else open_container(data, ("profile", "pssm"))
    names = ids or range(len(items))
    matrices = list(map(_matrix_of, items, names))
    return LooseProfiles(matrices, offsets_of(list(map(len, matrices))), names), single


def _is_matrix(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim < 3 and (data.dtype != object or data.shape[1:] == (20,))
    if isinstance(data, list | tuple):
        row = data[0] if data else None
        is_row = isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1
        return is_row and isinstance(next(iter(row), None), Real)  # type: ignore[arg-type]
    if hasattr(data, "columns"):
        return len(data.columns) >= 20
    return getattr(data, "ndim", 0) == 2


def _matrix_of(item: Any, name: object) -> NDArray[Any]:
    try:
        if type(item) is not np.ndarray or item.dtype.kind not in "iuf":
            item = _as_numbers(item)
        if item.ndim != 2 or item.shape[1] != 20:
            transposed = item.ndim == 2 and len(item) == 20
            raise ValueError(
                f"a profile has shape (L, 20), not {item.shape}" + "; transpose it" * transposed
            )
        if len(item) > MAX_RECORD_LENGTH:
            raise ValueError(f"longer than the limit of {MAX_RECORD_LENGTH:,} rows")
    except (TypeError, ValueError) as error:
        raise InputError(str(error), record=str(name)) from None
    return item


def _as_numbers(item: Any) -> NDArray[Any]:
    if isinstance(item, Sequences):
        raise TypeError("expected a profile, not sequences; `protlag profiles` makes them")
    if isinstance(item, str | bytes | PathLike):
        raise TypeError(
            f"expected a profile, not {type(item).__name__}; protlag.read_profiles reads files"
        )
    if hasattr(item, "columns") and list(item.columns) != list(range(20)):
        if not set(PROFILE_COLUMNS) <= set(item.columns):
            raise ValueError(f"a table of scores needs the columns {PROFILE_COLUMNS}")
        item = item[list(PROFILE_COLUMNS)]
    if np.iscomplexobj(item):
        raise TypeError("scores must be real numbers")
    return np.ma.filled(np.ma.asarray(item, dtype=np.float64), np.nan)
