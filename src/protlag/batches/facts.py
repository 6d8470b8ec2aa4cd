"""What is known of each record of a batch, besides its letters and its id."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels import Floats, Integers

Flags = NDArray[np.bool_]
Objects = NDArray[np.object_]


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

    def known(self) -> dict[str, NDArray[Any]]:
        return {name: values for name, values in vars(self).items() if values is not None}

    def select(self, records: slice | NDArray[Any]) -> "Facts":
        known = self.known()
        return Facts(**{name: values[records] for name, values in known.items()}) if known else self

    @staticmethod
    def concatenate(parts: Sequence["Facts"], sizes: Sequence[int]) -> "Facts":
        """Records that lack a fact which others have get None, NaN, 0 or False."""
        known = [part.known() for part in parts]
        joined = {}
        for name, like in {name: values for own in known for name, values in own.items()}.items():
            blank = None if name == "label" else {"O": None, "f": np.nan}.get(like.dtype.kind, 0)
            dtype = object if blank is None else like.dtype
            pairs = zip(known, sizes, strict=True)
            joined[name] = np.concatenate(
                [own[name] if name in own else np.full(size, blank, dtype) for own, size in pairs]
            )
        return Facts(**joined)


NO_FACTS = Facts()
