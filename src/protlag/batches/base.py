"""What sequences and profiles share: ids, offsets, slicing and joining."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernels import Bytes, Integers
from ..report import counted
from .classes import as_numbers
from .facts import NO_FACTS, Facts, ReadOnlyFields
from .ids import Ids
from .texts import Names, Texts, take_names
from .views import View

Record = TypeVar("Record")


def offsets_of(lengths: Sequence[int] | NDArray[Any]) -> Integers:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def slices(offsets: Integers, most_positions: int, most_rows: int) -> Iterator[slice]:
    """Cut records into runs that keep within both bounds, or that hold a single record."""
    start, count = 0, len(offsets) - 1
    while start < count:
        stop = min(start + max(most_rows, 1), count)
        if offsets[stop] - offsets[start] > most_positions:
            fitting = int(offsets.searchsorted(offsets[start] + most_positions, "right")) - 1
            stop = max(fitting, start + 1)
        yield slice(start, stop)
        start = stop


def accession_of(name: str) -> str:
    """P12345 for UniProt's sp|P12345|NAME, which is how tables and lists often name it."""
    return name.split("|")[1] if name.startswith(("sp|", "tr|")) else name


@dataclass(eq=False, repr=False)
class Batch(Generic[Record]):
    """Records end to end. Record i holds positions offsets[i]:offsets[i + 1], from offsets[0] = 0.

    Index it with a number for one record, or with a slice, a list of numbers or a mask for a batch.
    A batch of mutants or windows has a `view` of its parents, and copies a track if it is read.
    """

    letters: Bytes  # capitals and `*`, one for each position
    offsets: Integers
    names: Names
    _: KW_ONLY
    facts: Facts = NO_FACTS
    path: str | None = None  # the file that the records came from

    # The attributes that have one entry for each position
    tracks: ClassVar[tuple[str, ...]] = ("letters",)

    if not TYPE_CHECKING:  # which would take any name for an attribute

        def __getattr__(self, name: str) -> object:
            if name in self.tracks and "_view" in vars(self):
                return self._view.track(name)
            return object.__getattribute__(self, name)

    @property
    def view(self) -> View | None:
        """Where the records lie in their parents, unless the batch has tracks of its own."""
        own = vars(self)
        return own["_view"] if "_view" in own and own.keys().isdisjoint(self.tracks) else None

    def viewing(self, view: View, names: Names, facts: Facts) -> Self:
        """A batch like this one, of the records that `view` shows."""
        batch = object.__new__(type(self))
        own = {name: value for name, value in vars(self).items() if name not in self.tracks}
        vars(batch).update(own, _view=view, names=names, facts=facts)
        batch.offsets = offsets_of(view.lengths)
        return batch

    @property
    def ids(self) -> list[str]:
        """Changing this list leaves the batch as it is."""
        ids = vars(self).get("_ids")
        if ids is None or ids.source is not self.names:
            ids = vars(self)["_ids"] = Ids.of(self.names)
        return ids

    @property
    def labels(self) -> NDArray[Any] | None:
        """Read-only, because a batch shares them with its slices."""
        labels = self.facts.label
        return None if labels is None else np.broadcast_to(labels, len(labels))

    @property
    def fields(self) -> Mapping[str, NDArray[Any]]:
        """What is known of each record, such as a window's `parent`, `start` and `end`."""
        facts = self.facts
        kept = facts.kept or {}
        return ReadOnlyFields(facts.known() | kept)

    @property
    def y(self) -> NDArray[np.int64 | np.float64]:
        """The labels as numbers."""
        return as_numbers(self.facts.label, self.names)

    @property
    def has_ids(self) -> bool:
        return not isinstance(self.names, range)

    @property
    def lengths(self) -> Integers:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def padding(self) -> tuple[Integers, Integers]:
        """The masked positions that make each window as long as the rest: before it, and after."""
        before, total = self.facts.padding_before, self.facts.padding
        if before is None or total is None:
            before = total = np.zeros(len(self), np.int64)
        return before, total - before

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_ids"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "fields" in state:  # as 0.1.0 held the facts
            state["facts"] = Facts(**state.pop("fields"))
        vars(self).update(state)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        residues = counted(int(self.offsets[-1]), "residue")
        return f"<{type(self).__name__}: {counted(len(self))}, {residues}>"

    def __iter__(self) -> Iterator[Record]:
        if view := self.view:  # a few at a time, as all may not fit in memory
            parts = (self[rows] for rows in slices(self.offsets, view.most_copied, len(self)))
            return chain.from_iterable(map(replace, parts))  # which gives each its own tracks
        return map(self._record, self.offsets[:-1].tolist(), self.offsets[1:].tolist())

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Record: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and key[1:] == (...,):  # how scikit-learn splits X
            key = key[0]
        if isinstance(key, int | np.integer):
            index = range(len(self))[key]
            if (view := self.view) and self.offsets[-1] > 16 * view.most_copied:  # else copy all
                return next(iter(self[index : index + 1]))
            return self._record(self.offsets[index], self.offsets[index + 1])
        if isinstance(key, slice) and key.step in (None, 1):
            if view := self.view:
                return self.viewing(view.select(key), self.names[key], self.facts.select(key))
            start, stop, _ = key.indices(len(self))
            bounds = self.offsets[start : max(start, stop) + 1]
            positions = slice(bounds[0], bounds[-1])
            return self.select(key, positions, bounds - bounds[0], self.names[key])
        if isinstance(key, str):
            raise TypeError(f"records are found by number: try batch[batch.ids.index({key!r})]")
        records = np.arange(len(self))[key]
        names = take_names(self.names, records)
        if view := self.view:
            return self.viewing(view.select(records), names, self.facts.select(records))
        lengths = self.lengths[records]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[records] - offsets[:-1], lengths)
        return self.select(records, shifts + np.arange(offsets[-1]), offsets, names)

    def select(self, records: Any, positions: Any, offsets: Integers, names: Names) -> Self:
        """The batch of these records and positions, each chosen by any numpy index."""
        tracks = {name: getattr(self, name) for name in self.tracks}
        taken: Any = {name: track[positions] for name, track in tracks.items() if track is not None}
        return replace(
            self, offsets=offsets, names=names, facts=self.facts.select(records), **taken
        )

    def _record(self, start: int, end: int) -> Record:
        raise NotImplementedError

    def _track(self, name: str) -> NDArray[Any]:
        """A track, or what stands in for it beside batches that have one."""
        return getattr(self, name)

    def error(self, index: int, cause: str) -> InputError:
        error = InputError(cause, self.path, record=str(self.names[index]))
        error.index = int(index)
        return error

    @classmethod
    def concatenate(cls, batches: Sequence[Self]) -> Self:
        """Join batches of this kind, with their ids, labels and fields.

        Parameters
        ----------
        batches : list
            One or more batches. A field that some of them lack is None, NaN or 0 there.

        Examples
        --------
        >>> parts = [protlag.as_sequences({"a": "MKV"}), protlag.as_sequences({"b": "ACD"})]
        >>> protlag.Sequences.concatenate(parts).ids
        ['a', 'b']
        """
        first = batches[0]
        if len(batches) == 1:
            return first
        tracks: Any = {
            name: np.concatenate([batch._track(name) for batch in batches])
            for name in cls.tracks
            if any(getattr(batch, name) is not None for batch in batches)
        }
        return replace(
            first,
            offsets=offsets_of(np.concatenate([batch.lengths for batch in batches])),
            names=Texts.concatenate([Texts.of(batch.names) for batch in batches]),
            facts=Facts.concatenate([batch.facts for batch in batches], list(map(len, batches))),
            path=first.path if all(batch.path == first.path for batch in batches) else None,
            **tracks,
        )
