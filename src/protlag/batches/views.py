"""Mutants and windows as places in their parents, with no copy of their letters or scores."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError
from ..kernels import Bytes, Coding, Floats, Integers, _texts
from ..limits import check_fits_in_memory, format_bytes

Value = TypeVar("Value")
Tracks = Mapping[str, NDArray[Any] | None]

PADDING = ord("X")
COPIED_BYTES = 1 << 21  # of records that are copied at a time, which then stay in cache
MOST_REMEMBERED = 256


class Origin:
    """The parents' tracks, which all slices of a scan share, with what was worked out from them."""

    def __init__(self, tracks: Tracks) -> None:
        self.tracks = tracks
        self.known: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[type[Self], tuple[Tracks]]:
        return type(self), (self.tracks,)

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if (value := self.known.get(key)) is None:
            self.keep(key, value := make())
        return value

    def keep(self, key: Hashable, value: object) -> None:
        if len(self.known) >= MOST_REMEMBERED and key not in self.known:
            self.known.clear()
        self.known[key] = value

    @property
    def letters(self) -> Bytes:
        letters = self.tracks["letters"]
        assert letters is not None
        return letters

    def unknown_places(self, coding: Coding) -> Integers:
        return self.remember(
            ("unknown", coding), lambda: np.flatnonzero(_are_unknown(self.letters, coding))
        )

    def without_unknown(self, coding: Coding) -> "Origin":
        def drop() -> Origin:
            places, tracks = self.unknown_places(coding), self.tracks.items()
            return Origin({k: v if v is None else np.delete(v, places, axis=0) for k, v in tracks})

        return self.remember(("dropped", coding), drop)


@dataclass(frozen=True, eq=False)
class View:
    """Record i is positions starts[i]:stops[i] of the origin, with its changes and its padding."""

    origin: Origin
    starts: Integers
    stops: Integers
    # Its length over the positions that updating visits for it. A slice keeps this, so that
    # whether a record is updated does not depend on where a run cuts.
    reuse: Floats
    changes: Integers  # those of record i are changes[i]:changes[i + 1] of the next two
    places: Integers  # from the start of the record
    letters: Bytes
    padding: Integers | None = None  # (records, 2): before and after
    _copies: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_copies": {}}

    @property
    def lengths(self) -> Integers:
        return self.stops - self.starts + self.padded

    @property
    def padded(self) -> Integers | int:
        return 0 if self.padding is None else self.padding[:, 0] + self.padding[:, 1]

    @property
    def most_copied(self) -> int:
        """How many positions to copy at a time."""
        tracks = self.origin.tracks.values()
        return COPIED_BYTES // max(_position_bytes(track) for track in tracks if track is not None)

    def select(self, records: slice | Integers) -> "View":
        firsts, ends = self.changes[:-1][records], self.changes[1:][records]
        letters, changes = _texts.gather(self.letters, firsts, ends)
        return View(
            self.origin,
            self.starts[records],
            self.stops[records],
            self.reuse[records],
            changes,
            _gather(self.places, firsts, ends),
            letters,
            None if self.padding is None else self.padding[records],
        )

    def track(self, name: str) -> NDArray[Any] | None:
        """The records' own copy of a track. It is read-only, as the view would miss a change."""
        source = self.origin.tracks[name]
        if source is not None and name not in self._copies:
            copy = self._copy(name, source)
            copy.flags.writeable = False
            self._copies[name] = copy
        return self._copies.get(name)

    def _copy(self, name: str, source: NDArray[Any]) -> NDArray[Any]:
        lengths = self.lengths
        _check_room(len(lengths), int(lengths.sum()) * _position_bytes(source))
        if self.padding is None or not (most := int(self.padding.max(initial=0))):
            copy = _gather(source, self.starts, self.stops)
        else:  # each record is three spans, of which the outer two lie in a margin of filler
            margin, end = 1 << most.bit_length(), len(source)
            track = self.origin.remember((name, margin), lambda: _extended(name, source, margin))
            starts = np.full((len(lengths), 3), end)
            stops = starts.copy()
            starts[:, 1], stops[:, 1], stops[:, ::2] = self.starts, self.stops, end + self.padding
            copy = _gather(track, starts.ravel(), stops.ravel())
            if name == "percentages":  # the negative mark of a profile that has none must stay
                marks = np.minimum(track[self.starts, :1], 0).repeat(lengths, axis=0)
                np.copyto(copy, marks, where=marks < 0)
        if name == "letters" and len(self.places):
            copy[self._for_each_change(lengths.cumsum() - lengths) + self.places] = self.letters
        return copy

    def _for_each_change(self, values: Integers) -> Integers:
        return values.repeat(np.diff(self.changes))

    def _for_each_record(self, values: NDArray[Any]) -> Integers:
        """The sum of a value of each change."""
        return np.diff(np.concatenate([[0], values.cumsum()])[self.changes])

    def _old_letters(self) -> Bytes:
        return self.origin.letters[self._for_each_change(self.starts) + self.places]

    def count_unknown(self, coding: Coding) -> Integers:
        counts = np.zeros(len(self.starts), np.int64) + self.padded
        if len(places := self.origin.unknown_places(coding)):
            counts += places.searchsorted(self.stops) - places.searchsorted(self.starts)
            counts -= self._for_each_record(_are_unknown(self._old_letters(), coding))
        if (new := _are_unknown(self.letters, coding)).any():
            counts += self._for_each_record(new)
        return counts

    def changes_unknown(self, coding: Coding) -> NDArray[np.bool_]:
        """Which records have a change from an unknown letter, or to one."""
        odd = _are_unknown(self._old_letters(), coding) | _are_unknown(self.letters, coding)
        return self._for_each_record(odd) > 0

    def without_unknown(self, coding: Coding) -> "View":
        """The records with the gaps closed. None may be among `changes_unknown`."""
        dropped = self.origin.unknown_places(coding)
        starts, stops, places = (
            positions - dropped.searchsorted(positions)
            for positions in (
                self.starts,
                self.stops,
                self._for_each_change(self.starts) + self.places,
            )
        )
        places -= self._for_each_change(starts)
        origin = self.origin.without_unknown(coding)
        return replace(self, origin=origin, starts=starts, stops=stops, places=places, padding=None)


def codes_of(letters: Bytes, coding: Coding) -> Bytes:
    """The code of each single letter."""
    return np.frombuffer(letters.tobytes().translate(coding.classes * 8), np.uint8)


def _are_unknown(letters: Bytes, coding: Coding) -> NDArray[np.bool_]:
    return codes_of(letters, coding) == coding.radix


def _position_bytes(track: NDArray[Any]) -> int:
    return track.itemsize * math.prod(track.shape[1:])


def _gather(track: NDArray[Any], starts: Integers, stops: Integers) -> NDArray[Any]:
    size = _position_bytes(track)
    data, _ = _texts.gather(track.reshape(-1).view(np.uint8), starts * size, stops * size)
    return data.view(track.dtype).reshape(-1, *track.shape[1:])


def _extended(name: str, track: NDArray[Any], margin: int) -> NDArray[Any]:
    filler = np.full((margin, *track.shape[1:]), PADDING if name == "letters" else 0, track.dtype)
    return np.concatenate([track, filler])


def _check_room(count: int, size: int) -> None:
    try:
        check_fits_in_memory(1, size, 1)
    except ParameterError:
        raise ParameterError(
            f"copies of these {count:,} mutants or windows need {format_bytes(size)}, which is "
            "more memory than this machine has; take a slice of them at a time"
        ) from None
