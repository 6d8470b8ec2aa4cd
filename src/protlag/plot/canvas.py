"""What all the pictures share."""

import math
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..core.parameters import check_int
from ..errors import ParameterError
from ..kernels import Floats
from ..report import counted

ABOVE, BELOW = "#b2182b", "#2166ac"  # the ends of the colour map
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # for users' text
MOST_LETTERS = 100  # positions, past which the sequence is not spelt out
MOST_CELLS = 1000  # positions, past which a heat map shows means


class Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := BytesIO(), format="png")
        return buffer.getvalue()


def start_figure(figure: Figure | None, width: float, height: float, title: str | None) -> Figure:
    if figure is None:
        figure = Picture((width, height), layout="constrained")
    elif isinstance(figure, Figure) and figure.get_layout_engine() is None:
        figure.set_layout_engine("constrained")
    if title:
        figure.suptitle(printable(title, 200), **PLAIN)
    return figure


def printable(text: object, most: int = 60) -> str:
    shown = "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))
    return shown if len(shown) <= most else shown[: most - 3] + "..."


def diverging(values: Floats) -> dict[str, Any]:
    """Arguments of imshow: white at zero, the same reach on both sides, and grey for NaN."""
    reach = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    colours = colormaps["RdBu_r"].with_extremes(bad="0.6")
    return {"cmap": colours, "norm": Normalize(-reach, reach)}


def one_for_each(values: ArrayLike, count: int, noun: str) -> Floats:
    numbers = np.atleast_1d(np.squeeze(np.asarray(values, float)))
    if numbers.shape != (count,):
        raise ParameterError(
            f"expected one number for each of {counted(count, noun)}, not shape {numbers.shape}"
        )
    return numbers


def checked_span(start: int, end: int | None, length: int) -> tuple[int, int]:
    start = check_int("start", start, 1, length)
    return start, check_int("end", length if end is None else end, start, length)


def position_figure(
    figure: Figure | None, positions: int, height: float, title: str | None
) -> tuple[Figure, Axes]:
    figure = start_figure(figure, min(max(2 + 0.12 * positions, 5), 13), height, title)
    return figure, figure.add_subplot()


def along_sequence(axes: Axes, start: int, letters: str | None) -> None:
    """Number the positions below, and spell them out above if they fit."""
    axes.set_xlabel("position")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    if letters and len(letters) <= MOST_LETTERS:
        top = axes.secondary_xaxis("top")
        top.set_xticks(range(start, start + len(letters)), letters, fontsize=8)
        top.tick_params(length=0)


def position_map(axes: Axes, values: Floats, start: int, rows: str, label: str) -> None:
    """A heat map of 20 values for each position."""
    extent = (start - 0.5, start + len(values) - 0.5, 19.5, -0.5)
    # Past about a position for each pixel, neighbours are averaged and none is left out.
    if (share := math.ceil(len(values) / MOST_CELLS)) > 1:
        firsts = np.linspace(0, len(values), len(values) // share + 1).round().astype(int)[:-1]
        counts = np.add.reduceat(~np.isnan(values), firsts, dtype=int)
        values = np.add.reduceat(np.nan_to_num(values), firsts) / np.where(counts, counts, np.nan)
        label = f"mean {label} of about {share} positions"
    image = axes.imshow(
        values.T, aspect="auto", interpolation="nearest", extent=extent, **diverging(values)
    )
    axes.set_yticks(range(20), rows, fontsize=8)
    axes.figure.colorbar(image, ax=axes, pad=0.01).set_label(label, **PLAIN)
