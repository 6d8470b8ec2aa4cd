"""Bars and lines: PseAAC, and a model's weights."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..core.parameters import check_int
from ..descriptors import AAC, Descriptor, PseAAC
from ..errors import InputError, ParameterError
from ..kernels import Floats
from ..pipeline import Features
from ..tables import PROTEIN
from .canvas import ABOVE, BELOW, PLAIN, one_for_each, printable, start_figure
from .groups import Columns, as_features, find_columns, pooled_deviation, split

RESIDUE, TERM = f"([{PROTEIN.letters}])", r"(?:(.+)\.)?lag(\d+)"
LINE_STYLES = ("-", "--", ":", "-.")
MARKERS = "os^vDPX*"


def pseaac(
    data: object,
    descriptor: Descriptor | str | None = None,
    *,
    labels: ArrayLike | None = None,
    groups: Sequence[object] | None = None,
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw PseAAC's composition, and its correlation by lag.

    It shows one protein, the mean of many or, if they have labels, the means of two `groups`.
    Whiskers and bands reach one standard deviation from a mean. The shared denominator is taken
    out, so that neither panel depends on the other. A record that is too short for the lag counts
    in the composition alone, which `Features` must hold as `aac`.

    Parameters
    ----------
    data : sequences, or their Features
        The records to draw.
    descriptor : Descriptor or str, default PseAAC()
        For sequences: PseAAC in any of its three modes.
    labels : array, optional
        Each record's group, in place of its own label.
    groups : pair of labels, optional
        The two to draw, the first in red. By default that is the label which sorts last.
    title : str, optional
        The picture's title.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> proteins = protlag.read_sequences("examples/proteins.fasta")
    >>> protlag.plot.pseaac(proteins, labels=[0, 1] * 4).savefig(tmp_path / "groups.png")
    """
    features = as_features(data, descriptor, PseAAC(), AAC())
    residues, terms = pseaac_columns(features)
    parts = split(features, _without_denominator(features, residues, terms), labels, groups)
    if title is None and len(parts) == 1:
        title = parts[0].name
    figure = start_figure(figure, 10, 3.6, title)
    bars, lines = figure.subplots(1, 2)
    properties = np.array([name for name, _ in terms.values()])
    lags = np.array([int(lag) for _, lag in terms.values()])
    width = 0.8 / len(parts)
    in_bars: dict[str, Any] = {}
    in_lines: dict[str, Any] = {}
    for number, (group, colour) in enumerate(zip(parts, (ABOVE, BELOW), strict=False)):
        mean, places = group.mean(), np.arange(20) + (number + 0.5) * width - 0.4
        in_bars[group.name] = bars.bar(places, mean[:20], width, color=colour)
        deviation = pooled_deviation([group])
        low, high = mean - deviation, mean + deviation
        bars.vlines(places, np.maximum(low[:20], 0), high[:20], "0.2", linewidth=0.7)
        for kind, name in enumerate(dict.fromkeys(properties.tolist())):
            own = properties == name
            style = {
                "linestyle": LINE_STYLES[kind % 4],
                "marker": MARKERS[kind % 8],
                "markersize": 3,
            }
            (line,) = lines.plot(lags[own], mean[20:][own], color=colour, **style)
            band = {"color": colour, "alpha": 0.15, "linewidth": 0 if own.sum() > 1 else 8}
            lines.fill_between(lags[own], low[20:][own], high[20:][own], **band)
            in_lines.setdefault(printable(name), line)
    bars.set_xticks(range(20), [letter for (letter,) in residues.values()])
    spread = ", mean \N{PLUS-MINUS SIGN} SD" * any(len(part.rows) > 1 for part in parts)
    bars.set(title="Composition", xlabel="amino acid", ylabel="frequency" + spread)
    term = "weight \N{MULTIPLICATION SIGN} tau"
    lines.set(title="Correlation by lag", xlabel="lag", ylabel=term + spread)
    counts = [(np.count_nonzero(~np.isnan(part.rows[:, 20])), len(part.rows)) for part in parts]
    if any(some < total for some, total in counts):
        shares = " and ".join(f"{some:,} of {total:,}" for some, total in counts)
        lines.set_title(f"Correlation by lag, defined for {shares}")
    lines.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if lines.get_ylim()[0] < 0:
        lines.axhline(0, color="0.6", linewidth=0.8, zorder=0)
    for axes, entries in ((bars, in_bars), (lines, in_lines)):
        if len(entries) > 1:
            axes.margins(y=0.25)
            legend = axes.legend(entries.values(), [" " + name for name in entries], frameon=False)
            for text in legend.get_texts():  # the blank keeps a name that starts with "_" in sight
                text.set(**PLAIN)
    return figure


def _without_denominator(features: Features, residues: Columns, terms: Columns) -> Floats:
    """Each record's composition, then its weighted terms or else NaN."""
    values = features.values[:, [*residues, *terms]].astype(float)
    undefined = ~(np.ptp(values, axis=1) > 0)  # NaN throughout, or the number that fills in for it
    if undefined.any():
        names = [f"aac.{letter}" for (letter,) in residues.values()]
        if not set(names) <= set(features.columns):
            raise InputError(
                f"PseAAC is undefined for {undefined.sum():,} of {len(values):,} records, so their "
                "composition is unknown. Plot the sequences, or encode them with aac as well",
                record=features.ids[undefined.argmax()],
            )
        values[undefined, :20] = np.column_stack([features[name][undefined] for name in names])
        values[undefined, 20:] = np.nan
    totals = values[:, :20].sum(axis=1, keepdims=True)
    return values / np.where(totals > 0, totals, np.nan)


def pseaac_columns(features: Features) -> tuple[Columns, Columns]:
    """The 20 frequencies and the lag terms of the first kind of PseAAC among the features."""
    terms = find_columns(features.columns, TERM)
    for name, residues in find_columns(features.columns, RESIDUE).items():
        if "pseaac" in name and len(residues) == 20 and name in terms:
            return residues, terms[name]
    raise ParameterError(f"{features} has no columns such as pseaac.A and pseaac.lag1 to draw")


def weights(
    values: ArrayLike,
    columns: Iterable[str],
    *,
    top: int = 20,
    label: str = "weight",
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw the columns that weigh most in a model, as bars.

    Parameters
    ----------
    values : array of shape (width,)
        A weight for each column, such as a model's `coef_` or `feature_importances_`.
    columns : list of str
        The columns' names, such as a pipeline's `model[:-1].get_feature_names_out()`.
    top : int, default 20
        How many to draw.
    label : str, default "weight"
        What the numbers are.
    title : str, optional
        The picture's title.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> columns = protlag.AAC().columns
    >>> protlag.plot.weights(np.linspace(-1, 2, 20), columns, top=5).savefig(tmp_path / "w.png")
    """
    names = list(columns)
    numbers = one_for_each(values, len(names), "column")
    order = np.argsort(-np.abs(numbers), kind="stable")[: check_int("top", top, 1, 200)][::-1]
    figure = start_figure(figure, 6.5, 1.2 + 0.22 * len(order), title)
    axes = figure.add_subplot()
    axes.barh(
        range(len(order)), numbers[order], color=[ABOVE if n > 0 else BELOW for n in numbers[order]]
    )
    axes.set_yticks(range(len(order)), [printable(names[column]) for column in order], **PLAIN)
    axes.axvline(0, color="0.3", linewidth=0.8)
    axes.set_xlabel(label, **PLAIN)
    axes.set_ylabel("feature")
    axes.margins(y=0.01)
    return figure
