"""What all the pictures share."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ..kernels import Floats

ABOVE, BELOW = "#b2182b", "#2166ac"  # the ends of the colour map
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # for users' text


class Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := BytesIO(), format="png")
        return buffer.getvalue()


def start_figure(figure: Any, width: float, height: float, title: str | None) -> Any:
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
