"""Mutants of sequences: every single substitution, or those of a list."""

import re
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Sequences, Texts, offsets_of
from ..batches.views import View
from ..errors import InputError
from ..kernels import Bytes, Floats, Integers
from ..tables import ONE_LETTER, PROTEIN
from .expansion import CHARACTERS, Expansion, Parents, reuse_of, spell
from .lists import RESIDUE, ItemList, Notation, Place, parse_place
from .scan import Scan

RESIDUES = np.frombuffer(PROTEIN.letters.encode(), np.uint8)
RANKS = np.full(256, len(RESIDUES))  # an unknown letter differs from all 20
RANKS[RESIDUES] = np.arange(len(RESIDUES))
WILD_TYPE = "WT"
SUBSTITUTION = rf"(?:P\.)?({RESIDUE})(\d{{1,9}})([{PROTEIN.letters}]|{'|'.join(ONE_LETTER)})"


def _parse_mutant(text: str) -> tuple[Place, ...] | None:
    if text == WILD_TYPE:
        return ()
    parts = re.split(r"\s*[:;+/,]\s*", text)
    places = tuple(filter(None, (parse_place(SUBSTITUTION, part) for part in parts)))
    return places if len({place.position for place in places}) == len(parts) else None


MUTANTS = Notation(
    ("mutant", "mutation", "substitution", "variant", "mutants", "mutations"),
    "write A123V, or A123V:G124D for changes at different positions",
    _parse_mutant,
)


class Mutants(Scan):
    name = "mutants"

    def __init__(self, listed: ItemList | None) -> None:
        self.listed = listed
        self.facts = {"parent": "object"} | (
            dict.fromkeys(listed.kept, "object") if listed else {"site": "int64"}
        )

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        check_kind(parents.batch)
        if self.listed:
            return _listed(parents, self.listed, as_listed)
        return _every_substitution(parents)


def check_kind(data: Any) -> None:
    if isinstance(data, Profiles):
        raise InputError("mutants are made from sequences, and these are profiles", data.path)
    if isinstance(data, Sequences) and data.kind == "nucleotide":
        cause = "this looks like DNA or RNA, but mutants are of proteins; if these are proteins, "
        raise InputError(
            cause + "read them with alphabet='protein' (--alphabet protein)", data.path
        )


def _residue_spans(batch: Batch[Any]) -> tuple[Integers, Integers]:
    """Where each record's residues start and end, from 0, between any padding."""
    before, after = batch.padding
    return before, batch.lengths - after


def _every_substitution(parents: Parents) -> Expansion:
    batch = parents.batch
    counts = len(RESIDUES) - np.isin(np.arange(256), RESIDUES)[batch.letters]
    first, end = _residue_spans(batch)
    for record in np.flatnonzero(end - first < parents.lengths).tolist():
        own = counts[batch.offsets[record] : batch.offsets[record + 1]]
        own[: first[record]] = own[end[record] :] = 0
    reuse = reuse_of(parents.lengths, (len(RESIDUES) - 1) * (end - first), 2)

    def build(owners: Integers, ranks: Integers) -> Batch[Any]:
        records = batch.offsets.searchsorted(owners, "right") - 1
        old, sites = batch.letters[owners], owners - batch.offsets[records] + 1
        new = RESIDUES[ranks + (ranks >= RANKS[old])]
        view = _view(parents, records, reuse[records], np.arange(len(new) + 1), sites, new)
        name = [(CHARACTERS, old), spell(sites), (CHARACTERS, new)]
        return parents.derive(records, view, name, site=sites)

    return Expansion(counts, parents.lengths.repeat(parents.lengths), build)


def _listed(parents: Parents, listed: ItemList, as_listed: bool) -> Expansion:
    records, entries = listed.match(parents.batch, as_listed)
    first, end = _residue_spans(parents.batch)
    for record, number in zip(records.tolist(), entries.tolist(), strict=True):
        entry = listed.entries[number]
        for place in entry.places:
            if not first[record] < place.position <= end[record]:
                cause = f"{place} does not fit: it is in the padding, and the residues are at "
                cause += f"positions {first[record] + 1} to {end[record]}"
                raise InputError(cause, listed.path, entry.line, parents.ids[record])
    siblings = np.bincount(records)[records]

    def build(owners: Integers, _: Integers) -> Batch[Any]:
        own, numbers = records[owners], entries[owners]
        changes = [listed.entries[number].places for number in numbers.tolist()]
        counts = np.fromiter(map(len, changes), np.int64)
        sites = np.array([place.position for places in changes for place in places], np.int64)
        new = np.array([ord(place.new) for places in changes for place in places], np.uint8)
        reuse = reuse_of(parents.lengths[own], siblings[owners], 4 * counts)  # made, and undone
        view = _view(parents, own, reuse, offsets_of(counts), sites, new)
        names = Texts.of([":".join(map(str, places)) or WILD_TYPE for places in changes])
        name = (names, np.arange(len(names)))
        return parents.derive(
            own, view, [name], label=listed.labels(numbers), kept=listed.kept_for(numbers)
        )

    return Expansion(np.ones_like(records), parents.lengths[records], build)


def _view(
    parents: Parents,
    records: Integers,
    reuse: Floats,
    changes: Integers,
    sites: Integers,
    new: Bytes,
) -> View:
    starts, stops = parents.batch.offsets[records], parents.batch.offsets[records + 1]
    return View(parents.origin, starts, stops, reuse, changes, sites - 1, new)
