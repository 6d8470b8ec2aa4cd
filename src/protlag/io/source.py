"""The one way in for files: batches of sequences or profiles, from whatever the user named."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..batches import Profiles, Sequences, as_sequences
from ..batches.cleaning import report_marks, without_padding
from ..errors import InputError, ParameterError
from ..notices import Notices
from .checks import REJECTED, Origins, SeenIds
from .entries import Listing
from .options import Inputs, ReadOptions, check_options
from .packing import Packer
from .reader import Reader
from .records import Item, Profile

BATCH_ROWS = 1 << 17  # of profiles
ROWS_IN_A_FILE = 1 << 10  # a guess, which sizes the first batch
BATCH_LETTERS = 1 << 20  # small files and the pieces between rejects are joined up to this
BATCH_RECORDS = 1 << 12


class Source:
    """`kind` is "sequences" or "profiles"; `rejects` lists what on_error="skip" left out."""

    def __init__(
        self, inputs: Inputs, notices: Notices, options: ReadOptions, kind: str | None = None
    ) -> None:
        check_options(options)
        self.notices, self.options = notices, options
        self.rejects: list[InputError] = []
        self._listings = [Listing(inputs, notices)]
        self._queries = options.get("sequences")
        if self._queries is not None:
            if kind == "sequences":
                raise ParameterError("sequences= goes with profiles: use read_profiles")
            kind = "profiles"
            if _names_files(self._queries):
                self._listings.append(Listing(self._queries, notices))
        self._reader = Reader(self._listings[0], options, notices, kind)
        self._current: Any = self._reader
        self.kind: str = self._reader.kind
        if self.kind == "profiles" and options.get("label") and self._queries is None:
            raise ParameterError("profiles take their labels from sequences= (--sequences)")

    @property
    def paths(self) -> list[Path]:
        """Every file on disk that will be read."""
        paths = [path for listing in self._listings for path in listing.paths]
        return list(map(Path, [*paths, *filter(None, [self.options.get("lookup")])]))

    @property
    def streams(self) -> list[int]:
        """The file descriptors of standard input and pipes, which may be redirected from a file."""
        return [number for listing in self._listings for number in listing.file_descriptors]

    @property
    def progress(self) -> float | None:
        """The fraction of the share that has been read, if that is known."""
        progress = self._current.progress
        return progress and min(progress, 1.0)

    @property
    def stream_digest(self) -> str | None:
        """The SHA-256 of standard input or a pipe, once it is exhausted."""
        streams = (listing.stream for listing in self._listings)
        return next((s.digest.hexdigest() for s in streams if s and s.ended), None)

    def batches(self, part: tuple[int, int] | None = None) -> Iterator[Sequences | Profiles]:
        """The records in input order. Part (i, n) is the i-th of n contiguous shares, from 1."""
        part = part or (1, 1)
        if not 1 <= part[0] <= part[1]:
            raise ParameterError(f"there is no part {part[0]} of {part[1]}")
        if part[1] > 1 and any(listing.stream for listing in self._listings):
            raise ParameterError("standard input and pipes cannot be split into parts")
        return self._batches(part)

    def read(self) -> Any:
        """All the records as one batch."""
        batches: Any = self.batches()
        if self.kind == "profiles":
            return Profiles.concatenate(list(batches) or [Packer(0).batch()])
        # Copied as they come, so that each batch reuses the memory of the one before.
        letters, size, shells = np.empty(0, np.uint8), 0, []
        for batch in batches:
            end = size + len(batch.letters)
            if end > len(letters):
                expected = int(1.1 * end / max(self.progress or 0.5, 0.001))
                full, letters = letters[:size], np.empty(max(expected, 2 * size), np.uint8)
                letters[:size] = full
            letters[size:end], size = batch.letters, end
            shells.append(replace(batch, letters=np.empty(0, np.uint8)))
        return replace(_join(shells), letters=letters[:size])

    def _batches(self, part: tuple[int, int]) -> Iterator[Sequences | Profiles]:
        batches: Iterable[Sequences | Profiles]
        if self._queries is not None:
            batches = self._matched(part)
        elif self.kind == "profiles":
            batches = self._packed(self._reader.items(part))
        else:
            batches = self._joined(self._reader.items(part))
        seen = SeenIds()
        for batch in batches:
            if isinstance(batch, Sequences):
                report_marks(batch, self.notices)
            seen.report_duplicates(batch.names, self.notices)
            yield batch

    def _reject(self, error: InputError) -> None:
        if self.options.get("on_error") != "skip":
            raise error
        self.rejects.append(error.with_traceback(None))
        self.notices.add(REJECTED, [f"({error})"])

    def _joined(self, items: Iterator[Any]) -> Iterator[Sequences]:
        held: list[Sequences] = []
        size = 0
        for item in items:
            if isinstance(item, InputError):
                self._reject(item)
                continue
            if held and item.kind != held[0].kind:
                yield _join(held)
                held, size = [], 0
            held.append(item)
            size += len(item.letters) + len(item) * (BATCH_LETTERS // BATCH_RECORDS)
            if size >= BATCH_LETTERS:
                yield _join(held)
                held, size = [], 0
        if held:
            yield _join(held)

    def _packed(self, items: Iterator[Item]) -> Iterator[Profiles]:
        room = min(ROWS_IN_A_FILE * len(self._listings[0].entries), BATCH_ROWS)
        packer, origins = Packer(room), Origins()
        for item in items:
            if not isinstance(item, Profile):
                self._reject(item)  # type: ignore[arg-type]
            elif item.doubt and not self.options.get("allow_no_footer"):
                self._reject(item.doubt)
            else:
                origins.report(item, self.notices)
                rows = len(item.letters)
                if packer.rows + rows > packer.room or len(packer.profiles) == BATCH_RECORDS:
                    if packer.profiles:
                        yield packer.batch()
                    packer = Packer(max(min(4 * packer.room, BATCH_ROWS), rows))
                packer.add(item)
        if packer.profiles:
            yield packer.batch()

    def _matched(self, part: tuple[int, int]) -> Iterator[Profiles]:
        from .matching import Matcher

        if len(self._listings) > 1:
            options: ReadOptions = {**self.options, "format": None}
            reader = Reader(self._listings[1], options, self.notices, "sequences")
            items = reader.items()
            if part[0] > 1 and options.get("on_error") == "skip":  # the first share lists them
                items = (item for item in items if not isinstance(item, InputError))
            queries = _join(list(self._joined(items)))
        else:
            queries = as_sequences(self._queries, alphabet="protein")
        queries = without_padding(queries)
        self._current = matcher = Matcher(self._reader, queries, part, self._reject)
        for batch in self._packed(matcher.items()):
            if self.options.get("missing") == "blosum62":
                batch.fields["filled"] = batch.fields["source"] == "blosum62"
            if queries.labels is not None:
                batch.fields["label"] = queries.labels[[matcher.ranks[id] for id in batch.ids]]
            yield batch


def _names_files(given: Any) -> bool:
    items = given if isinstance(given, list | tuple) else [given]
    return all(isinstance(item, str | PathLike) for item in items)


def _join(batches: list[Sequences]) -> Sequences:
    if not batches:
        return Sequences(np.empty(0, np.uint8), np.zeros(1, np.int64), [])
    joined = Sequences.concatenate(batches)
    first = {batch.kind: batch for batch in reversed(batches) if batch.kind}
    if len(first) > 1:
        cause = "this looks like DNA or RNA, but other files hold proteins; alphabet= settles it"
        raise InputError(cause, first["nucleotide"].path)
    joined.kind = next(iter(first), None)
    return joined
