"""What sequences and profiles share: ids, offsets, slicing and joining."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import chain
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..kernels import Bytes, Integers
from ..notices import counted
from .ids import Ids

Record = TypeVar("Record")


def offsets_of(lengths: ArrayLike) -> Integers:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def accession_of(name: str) -> str:
    """P12345 for UniProt's sp|P12345|NAME, which is how tables and lists often name it."""
    return name.split("|")[1] if name.startswith(("sp|", "tr|")) else name


@dataclass(eq=False, repr=False)
class Batch(Generic[Record]):
    """Records end to end. Record i holds positions offsets[i]:offsets[i + 1], from offsets[0] = 0.

    Index it with a number for one record, or with a slice, a list of numbers or a mask for a batch.
    """

    letters: Bytes  # capitals and `*`, one for each position
    offsets: Integers
    names: list[str] | range  # the ids, or the numbers that stand in for them
    _: KW_ONLY
    fields: dict[str, NDArray[Any]] = field(default_factory=dict)  # one value for each record
    path: str | None = None  # the file that the records came from

    # The attributes that have one entry for each position
    tracks: ClassVar[tuple[str, ...]] = ("letters",)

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
        labels = self.fields.get("label")
        return None if labels is None else np.broadcast_to(labels, len(labels))

    @property
    def lengths(self) -> Integers:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def padding(self) -> tuple[Integers, Integers]:
        """The masked positions that make each window as long as the rest: before it, and after."""
        zeros = np.zeros(len(self))
        counts = [self.fields.get(name, zeros) for name in ("padding_before", "padding")]
        before, total = np.nan_to_num(np.array(counts, float)).astype(np.int64)  # None if joined
        return before, total - before

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_ids"}

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        residues = counted(len(self.letters), "residue")
        return f"<{type(self).__name__}: {counted(len(self))}, {residues}>"

    def __iter__(self) -> Iterator[Record]:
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
            return self._record(self.offsets[index], self.offsets[index + 1])
        if isinstance(key, slice) and key.step in (None, 1):
            start, stop, _ = key.indices(len(self))
            bounds = self.offsets[start : max(start, stop) + 1]
            positions = slice(bounds[0], bounds[-1])
            return self.select(key, positions, bounds - bounds[0], self.names[key])
        if isinstance(key, str):
            raise TypeError(f"records are found by number: try batch[batch.ids.index({key!r})]")
        records = np.arange(len(self))[key]
        lengths = self.lengths[records]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[records] - offsets[:-1], lengths)
        names = [str(self.names[record]) for record in records.tolist()]
        return self.select(records, shifts + np.arange(offsets[-1]), offsets, names)

    def select(
        self, records: Any, positions: Any, offsets: Integers, names: list[str] | range
    ) -> Self:
        """The batch of these records and positions, each chosen by any numpy index."""
        tracks = {name: getattr(self, name) for name in self.tracks}
        taken: Any = {name: track[positions] for name, track in tracks.items() if track is not None}
        fields = {name: values[records] for name, values in self.fields.items()}
        return replace(self, offsets=offsets, names=names, fields=fields, **taken)

    def _record(self, start: int, end: int) -> Record:
        raise NotImplementedError

    def _track(self, name: str) -> NDArray[Any]:
        """A track, or what stands in for it beside batches that have one."""
        return getattr(self, name)

    def error(self, index: int, cause: str) -> InputError:
        return InputError(cause, self.path, record=str(self.names[index]))

    @classmethod
    def concatenate(cls, batches: Sequence[Self]) -> Self:
        """Join one or more batches. A field that some of them lack is None there."""
        first = batches[0]
        if len(batches) == 1:
            return first
        tracks: Any = {
            name: np.concatenate([batch._track(name) for batch in batches])
            for name in cls.tracks
            if any(getattr(batch, name) is not None for batch in batches)
        }
        fields = {
            name: np.concatenate([b.fields.get(name, np.full(len(b), None)) for b in batches])
            for name in dict.fromkeys(chain.from_iterable(batch.fields for batch in batches))
        }
        return replace(
            first,
            offsets=offsets_of(np.concatenate([batch.lengths for batch in batches])),
            names=list(chain.from_iterable(batch.ids for batch in batches)),
            fields=fields,
            path=first.path if all(batch.path == first.path for batch in batches) else None,
            **tracks,
        )
