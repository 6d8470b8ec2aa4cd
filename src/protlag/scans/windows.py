"""Windows of sequences and profiles: sliding, or centred on sites."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Sequences, collect_profiles, collect_sequences
from ..batches.views import View
from ..core.parameters import check_int
from ..errors import ParameterError
from ..kernels import Floats, Integers
from ..limits import MAX_RECORD_LENGTH
from ..report import Report
from .expansion import CHARACTERS, Expansion, Parents, Part, Strings, character, reuse_of, spell
from .lists import RESIDUE, ItemList, Notation, Place, parse_place
from .scan import Scan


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
    """Cut sequences or profiles into windows, which slide along them or are centred on sites.

    The windows are views of their parent, so they take no memory for their letters or scores.
    Positions count from 1.

    Parameters
    ----------
    data : Sequences, Profiles, or anything else that a descriptor takes
        The records to cut.
    size : int
        The positions in a window. A centred window needs an odd number.
    step : int, default 1
        Sliding windows start every so many positions while they fit. A shorter record gives one.
    sites : list, mapping from ids to lists, table or path, optional
        Centre a window on each of these, written as 15 or "S15". A letter is checked against the
        sequence. A table has the columns `id`, `site` and perhaps `label`.
    residues : str, optional
        Centre a window on each of these letters, such as "STY".
    tail : bool, default False
        Add a sliding window for the residues after the last one that fits.
    pad : bool, optional
        Whether a window that passes an end of its record keeps its size. A sequence is then
        padded with X, which is masked, and a profile with rows of zeros. By default, sequences
        are padded and profiles are clipped.

    Returns
    -------
    Sequences or Profiles
        The windows, with ids such as `P12345/11-25` or, if they are centred, `P12345/S15`.
        `.fields` has each one's `parent`, `start`, `end` and `size`.

    Examples
    --------
    >>> cut = protlag.windows({"p": "MKSTAYI"}, 5, step=2)
    >>> cut.ids, list(cut)
    (['p/1-5', 'p/3-7'], ['MKSTA', 'STAYI'])
    >>> list(protlag.windows("MKSTAYI", 5, residues="KY"))
    ['XMKST', 'TAYIX']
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
        reuse = reuse_of(np.minimum(lengths, self.size), counts, self.step)

        def build(records: Integers, ranks: Integers) -> Batch[Any]:
            return self._cut(parents, records, ranks * self.step, reuse[records], None)

        return Expansion(counts, self._sizes(parents, lengths), build)

    def _centred(
        self, parents: Parents, records: Integers, sites: Integers, labels: Strings | None
    ) -> Expansion:
        batch = parents.batch
        spelt = batch.facts.has_sequence
        if spelt is None:
            spelt = np.full(len(batch), isinstance(batch, Sequences))
        lengths, counts = parents.lengths, np.bincount(records, minlength=len(batch))
        reuse = reuse_of(np.minimum(lengths, self.size), counts, lengths // counts.clip(1))

        def build(owners: Integers, _: Integers) -> Batch[Any]:
            own, site = records[owners], sites[owners]
            letters = batch.letters[batch.offsets[own] + site - 1] * spelt[own]
            name, starts = [(CHARACTERS, letters), spell(site)], site - 1 - self.size // 2
            label = None if labels is None else labels[owners]
            return self._cut(parents, own, starts, reuse[own], name, site=site, label=label)

        return Expansion(np.ones_like(sites), self._sizes(parents, lengths[records]), build)

    def _pads(self, batch: Batch[Any]) -> bool:
        return isinstance(batch, Sequences) if self.pad is None else self.pad

    def _sizes(self, parents: Parents, lengths: Integers) -> Integers:
        """The bytes in a copy of a window."""
        tracks = parents.origin.tracks.values()
        held = sum(track[:1].nbytes for track in tracks if track is not None)
        return held * lengths.clip(self.size if self._pads(parents.batch) else 0, self.size)

    def _cut(
        self,
        parents: Parents,
        records: Integers,
        starts: Integers,
        reuse: Floats,
        name: list[Part] | None,
        **facts: Any,
    ) -> Batch[Any]:
        """`starts` count from 0, and windows may reach past either end of their records."""
        size, offsets, padding = self.size, parents.batch.offsets[records], None
        first, end = starts.clip(0), np.minimum(starts + size, parents.lengths[records])
        facts |= {"start": first + 1, "end": end, "size": np.full(len(starts), size)}
        if self._pads(parents.batch):
            before, total = first - starts, size - (end - first)
            facts |= {"padding": total, "padding_before": before}
            padding = np.column_stack([before, total - before])
        unchanged = (
            np.zeros(len(starts) + 1, np.int64),
            np.empty(0, np.int64),
            np.empty(0, np.uint8),
        )
        view = View(parents.origin, offsets + first, offsets + end, reuse, *unchanged, padding)
        name = name or [spell(first + 1), character("-"), spell(end)]
        return parents.derive(records, view, name, **facts)


def residue_letters(given: Any) -> str:
    """One-letter codes. "Ser" would mean S, E and R, so mixed case is refused."""
    parts = map(str, given) if isinstance(given, Iterable) else ()
    letters = "".join("".join(parts).replace(",", " ").split())
    if not (letters.isascii() and letters.isalpha() and (letters.isupper() or letters.islower())):
        raise ParameterError(f"residues must be one-letter codes, such as 'STY', not {given!r}")
    return "".join(sorted(set(letters.upper())))
