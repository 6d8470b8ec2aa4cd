"""Heat maps of PSSM-DT, of a model's weights on it, and of a profile."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure, FigureBase
from numpy.typing import ArrayLike

from ..batches import as_profiles
from ..descriptors import PSSMDT, Descriptor
from ..errors import InputError, ParameterError
from ..kernels import Floats
from ..tables import PROFILE_COLUMNS
from .canvas import (
    PLAIN,
    along_sequence,
    checked_span,
    diverging,
    one_for_each,
    position_figure,
    position_map,
    printable,
    start_figure,
)
from .groups import as_features, find_columns, pooled_deviation, split

CELL = rf"([{PROFILE_COLUMNS}])\.([{PROFILE_COLUMNS}])\.lag(\d+)"
HALVES = {
    "pssm_sdt": "pssm_ddt",
    "pssm_ddt": "pssm_sdt",
    "pssm_ac": "pssm_cc",
    "pssm_cc": "pssm_ac",
}
MOST_LAGS = 36


class Cells:
    """The columns that make a 20 x 20 map for each lag, and how a picture arranges those."""

    def __init__(self, columns: Sequence[str]) -> None:
        found = find_columns(columns, CELL)
        if not found:
            raise ParameterError("there are no columns such as pssm_dt.A.R.lag1 to draw")
        names = ["pssm_dt" if "pssm_dt" in found else next(iter(found))]
        names += [name for name in found if name == HALVES.get(names[0])]
        self.name = " and ".join(names).upper().replace("_", "-")
        self.labels = {column: parts for name in names for column, parts in found[name].items()}
        self.columns = list(self.labels)
        self.lags = sorted({int(lag) for _, _, lag in self.labels.values()})
        if (count := len(self.lags)) > MOST_LAGS:
            raise ParameterError(
                f"{count:,} lags do not fit in a picture; the limit is {MOST_LAGS}"
            )
        self.across = count if count <= 3 else math.ceil(math.sqrt(count))
        self.down = math.ceil(count / self.across)

    def start_figure(self, figure: Figure | None, blocks: int, title: str | None) -> Figure:
        width, height = max(3.3 * self.across + 1, 5.5), 3.4 * self.down * blocks + 0.4
        return start_figure(figure, width, height, title)

    def draw(self, figure: FigureBase, values: Floats, label: str, colours: dict[str, Any]) -> None:
        maps = {lag: np.full((20, 20), np.nan) for lag in self.lags}
        for (a, b, gap), value in zip(self.labels.values(), values, strict=True):
            maps[int(gap)][PROFILE_COLUMNS.index(a), PROFILE_COLUMNS.index(b)] = value
        panels = []
        for number, lag in enumerate(self.lags, 1):
            panels.append(axes := figure.add_subplot(self.down, self.across, number))
            image = axes.imshow(maps[lag], interpolation="nearest", **colours)
            axes.set(
                title=f"lag {lag}", xlabel=f"amino acid at j + {lag}", ylabel="amino acid at j"
            )
            axes.set_xticks(range(20), PROFILE_COLUMNS, fontsize=8)
            axes.set_yticks(range(20), PROFILE_COLUMNS, fontsize=8)
            axes.tick_params(length=0)
        bar = figure.colorbar(image, ax=panels, shrink=0.8, aspect=20 * self.down)
        bar.set_label(label, **PLAIN)


def pssm_dt(
    data: object,
    descriptor: Descriptor | str | None = None,
    *,
    labels: ArrayLike | None = None,
    groups: Sequence[object] | None = None,
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw PSSM-DT as a 20 x 20 heat map for each lag.

    It shows one protein, the mean of many or, if they have labels, the mean of the first of two
    `groups` minus that of the second. Below the means are maps of the standard deviation within
    groups. Cells that the descriptor lacks or leaves undefined are grey.

    Parameters
    ----------
    data : profiles, or their Features
        The records to draw.
    descriptor : Descriptor or str, default PSSMDT()
        For profiles: PSSM-DT or a relative, such as `PSSMSDT(lag=2)`.
    labels : array, optional
        Each record's group, in place of its own label.
    groups : pair of labels, optional
        The second is subtracted from the first. By default the label that sorts first is
        subtracted, which gives 1 minus 0, + minus -, or positive minus negative.
    title : str, optional
        The picture's title, in place of the record's id or the groups' names.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.plot.pssm_dt(profiles, "pssm-dt:lag=1", labels=[0, 1] * 4).get_suptitle()
    '1 (n = 4) minus 0 (n = 4)'
    """
    features = as_features(data, descriptor, PSSMDT())
    cells = Cells(features.columns)
    first, *second = parts = split(features, features.values[:, cells.columns], labels, groups)
    values = first.mean() - second[0].mean() if second else first.mean()
    subject = f"{first.name} minus {second[0].name}" if second else first.name
    deviations = pooled_deviation(parts)
    blocks = 1 + bool(np.isfinite(deviations).any())
    figure = cells.start_figure(figure, blocks, subject if title is None else title)
    above, *below = np.asarray(figure.subfigures(2)) if blocks > 1 else [figure]
    cells.draw(above, values, "difference in mean " * len(second) + cells.name, diverging(values))
    for block in below:
        colours = colormaps["Purples"].with_extremes(bad="0.6")
        scale = {"cmap": colours, "vmin": 0, "vmax": np.nanmax(deviations) or 1}
        cells.draw(block, deviations, "standard deviation" + " within groups" * len(second), scale)
    return figure


def pssm_dt_weights(
    values: ArrayLike,
    columns: Iterable[str],
    *,
    label: str = "weight",
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw a model's weights on PSSM-DT as a 20 x 20 heat map for each lag.

    SDT and DDT side by side fill one map. Other descriptors are left out, and cells that the model
    lacks are grey.

    Parameters
    ----------
    values : array of shape (width,)
        A weight for each column, such as a model's `coef_`.
    columns : list of str
        The columns' names, such as a pipeline's `model[:-1].get_feature_names_out()`.
    label : str, default "weight"
        What the numbers are.
    title : str, optional
        The picture's title.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> columns = protlag.PSSMDT(lag=1).columns
    >>> protlag.plot.pssm_dt_weights(np.linspace(-1, 1, 400), columns).savefig(tmp_path / "w.png")
    """
    names = list(columns)
    cells = Cells(names)
    numbers = one_for_each(values, len(names), "column")[cells.columns]
    figure = cells.start_figure(figure, 1, title)
    cells.draw(figure, numbers, label, diverging(numbers))
    return figure


def profile(
    data: object,
    *,
    start: int = 1,
    end: int | None = None,
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw one profile's scores as a heat map.

    Parameters
    ----------
    data : Profiles of one record, or an array of shape (L, 20)
        The profile.
    start, end : int, optional
        The first and last position to draw, counted from 1.
    title : str, optional
        The picture's title, in place of the record's id.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> profile = protlag.read_profiles("examples/pssm/P47295.pssm")
    >>> protlag.plot.profile(profile, end=60).savefig(tmp_path / "profile.png")
    """
    profiles = as_profiles(data)
    if len(profiles) != 1:
        raise InputError(
            f"there are {len(profiles):,} profiles: choose one, as in profiles[:1] (--id)"
        )
    if not len(profiles.letters):
        raise profiles.error(0, "this profile is empty")
    start, end = checked_span(start, end, len(profiles.letters))
    if title is None and profiles.has_ids:
        title = printable(profiles.ids[0])
    figure, axes = position_figure(figure, end - start + 1, 4, title)
    position_map(axes, profiles[0][start - 1 : end], start, PROFILE_COLUMNS, "score")
    axes.set_ylabel("amino acid")
    letters = profiles.sequences[0][start - 1 : end] if profiles.facts.has_sequence else None
    along_sequence(axes, start, letters)
    return figure
