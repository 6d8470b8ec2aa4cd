"""Values by position, whose `out` may be float32 too, and properties of whole sequences."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..arguments import UNDEFINED, Bytes, Coding, Floats, Integers, Scores, Task
from ..chemistry import Chemistry, Physchem
from .layout import Layout, join_codes


def _places(job: Task, shifts: Integers, size: int) -> NDArray[np.bool_]:
    """Which of each row's `size` positions its record takes."""
    positions = np.arange(size) - shifts[:, None]
    return (positions >= 0) & (positions < np.diff(job.offsets)[:, None])


def _placed_codes(
    job: Task, letters: Bytes, coding: Coding, shifts: Integers, size: int
) -> NDArray[np.int32]:
    codes = np.full((len(shifts), size + coding.word - 1), coding.radix, np.int32)
    classes = np.frombuffer(coding.classes * 8, np.uint8)
    inside = letters[job.offsets[0] : job.offsets[-1]]
    codes[_places(job, shifts, codes.shape[1])] = classes.take(inside)
    return join_codes([codes[:, i : i + size] for i in range(coding.word)], coding.radix)


def position_rows(
    job: Task, letters: Bytes, coding: Coding, table: Floats, shifts: Integers, out: Floats
) -> None:
    """The row of `table` for the code at each position, after `shifts` positions of zeros.

    The table's last row is for a masked position, and holds zeros. So does the rest of `out`.
    """
    codes = _placed_codes(job, letters, coding, shifts, out.shape[1] // table.shape[1])
    out[:] = table[codes].reshape(out.shape)


def position_scores(job: Task, scores: Scores, shifts: Integers, out: Floats) -> None:
    """Each record's rows of scores, after `shifts` rows of zeros."""
    rows = np.zeros((len(out), out.shape[1] // 20, 20))
    rows[_places(job, shifts, rows.shape[1])] = scores[job.offsets[0] : job.offsets[-1]]
    out[:] = rows.reshape(out.shape)


def window_shares(
    job: Task, letters: Bytes, coding: Coding, window: int, shifts: Integers, out: Floats
) -> None:
    """Each code's count in each window, over `window`. Records start at position `shifts`."""
    codes = _placed_codes(job, letters, coding, shifts, out.shape[1] // coding.radix + window - 1)
    matches = codes[:, :, None] == np.arange(coding.radix)
    out[:] = (sliding_window_view(matches, window, axis=1).sum(axis=3) / window).reshape(out.shape)


def scale_means(job: Task, letters: Bytes, coding: Coding, scales: Floats, out: Floats) -> None:
    """The mean of each row of `scales`, over the codes that are not masked."""
    layout = Layout(job, letters, coding, 0)
    counts = layout.tally(layout.codes, layout.mask)
    totals = counts.sum(axis=1)
    _weighted_sums(counts / np.maximum(totals, 1)[:, None], scales, out)
    layout.mark_short(totals == 0, out)


def _weighted_sums(rows: Floats, weights: Floats, out: Floats) -> None:
    """rows @ weights.T, in an order that does not depend on the other rows."""
    for target, own in zip(out.T, weights, strict=True):
        target[:] = (rows * own).sum(axis=1)


def largest_moments(
    job: Task, letters: Bytes, coding: Coding, scale: Floats, window: int, angle: float, out: Floats
) -> None:
    """The largest |sum of scale[code_j] exp(i j angle)| / window, into a single column.

    Masks at a record's ends are no part of it, and others add 0. A shorter record is one window.
    """
    layout = Layout(job, letters, coding, window)
    first, last = _known_ends(layout)
    sizes = np.minimum(last - first + 1, window)
    values = np.append(scale, 0).take(layout.codes)
    sums = np.zeros(layout.size, complex)
    for place in range(min(window, layout.reach)):
        sums += layout.shifted(values, place) * np.exp(1j * place * angle)
    places = np.arange(layout.size)
    fits = places >= np.repeat(first, layout.spans)
    fits &= places <= np.repeat(last - sizes + 1, layout.spans)
    out[:, 0] = np.maximum.reduceat(np.abs(sums) * fits, layout.starts) / np.maximum(sizes, 1)
    layout.mark_short(last < first, out)


def _known_ends(layout: Layout) -> tuple[Integers, Integers]:
    """The places of each record's first and last code that is no mask. With none, last < first."""
    places, known = np.arange(layout.size), layout.known[: layout.size]
    first = np.minimum.reduceat(np.where(known, places, layout.size - 1), layout.starts)
    return first, np.maximum.reduceat(np.where(known, places, -1), layout.starts)


@np.errstate(invalid="ignore", divide="ignore")
def physicochemical(
    job: Task, letters: Bytes, coding: Coding, chemistry: Chemistry, out: Floats
) -> None:
    """A value for each `Physchem`, from the residues that are not masked."""
    layout = Layout(job, letters, coding, 1)
    counts = layout.tally(layout.codes, 20).astype(float)
    lengths = counts.sum(axis=1)
    _weighted_sums(counts, chemistry.weights, out)
    out[:, Physchem.gravy : Physchem.charge_density] /= lengths[:, None]
    out[:, Physchem.mass] += chemistry.ends_mass
    out[:, Physchem.extinction_cystines] += 125 * (counts[:, 1] // 2)
    shares = counts / lengths[:, None]
    out[:, Physchem.entropy] = np.nansum(shares * np.log2(1 / shares), axis=1)

    pairs = np.pad(chemistry.instability, (0, 1))[
        layout.shifted(layout.codes, 0), layout.shifted(layout.codes, 1)
    ]
    residues = layout.sum_records(layout.known_pairs(1)) + 1
    out[:, Physchem.instability] = 10 * layout.sum_records(pairs) / residues

    sides, *ends = chemistry.constants
    of_ends = [
        end.take(layout.codes[places], mode="clip")
        for end, places in zip(ends, _known_ends(layout), strict=True)
    ]
    constants = np.column_stack([np.broadcast_to(sides[sides > 0], (len(out), 7)), *of_ends])
    amounts = np.column_stack([counts[:, sides > 0], *(end > 0 for end in of_ends)])
    is_acid = np.append(chemistry.is_acid[sides > 0] > 0, [False, True])

    def charge(protons: Floats) -> Floats:
        charged = np.where(is_acid, -constants, protons[:, None]) / (protons[:, None] + constants)
        return np.add.accumulate(amounts * charged, axis=1)[:, -1]  # in one order for any shape

    out[:, Physchem.charge] = charge(np.full(len(out), chemistry.protons))
    out[:, Physchem.charge_density] = out[:, Physchem.charge] / out[:, Physchem.mass]
    ph = np.full(len(out), 7.0)
    for halving in range(52):
        ph += np.sign(charge(10**-ph)) * 8 / 2**halving
    has_both = amounts[:, is_acid].any(axis=1) & amounts[:, ~is_acid].any(axis=1)
    out[:, Physchem.pI] = np.where(has_both, ph, np.nan)
    job.flags[~has_both & (lengths > 0)] |= UNDEFINED
    layout.mark_short(lengths == 0, out)
