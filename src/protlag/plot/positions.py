"""Pictures of a model's view of one protein: shares, and a mutational scan."""

import re
from collections.abc import Iterable

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..batches import Sequences
from ..core.parameters import check_int
from ..errors import InputError, ParameterError
from ..scans.mutants import WILD_TYPE
from ..tables import PROTEIN
from .canvas import (
    ABOVE,
    BELOW,
    MOST_CELLS,
    along_sequence,
    checked_span,
    one_for_each,
    position_figure,
    position_map,
)

MOST_BARS = 500
MOST_NAMED = 5
SINGLE = re.compile(rf"(?:(.*)/)?(?:{WILD_TYPE}|([A-Z*])([1-9]\d*)([{PROTEIN.letters}]))")


def shares(
    values: ArrayLike,
    sequence: str | None = None,
    *,
    smooth: int = 1,
    start: int = 1,
    end: int | None = None,
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw one record's shares of a score along its sequence.

    Parameters
    ----------
    values : array of shape (L,)
        One of the arrays that `explain` gives.
    sequence : str, optional
        The residues. They are spelt out if they fit, and the largest shares are named by them.
    smooth : int, default 1
        Also draw the running mean of this many positions, which must be odd.
    start, end : int, optional
        The first and last position to draw, counted from 1.
    title : str, optional
        The picture's title.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> values = protlag.explain("aac", "MKKLVW", np.arange(20) - 9)
    >>> protlag.plot.shares(values, "MKKLVW").savefig(tmp_path / "shares.png")
    """
    if isinstance(values, list) and len(values) > 1 and np.ndim(values[0]):
        raise ParameterError(f"these are the shares of {len(values):,} records: choose one")
    numbers = one_for_each(
        values, np.size(values) if sequence is None else len(sequence), "residue"
    )
    if not np.isfinite(numbers).any():
        raise InputError("there is nothing to draw: no share is defined")
    if check_int("smooth", smooth, 1) % 2 == 0:
        raise ParameterError(f"smooth must be odd, so that each mean has a centre, not {smooth}")
    start, end = checked_span(start, end, len(numbers))
    places, shown = np.arange(start, end + 1), numbers[start - 1 : end]
    figure, axes = position_figure(figure, len(shown), 3.2, title)
    colours = np.where(shown > 0, ABOVE, BELOW)
    alpha = 1.0 if smooth == 1 else 0.55
    if len(shown) <= MOST_BARS:
        axes.bar(places, shown, 0.85, color=colours, alpha=alpha, snap=False)
    else:  # bars thinner than a pixel would vanish
        axes.vlines(places, 0, shown, colours.tolist(), linewidth=0.8, alpha=alpha, snap=False)
    if smooth > 1:
        sums = np.concatenate(([0], numbers.cumsum()))
        first = np.maximum(places - 1 - smooth // 2, 0)
        last = np.minimum(places + smooth // 2, len(numbers))
        means = (sums[last] - sums[first]) / (last - first)
        axes.plot(places, means, color="black", linewidth=1.2)
    named: list[int] = []
    for place in places[np.argsort(-np.abs(shown), kind="stable")[:MOST_NAMED]].tolist():
        if (value := numbers[place - 1]) and all(abs(place - p) > len(shown) / 30 for p in named):
            named.append(place)
            text = f"{sequence[place - 1] if sequence else ''}{place}"
            axes.text(place, value, text, ha="center", va="bottom" if value > 0 else "top", size=8)
    axes.axhline(0, color="0.3", linewidth=0.8)
    axes.set(ylabel=f"share (total {numbers.sum():.3g})", xlim=(start - 0.5, end + 0.5))
    axes.use_sticky_edges = False
    axes.margins(y=0.12)
    along_sequence(axes, start, sequence and sequence[start - 1 : end])
    if smooth > 1:
        axes.set_xlabel(f"position (the line is the mean of {smooth})")
    return figure


def mutants(
    values: ArrayLike,
    records: Sequences | Iterable[str],
    *,
    wild_type: float | None = None,
    start: int | None = None,
    end: int | None = None,
    label: str = "score",
    title: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw a mutational scan of one protein as a heat map, by position and new residue.

    A dot marks the protein's own residue, and substitutions that have no value are grey.

    Parameters
    ----------
    values : array of shape (mutants,)
        A number for each mutant, such as a model's prediction.
    records : Sequences, or list of str
        The single substitutions that `protlag.mutants` gave, or their ids, such as "A123V".
    wild_type : float, optional
        The protein's own number, which is subtracted from the rest. By default it is that of the
        record "WT" if there is one, and otherwise nothing is subtracted.
    start, end : int, optional
        The first and last position to draw, counted from 1.
    label : str, default "score"
        What the numbers are.
    title : str, optional
        The picture's title.
    figure : Figure, optional
        The figure to draw on, in place of a new one.

    Examples
    --------
    >>> scan = protlag.mutants("MKKLVW")
    >>> lysine = protlag.encode(scan, "aac")["aac.K"]
    >>> protlag.plot.mutants(lysine, scan, wild_type=2 / 6).savefig(tmp_path / "scan.png")
    """
    ids = records.ids if isinstance(records, Sequences) else list(records)
    numbers, matches = one_for_each(values, len(ids), "mutant"), _substitutions(ids)
    changes = {}
    for match, number in zip(matches, numbers.tolist(), strict=True):
        if match[2]:
            changes[int(match[3]), match[2], match[4]] = number
        elif wild_type is None:
            wild_type = number
    own = {site: old for site, old, _ in changes}
    if not own:
        raise InputError("there is nothing to draw: these records hold no substitution")
    start, end = checked_span(min(own) if start is None else start, end, max(own))
    scores = np.full((end - start + 1, 20), np.nan)
    for (site, _, new), number in changes.items():
        if start <= site <= end:
            scores[site - start, PROTEIN.letters.index(new)] = number - (wild_type or 0)
    dots = [(s, PROTEIN.letters.find(old)) for s, old in own.items() if start <= s <= end]
    sites, rows = np.array([dot for dot in dots if dot[1] >= 0], int).reshape(-1, 2).T
    if wild_type is not None:
        scores[sites - start, rows], label = 0, f"change in {label}"
    figure, axes = position_figure(
        figure, len(scores), 4, matches[0][1] if title is None else title
    )
    position_map(axes, scores, start, PROTEIN.letters, label)
    if len(scores) <= MOST_CELLS:
        axes.scatter(sites, rows, min(6, 600 / len(scores)), "black", linewidths=0)
    axes.set_ylabel("new residue")
    along_sequence(axes, start, "".join(own.get(site, " ") for site in range(start, end + 1)))
    return figure


def _substitutions(ids: list[str]) -> list[re.Match[str]]:
    matches: dict[str, re.Match[str]] = {}
    for name in map(str, ids):
        if not (match := SINGLE.fullmatch(name)):
            raise InputError("a heat map takes single substitutions, such as A123V", record=name)
        if match[1] != next(iter(matches.values()), match)[1]:
            raise InputError("this mutant is of a second protein: draw one at a time", record=name)
        if matches.setdefault(name, match) is not match:
            raise InputError("this mutant is repeated: give one number for each", record=name)
    return list(matches.values())
