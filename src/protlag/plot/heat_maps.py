"""Heat maps of PSSM-DT and of a profile."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..batches import as_profiles
from ..core.parameters import check_int
from ..descriptors import PSSMDT, Descriptor
from ..errors import InputError, ParameterError
from ..tables import PROFILE_COLUMNS
from .canvas import PLAIN, diverging, printable, start_figure
from .groups import as_features, find_columns, split

CELL = rf"([{PROFILE_COLUMNS}])\.([{PROFILE_COLUMNS}])\.lag(\d+)"
MOST_LAGS = 36
MOST_LETTERS = 100  # positions, past which the sequence is not spelt out


def pssm_dt(
    data: Any,
    descriptor: Descriptor | str | None = None,
    *,
    labels: Any = None,
    groups: Sequence[Any] | None = None,
    title: str | None = None,
    figure: Any = None,
) -> Figure:
    """A 20 x 20 heat map for each lag, of profiles or of their `Features`.

    It shows one protein, the mean of many or, if they have labels, the mean of the first of two
    `groups` minus that of the second. Cells that the descriptor lacks or leaves undefined are grey.
    """
    features = as_features(data, descriptor, PSSMDT())
    found = find_columns(features, CELL)
    if not found:
        raise ParameterError(f"{features} has no columns such as pssm_dt.A.R.lag1 to draw")
    name = "pssm_dt" if "pssm_dt" in found else next(iter(found))
    cells = found[name]
    lags = sorted({int(lag) for _, _, lag in cells.values()})
    if len(lags) > MOST_LAGS:
        raise ParameterError(
            f"{len(lags):,} lags do not fit in a picture; the limit is {MOST_LAGS}"
        )
    first, *second = split(features, features.values[:, list(cells)], labels, groups)
    values = first.mean() - second[0].mean() if second else first.mean()
    maps = {lag: np.full((20, 20), np.nan) for lag in lags}
    for (a, b, gap), value in zip(cells.values(), values, strict=True):
        maps[int(gap)][PROFILE_COLUMNS.index(a), PROFILE_COLUMNS.index(b)] = value

    across = len(lags) if len(lags) <= 3 else math.ceil(math.sqrt(len(lags)))
    down = math.ceil(len(lags) / across)
    subject = f"{first.name} minus {second[0].name}" if second else first.name
    title = subject if title is None else title
    figure = start_figure(figure, max(3.3 * across + 1, 5.5), 3.4 * down + 0.4, title)
    panels, colours = [], diverging(values)
    for number, lag in enumerate(lags, 1):
        panels.append(axes := figure.add_subplot(down, across, number))
        image = axes.imshow(maps[lag], interpolation="nearest", **colours)
        axes.set(title=f"lag {lag}", xlabel=f"amino acid at j + {lag}", ylabel="amino acid at j")
        axes.set_xticks(range(20), PROFILE_COLUMNS, fontsize=8)
        axes.set_yticks(range(20), PROFILE_COLUMNS, fontsize=8)
        axes.tick_params(length=0)
    quantity = "difference in mean " * len(second) + name.upper().replace("_", "-")
    figure.colorbar(image, ax=panels, shrink=0.8, aspect=20 * down).set_label(quantity, **PLAIN)
    return figure


def profile(
    data: Any,
    *,
    start: int = 1,
    end: int | None = None,
    title: str | None = None,
    figure: Any = None,
) -> Figure:
    """One profile's scores as a heat map, from position `start` to `end`, counted from 1."""
    profiles = as_profiles(data)
    if len(profiles) != 1:
        raise InputError(
            f"there are {len(profiles):,} profiles: choose one, as in profiles[:1] (--id)"
        )
    length = len(profiles.letters)
    if not length:
        raise profiles.error(0, "this profile is empty")
    start = check_int("start", start, 1, length)
    end = check_int("end", length if end is None else end, start, length)
    scores = profiles[0][start - 1 : end]
    if title is None and profiles.has_ids:
        title = printable(profiles.ids[0])
    figure = start_figure(figure, min(max(2 + 0.12 * len(scores), 5), 13), 4, title)
    axes = figure.add_subplot()
    extent = (start - 0.5, end + 0.5, 19.5, -0.5)
    # Past about a position for each pixel, neighbours are averaged and none is left out.
    share = math.ceil(len(scores) / 1000)
    if share > 1:
        bounds = np.linspace(0, len(scores), len(scores) // share + 1).round().astype(int)
        scores = np.add.reduceat(scores, bounds[:-1]) / np.diff(bounds)[:, None]
    image = axes.imshow(
        scores.T, aspect="auto", interpolation="nearest", extent=extent, **diverging(scores)
    )
    axes.set(xlabel="position", ylabel="amino acid")
    axes.set_yticks(range(20), PROFILE_COLUMNS, fontsize=8)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    if len(scores) <= MOST_LETTERS and profiles.facts.has_sequence:
        top = axes.secondary_xaxis("top")
        top.set_xticks(range(start, end + 1), profiles.sequences[0][start - 1 : end], fontsize=8)
        top.tick_params(length=0)
    label = "score" if share == 1 else f"mean score of about {share} positions"
    figure.colorbar(image, ax=axes, label=label, pad=0.01)
    return figure
