"""Numbers as the shortest text that reads back as the same number."""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

TEXT_VALUES = 1 << 15  # turned into text at a time, so that it stays in cache
EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def number_lines(values: NDArray[Any], precision: int | None) -> list[bytes]:
    """Each row's numbers, with commas between them."""
    values = np.ascontiguousarray(values if precision is None else rounded(values, precision))
    dumps, option = orjson.dumps, orjson.OPT_SERIALIZE_NUMPY
    lines = [dumps(row, None, option)[1:-1] for row in values]
    finite = np.isfinite(values)
    for index in () if finite.all() else np.flatnonzero(~finite.all(axis=1)):
        # JSON has only `null` for all three.
        odd = values[index, ~finite[index]]
        if np.isnan(odd).all():
            lines[index] = lines[index].replace(b"null", b"NaN")
        else:
            words = tuple(b"Inf" if x > 0 else b"-Inf" if x < 0 else b"NaN" for x in odd)
            lines[index] = lines[index].replace(b"null", b"%b") % words
    return lines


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
