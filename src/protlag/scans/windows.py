"""Windows of sequences and profiles: sliding, or centred on sites."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Sequences
from ..batches.views import View
from ..core.encoding import Encoding
from ..core.parameters import check_int
from ..errors import InputError, ParameterError
from ..kernels import Floats, Integers
from ..limits import MAX_RECORD_LENGTH
from .expansion import CHARACTERS, Expansion, Parents, Part, Strings, character, reuse_of, spell
from .lists import RESIDUE, ItemList, Notation, Place, parse_place
from .scan import Scan


def _parse_site(text: str) -> tuple[Place] | None:
    place = parse_place(rf"({RESIDUE})?(\d{{1,9}})(?:\.0)?()", text)
    return None if place is None else (place,)


SITES = Notation(("site", "position", "pos", "sites"), "write 15 or S15", _parse_site)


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
        self.facts = {"parent": "object", "start": "int64", "end": "int64"}
        if listed and self.residues and listed.flags and not listed.has_labels:
            raise InputError(
                f"every listed site would be labelled 1, but {listed.flags[0]!r} has two classes. "
                "If it holds the labels, name it with label= (--label); if not, remove it",
                listed.path,
            )
        if listed or self.residues:
            self.facts["site"] = "int64"
            if step != 1 or tail:
                raise ParameterError("step and tail are for sliding windows, not centred ones")
            if size % 2 == 0:
                raise ParameterError(f"size must be odd, to have a centre, not {size}")

    @property
    def has_labels(self) -> bool:
        return super().has_labels or bool(self.listed and self.residues)

    def check_suits(self, encoding: Encoding) -> None:
        encoding.check_window_size(self.size)

    def settings(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("size", "step", "residues", "tail", "pad")}

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        batch = parents.batch
        if self.residues:
            sequences = batch.sequences if isinstance(batch, Profiles) else batch
            is_wanted = np.isin(np.arange(256), list(self.residues.encode()))
            found = np.flatnonzero(is_wanted[sequences.letters])
            records = np.arange(len(batch)).repeat(np.diff(found.searchsorted(batch.offsets)))
            labels = self._labels_at(found, batch, self.listed) if self.listed else None
            return self._centred(parents, records, found - batch.offsets[records] + 1, labels)
        if self.listed:
            records, entries, sites = _listed_sites(self.listed, batch, as_listed)
            return self._centred(parents, records, sites, self.listed.labels(entries))
        return self._sliding(parents)

    def _labels_at(self, found: Integers, batch: Batch[Any], listed: ItemList) -> Strings:
        """For each place in the batch's letters: its label if it is listed, and otherwise 0."""
        records, entries, sites = _listed_sites(listed, batch, as_listed=False)
        places, given = batch.offsets[records] + sites - 1, listed.labels(entries)
        for n in np.flatnonzero(~np.isin(places, found)):
            held, line = chr(batch.letters[places[n]]), listed.entries[entries[n]].line
            cause = f"position {sites[n]}, counted from 1, holds {held}, not {self.residues}"
            raise InputError(cause, listed.path, line, batch.ids[records[n]])
        labels = np.full(len(found), "0", object)
        labels[found.searchsorted(places)] = "1" if given is None else list(map(str, given))
        return labels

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


def _listed_sites(
    listed: ItemList, batch: Batch[Any], as_listed: bool
) -> tuple[Integers, Integers, Integers]:
    """For each site, its record, its entry in the list and its position."""
    records, entries = listed.match(batch, as_listed)
    places = [listed.entries[number].places[0].position for number in entries.tolist()]
    return records, entries, np.array(places, np.int64)


def residue_letters(given: Any) -> str:
    """One-letter codes. "Ser" would mean S, E and R, so mixed case is refused."""
    parts = map(str, given) if isinstance(given, Iterable) else ()
    letters = "".join("".join(parts).replace(",", " ").split())
    if not (letters.isascii() and letters.isalpha() and (letters.isupper() or letters.islower())):
        raise ParameterError(f"residues must be one-letter codes, such as 'STY', not {given!r}")
    return "".join(sorted(set(letters.upper())))
