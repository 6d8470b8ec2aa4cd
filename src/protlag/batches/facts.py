"""What is known of each record of a batch, besides its letters and its id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError
from ..kernels import Floats, Integers

Flags = NDArray[np.bool_]
Objects = NDArray[np.object_]
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Facts:
    """Each is an array with one value for each record, or None if no record has that fact."""

    label: NDArray[Any] | None = None
    had_stop: Flags | None = None  # its text ended in *
    # Profiles
    source: Objects | None = None  # the program or format
    gapped_lambda: Floats | None = None  # PSI-BLAST's, which follows the search matrix
    has_sequence: Flags | None = None  # its letters are the protein's, and not a consensus
    filled: Flags | None = None  # from BLOSUM62, for want of a profile
    # Windows and mutants. Positions count from 1.
    parent: Objects | None = None
    start: Integers | None = None
    end: Integers | None = None
    site: Integers | None = None
    size: Integers | None = None
    padding: Integers | None = None  # the masked positions that were added at both ends
    padding_before: Integers | None = None
    kept: Columns | None = None  # further columns of the user's table, as text

    def known(self) -> Columns:
        return {k: values for k, values in vars(self).items() if values is not None and k != "kept"}

    def select(self, records: slice | NDArray[Any]) -> "Facts":
        known = {name: values[records] for name, values in self.known().items()}
        kept = self.kept and {name: values[records] for name, values in self.kept.items()}
        return Facts(**known, kept=kept) if known or kept else self

    @staticmethod
    def concatenate(parts: Sequence["Facts"], sizes: Sequence[int]) -> "Facts":
        """Records that lack a fact which others have get None, NaN, 0 or False."""
        kept = _joined([part.kept or {} for part in parts], sizes)
        return Facts(**_joined([part.known() for part in parts], sizes), kept=kept or None)


def _joined(parts: list[Columns], sizes: Sequence[int]) -> Columns:
    joined = {}
    for name, like in {name: values for own in parts for name, values in own.items()}.items():
        blank = None if name == "label" else {"O": None, "f": np.nan}.get(like.dtype.kind, 0)
        dtype = object if blank is None else like.dtype
        pairs = zip(parts, sizes, strict=True)
        joined[name] = np.concatenate(
            [own[name] if name in own else np.full(size, blank, dtype) for own, size in pairs]
        )
    return joined


NO_FACTS = Facts()


def names_to_keep(given: str | Iterable[object] | None) -> tuple[str, ...]:
    """From a list of columns, or from text with commas between them."""
    parts = given.split(",") if isinstance(given, str) else given or ()
    if not isinstance(parts, Iterable):
        raise ParameterError(f"keep must be a list of names, not {given!r}")
    names = tuple(dict.fromkeys(str(part).strip() for part in parts))
    for name in {"", "id", "label", "filled"}.intersection(names):
        advice = "ids are always kept, and label= (--label) carries the labels"
        raise ParameterError(f"a kept column cannot be called {name!r}: {advice}")
    return names


class ReadOnlyFields(dict[str, NDArray[Any]]):
    """A real dict, since pandas takes any other mapping for a list of its keys."""

    def __setitem__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a batch's fields cannot be changed; dict(batch.fields) gives a copy")

    __delitem__ = __ior__ = update = setdefault = pop = __setitem__

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return dict, (dict(self),)
