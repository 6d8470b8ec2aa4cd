"""The one way in for files: batches of sequences or profiles, from whatever the user named."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from typing import Any, cast

import numpy as np

from ..batches import Profiles, Sequences, as_sequences
from ..batches.cleaning import without_padding
from ..batches.facts import NO_FACTS
from ..core.definition import Kind
from ..core.sources import Sources
from ..errors import InputError, ParameterError
from ..kernels import default_threads
from ..report import Report
from ..workers import Workers
from .checksums import FILES_AT_A_TIME, Checksum, FileSet
from .discovery import InputList
from .labelling import labelled_by_name
from .matching import Matcher
from .options import PLACES, Inputs, ReadOptions
from .ordering import Pass
from .output.rows import FIELDS, Fields
from .packing import join_batches, join_small, pack_profiles, pool_letters
from .reader import Reader
from .records import AnyBatch, Item
from .repeats import SeenIds

Shard = tuple[int, int]  # its number, from 1, and how many there are


class Source:
    """An input whose files have been found. Nothing is parsed until `batches` or `read`."""

    def __init__(
        self,
        inputs: Inputs,
        options: ReadOptions,
        kind: Kind | None,
        report: Report,
        takes_checksums: bool = True,
    ) -> None:
        """`kind` is what the files must hold, or None to go by the first of them."""
        self.options = options
        self.lists = [InputList(inputs, report, may_lack_hits=options.sequences is not None)]
        if options.sequences is not None:
            if kind == "sequences":
                raise ParameterError("sequences= goes with profiles: use read_profiles")
            kind = "profiles"
            if _names_files(options.sequences):
                self.lists.append(InputList(options.sequences, report))
        paths = [path for found in self.lists for path in found.paths]
        with Workers(self.threads if len(paths) > FILES_AT_A_TIME else 1) as workers:
            self.files = FileSet(paths + [fspath(p) for p in [options.lookup] if p], workers)
        self.reader = Reader(self.lists[0], self.files, 0, options, kind, takes_checksums)
        self.kind = self.reader.kind
        is_alone = self.kind == "profiles" and options.sequences is None
        self._splits_names = is_alone and (options.label or "").startswith("header")
        is_column = options.label not in (None, *PLACES) and not self._splits_names
        if is_alone and (is_column or options.keep):
            raise ParameterError(
                "profiles have no columns: give their table with sequences= (--sequences), "
                "or label them by 'file', 'folder' or 'header'"
            )
        self.checksums: dict[int, Checksum] = {}  # of what has been read, by its place in `files`
        self.sources = Sources()  # of the profiles that have been read
        self._reading: Pass | Matcher | None = None

    @cached_property
    def threads(self) -> int:
        return self.options.threads or default_threads()

    @property
    def fields(self) -> Fields:
        """The columns that its records carry to an output."""
        given = getattr(self.options.sequences, "facts", NO_FACTS)
        has_fields = {
            "label": self.options.label or given.label is not None,
            "filled": self.options.missing == "blosum62",
        }
        kept = dict.fromkeys(given.kept or self.options.keep or (), "object")
        return {name: FIELDS[name] for name, is_there in has_fields.items() if is_there} | kept

    @property
    def pipes(self) -> list[int]:
        """The file descriptors of standard input and pipes, which may be redirected from a file."""
        return [number for found in self.lists for number in found.file_descriptors]

    @property
    def pipe_digest(self) -> str | None:
        """The SHA-256 of standard input or a pipe, once it is exhausted."""
        pipes = (found.pipe for found in self.lists)
        return next((pipe.digest.hexdigest() for pipe in pipes if pipe and pipe.ended), None)

    @property
    def progress(self) -> float | None:
        """The fraction of the shard that has been read, if that is known."""
        return self._reading.progress if self._reading else None

    def batches(
        self, workers: Workers, report: Report, shard: Shard = (1, 1)
    ) -> Iterator[AnyBatch]:
        """The records of a shard, in input order."""
        if shard[1] > 1 and any(found.pipe for found in self.lists):
            raise ParameterError("standard input and pipes cannot be split into parts")
        self._reading = reading = Pass(self.reader, workers, self.checksums)
        items: Iterable[Item]
        if self.options.sequences is None:
            items = reading.shard(*shard, report)
        else:
            self._reading = Matcher(reading, self._queries(workers, report, shard[0] == 1), shard)
            items = self._reading.items(report)
        seen, first = SeenIds(), Sources()
        batches = self._accepted(items, report)
        if self._splits_names:
            batches = labelled_by_name(batches, str(self.options.label))
        for batch in batches:
            seen.add(batch.names, report)
            if isinstance(batch, Profiles):
                self.sources |= Sources.of(batch)
                first = (
                    first.report_mixture(batch, report) if self.sources.is_mixed else self.sources
                )
            yield batch
        self.files.check_unchanged(workers)

    def read(self, report: Report) -> AnyBatch:
        """All the records as one batch."""
        size = int(self.reader.sizes.sum())
        is_small = size < 1 << 22  # starting threads would take longer
        with Workers(1 if is_small else self.threads) as workers:
            batches = self.batches(workers, report)
            if is_small or self.kind == "profiles":
                return _joined(list(batches), self.kind)
            letters, rest = pool_letters(batches, size)
            return replace(_joined(rest, self.kind), letters=letters)

    def _accepted(self, items: Iterable[Item], report: Report) -> Iterator[AnyBatch]:
        def without_errors() -> Iterator[Item]:
            for item in items:
                if not isinstance(item, InputError):
                    yield item
                elif self.options.on_error == "skip":
                    report.reject(item)
                else:
                    raise item

        return join_small(without_errors())  # type: ignore[return-value]

    def _queries(self, workers: Workers, report: Report, is_first_shard: bool) -> Sequences:
        """Every shard reads all of them, and the first reports on them."""
        if len(self.lists) == 1:
            label = None if self.options.label in PLACES else self.options.label
            columns: Any = {"label": label, "keep": self.options.keep}
            return without_padding(
                as_sequences(self.options.sequences, alphabet="protein", **columns)
            )
        options, first = replace(self.options, format=None), len(self.lists[0].paths)
        reader = Reader(
            self.lists[1], self.files, first, options, "sequences", self.reader.takes_checksums
        )
        report = report if is_first_shard else Report()
        items = Pass(reader, workers, self.checksums).shard(1, 1, report)
        queries = cast(Sequences, _joined(list(self._accepted(items, report)), "sequences"))
        if options.label == "folder" and len(set(queries.fields.get("label", ()))) == 1:
            queries.facts = replace(queries.facts, label=None)  # so the profiles' folders count
        return without_padding(queries)


def _names_files(given: object) -> bool:
    items = given if isinstance(given, list | tuple) else [given]
    return all(isinstance(item, str | PathLike) for item in items)


def _joined(batches: list[AnyBatch], kind: Kind) -> AnyBatch:
    if batches:
        return join_batches(batches)
    if kind == "profiles":
        return pack_profiles([], Report())
    return Sequences(np.empty(0, np.uint8), np.zeros(1, np.int64), [])
