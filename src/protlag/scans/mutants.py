"""Mutants of sequences: every single substitution, or those of a list."""

import re
from itertools import pairwise
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Sequences, collect_sequences, offsets_of
from ..errors import InputError
from ..kernels import Integers
from ..report import Report
from ..tables import ONE_LETTER, PROTEIN
from .expansion import LETTERS, Expansion, Parents, Strings, spell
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


def mutants(sequence: Any, substitutions: Any = None) -> Sequences:
    """The 19 L single substitutions of a sequence, or of each of many, with ids such as `A123V`.

    They run by position, then by new residue in the order ACDEFGHIKLMNPQRSTVWY. `substitutions`
    lists the ones to make instead, and each is checked against the sequence: a list, a mapping
    from ids to lists, or a table. "A123V:G124D" is a double mutant, and "WT" the sequence itself.
    The padding of a window is not mutated, though positions count it.
    """
    listed = None if substitutions is None else ItemList(substitutions, MUTANTS)
    _check_kind(sequence)
    with Report() as report:
        parents = Parents(*collect_sequences(sequence, report))
    expansion = Mutants(listed).expand(parents, as_listed=True)
    if listed:
        listed.check_all_found()
    return expansion.at_once("mutants")


class Mutants(Scan):
    name = "mutants"

    def __init__(self, listed: ItemList | None) -> None:
        self.listed = listed

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        _check_kind(parents.batch)
        if self.listed:
            return _listed(parents, self.listed, as_listed)
        return _every_substitution(parents)


def _check_kind(data: Any) -> None:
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

    def build(owners: Integers, ranks: Integers) -> Batch[Any]:
        records = batch.offsets.searchsorted(owners, "right") - 1
        old, sites = batch.letters[owners], owners - batch.offsets[records] + 1
        new = RESIDUES[ranks + (ranks >= RANKS[old])]
        copies = _copies(parents, records, LETTERS[old] + spell(sites) + LETTERS[new], site=sites)
        copies.letters[copies.offsets[:-1] + sites - 1] = new
        return copies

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

    def build(owners: Integers, _: Integers) -> Batch[Any]:
        changes = [listed.entries[number].places for number in entries[owners].tolist()]
        names = np.array([":".join(map(str, places)) or WILD_TYPE for places in changes], object)
        copies = _copies(parents, records[owners], names, label=listed.labels(entries[owners]))
        for start, places in zip(copies.offsets.tolist(), changes, strict=False):
            for place in places:
                copies.letters[start + place.position - 1] = ord(place.new)
        return copies

    return Expansion(np.ones_like(records), parents.lengths[records], build)


def _copies(parents: Parents, records: Integers, names: Strings, **facts: Any) -> Batch[Any]:
    """Each run of one record is a single broadcast, which needs no index for each letter."""
    batch, offsets = parents.batch, offsets_of(parents.lengths[records])
    copies = parents.derive(records, slice(0), offsets, names, **facts)
    copies.letters = np.empty(offsets[-1], np.uint8)
    for start, stop in pairwise(np.flatnonzero(np.diff(records, prepend=-1, append=-1)).tolist()):
        original = batch.letters[batch.offsets[records[start]] : batch.offsets[records[start] + 1]]
        copies.letters[offsets[start] : offsets[stop]].reshape(stop - start, len(original))[:] = (
            original
        )
    return copies
