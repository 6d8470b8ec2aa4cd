"""Windows of sequences and profiles: sliding, or centred on sites."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..batches import Batch, Profiles, Sequences, collect_profiles, collect_sequences, offsets_of
from ..core.parameters import check_int
from ..errors import ParameterError
from ..kernels import Integers
from ..limits import MAX_RECORD_LENGTH
from ..report import Report
from .expansion import LETTERS, Expansion, Parents, Strings, spell
from .lists import RESIDUE, ItemList, Notation, Place, parse_place
from .scan import Scan

PADDING = ord("X")


def _parse_site(text: str) -> tuple[Place] | None:
    place = parse_place(rf"({RESIDUE})?(\d{{1,9}})(?:\.0)?()", text)
    return None if place is None else (place,)


SITES = Notation(("site", "position", "pos", "sites"), "write 15 or S15", _parse_site)


def windows(
    data: Any,
    size: int,
    step: int = 1,
    *,
    sites: Any = None,
    residues: Iterable[str] | None = None,
    tail: bool = False,
    pad: bool | None = None,
) -> Any:
    """Windows of `size` positions, as `Sequences` or `Profiles`. Positions count from 1.

    They start every `step` positions while they fit, and have ids such as `P12345/11-25`. A shorter
    record gives one window, and `tail` adds one for the residues after the last that fits.

    Or they are centred on each of some `residues` ("STY") or on listed `sites` (15 or "S15": a
    list, a mapping from ids to lists, or a table), and have ids such as `P12345/S15`.

    Positions past a record's ends are masked: a sequence is padded with X, and a profile is
    clipped. `pad=True` gives a profile rows of zeros there, and `pad=False` clips a sequence.
    """
    listed = None if sites is None else ItemList(sites, SITES)
    scan = Windows(size, step, listed, residues, tail, pad)
    with Report() as report:
        batch, single = (
            collect_profiles(data) if _holds_scores(data) else collect_sequences(data, report)
        )
    expansion = scan.expand(Parents(batch[:], single), as_listed=True)
    if listed:
        listed.check_all_found()
    return expansion.at_once("windows")


def _holds_scores(data: Any) -> bool:
    """Whether it is profiles, going by its first element."""
    if isinstance(data, Batch) or not isinstance(data, Collection):
        return isinstance(data, Profiles)
    if hasattr(data, "columns") and len(data.columns) >= 20:
        return np.asarray(data).dtype.kind in "iuf"
    first = next(iter(data.values() if isinstance(data, Mapping) else data), "")
    is_matrix = isinstance(first, list | tuple) or getattr(first, "ndim", 0) > 0
    return is_matrix and np.asarray(first).dtype.kind in "iuf"


class Windows(Scan):
    """The settings of `windows`, checked."""

    name = "windows"

    def __init__(
        self,
        size: int,
        step: int,
        listed: ItemList | None,
        residues: Iterable[str] | None,
        tail: bool,
        pad: bool | None,
    ) -> None:
        self.size = check_int("size", size, 1, MAX_RECORD_LENGTH)
        self.step = check_int("step", step, 1, MAX_RECORD_LENGTH)
        self.listed, self.tail, self.pad = listed, tail, pad
        self.residues = None if residues is None else residue_letters(residues)
        if listed and self.residues:
            raise ParameterError("centre windows on sites or on residues, not both")
        if listed or self.residues:
            if step != 1 or tail:
                raise ParameterError("step and tail are for sliding windows, not centred ones")
            if size % 2 == 0:
                raise ParameterError(f"size must be odd, to have a centre, not {size}")

    def settings(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("size", "step", "residues", "tail", "pad")}

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        batch = parents.batch
        if self.listed:
            records, entries = self.listed.match(batch, as_listed)
            places = [self.listed.entries[n].places[0].position for n in entries.tolist()]
            sites = np.array(places, np.int64)
            return self._centred(parents, records, sites, self.listed.labels(entries))
        if self.residues:
            sequences = batch.sequences if isinstance(batch, Profiles) else batch
            is_wanted = np.isin(np.arange(256), list(self.residues.encode()))
            found = np.flatnonzero(is_wanted[sequences.letters])
            records = np.arange(len(batch)).repeat(np.diff(found.searchsorted(batch.offsets)))
            return self._centred(parents, records, found - batch.offsets[records] + 1, None)
        return self._sliding(parents)

    def _sliding(self, parents: Parents) -> Expansion:
        lengths = parents.lengths
        counts = np.maximum(lengths - self.size, 0) // self.step + 1
        if self.tail:
            counts += (counts - 1) * self.step + max(self.size, self.step) < lengths

        def build(records: Integers, ranks: Integers) -> Batch[Any]:
            return self._cut(parents, records, ranks * self.step, None)

        return Expansion(counts, self._sizes(parents, lengths), build)

    def _centred(
        self, parents: Parents, records: Integers, sites: Integers, labels: Strings | None
    ) -> Expansion:
        batch = parents.batch
        spelt = batch.facts.has_sequence
        if spelt is None:
            spelt = np.full(len(batch), isinstance(batch, Sequences))

        def build(owners: Integers, _: Integers) -> Batch[Any]:
            own, site = records[owners], sites[owners]
            letters = batch.letters[batch.offsets[own] + site - 1] * spelt[own]
            names, starts = LETTERS[letters] + spell(site), site - 1 - self.size // 2
            label = None if labels is None else labels[owners]
            return self._cut(parents, own, starts, names, site=site, label=label)

        return Expansion(np.ones_like(sites), self._sizes(parents, parents.lengths[records]), build)

    def _pads(self, batch: Batch[Any]) -> bool:
        return isinstance(batch, Sequences) if self.pad is None else self.pad

    def _sizes(self, parents: Parents, lengths: Integers) -> Integers:
        """The bytes of a window, with the mask or the index that cuts it."""
        held = sum(track[:1].nbytes for track in _tracks(parents.batch).values())
        if self._pads(parents.batch):
            return np.full(len(lengths), self.size * (held + 1))
        return np.minimum(lengths, self.size) * (held + 8)

    def _cut(
        self, parents: Parents, records: Integers, starts: Integers, names: Any, **facts: Any
    ) -> Batch[Any]:
        """`starts` count from 0, and windows may reach past either end of their records."""
        batch, size = parents.batch, self.size
        first, end = starts.clip(0), np.minimum(starts + size, parents.lengths[records])
        facts |= {"start": first + 1, "end": end, "size": np.full(len(starts), size)}
        before, padding = first - starts, size - (end - first)
        edges = np.flatnonzero(padding)
        if names is None:
            names = spell(first, lambda start: f"{start + 1}-{start + size}")
            names[edges] = spell(first[edges] + 1) + "-" + spell(end[edges])
        if not self._pads(batch):
            offsets = offsets_of(end - first)
            positions = np.repeat(batch.offsets[records] + first - offsets[:-1], end - first)
            positions += np.arange(len(positions))
            return parents.derive(records, positions, offsets, names, **facts)
        facts |= {"padding": padding, "padding_before": before}
        cut = parents.derive(records, slice(0), np.arange(len(starts) + 1) * size, names, **facts)
        columns = np.arange(size)
        outside = (columns < before[edges, None]) | (columns >= (end - starts)[edges, None])
        for name, track in _tracks(batch).items() if len(starts) else ():
            rows = _gather(track, batch.offsets[records] + starts, size)
            rows[edges] = np.where(
                outside.reshape(*outside.shape, *[1] * (track.ndim - 1)),
                _filler(name, rows, edges, before),
                rows[edges],
            )
            setattr(cut, name, rows.reshape(-1, *track.shape[1:]))
        return cut


def _tracks(batch: Batch[Any]) -> dict[str, NDArray[Any]]:
    return {name: track for name in batch.tracks if (track := getattr(batch, name)) is not None}


def _gather(track: NDArray[Any], starts: Integers, size: int) -> NDArray[Any]:
    """`size` positions from each start, with zeros beyond the ends of the track."""
    low, high = int(starts.min()), int(starts.max()) + size
    margins = [(max(-low, 0), max(high - len(track), 0))] + [(0, 0)] * (track.ndim - 1)
    stretch = np.pad(track[max(low, 0) : high], margins)
    view = sliding_window_view(stretch, (size, *track.shape[1:]))
    return view.reshape(-1, size, *track.shape[1:])[starts - low]


def _filler(name: str, rows: NDArray[Any], edges: Integers, before: Integers) -> Any:
    if name == "percentages":  # the negative mark of a profile that has none must stay
        return np.minimum(rows[edges, before[edges], None], 0)
    return rows.dtype.type(PADDING if name == "letters" else 0)


def residue_letters(given: Any) -> str:
    """One-letter codes. "Ser" would mean S, E and R, so mixed case is refused."""
    parts = map(str, given) if isinstance(given, Iterable) else ()
    letters = "".join("".join(parts).replace(",", " ").split())
    if not (letters.isascii() and letters.isalpha() and (letters.isupper() or letters.islower())):
        raise ParameterError(f"residues must be one-letter codes, such as 'STY', not {given!r}")
    return "".join(sorted(set(letters.upper())))
