"""Numbers as the shortest text that reads back as the same number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...batches import Texts
from ...core.sparse import SparseRows
from ...kernels import _render

EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def render_lines(
    cells: list[Texts],
    values: NDArray[Any],
    separator: str,
    precision: int | None = None,
    as_pairs: bool = False,
) -> memoryview:
    """A line for each row: its cells, then its values, or LIBSVM's `index:value` for each."""
    values = np.ascontiguousarray(values if precision is None else rounded(values, precision))
    return _render.render_lines(cells, values, ord(separator), as_pairs).data


def render_entries(labels: Texts, rows: SparseRows, precision: int | None) -> memoryview:
    """LIBSVM's lines, from sparse rows."""
    data = rows.data if precision is None else rounded(rows.data, precision)
    return _render.render_entries(labels, rows.offsets, rows.columns, data, rows.width).data


def rounded(values: NDArray[Any], digits: int) -> NDArray[Any]:
    """The values to so many significant digits."""
    wide = values.astype(np.float64)
    with np.errstate(all="ignore"):
        places = np.nan_to_num(digits - 1 - np.floor(np.log10(np.abs(wide))), posinf=0, neginf=0)
        scale = EXACT_POWERS.take(places.astype(np.intp), mode="clip")
        scaled = wide * scale
        result = np.rint(scaled) / scale
        # Where the power of ten is not exact, or the product's own rounding may have crossed a half
        unsure = (places < 0) | (places >= len(EXACT_POWERS))
        unsure |= np.abs(scaled - np.floor(scaled) - 0.5) <= np.abs(scaled) * 2.0**-52
        result[unsure] = [float(f"{value:.{digits}g}") for value in wide[unsure].tolist()]
        return result.astype(values.dtype, copy=False)
