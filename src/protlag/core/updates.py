"""Kernels that update a parent's sums, in place of those that a descriptor asks for.

A descriptor's `compute` runs as it is, on a batch without tracks and with these as its job's
kernels. So what it makes of its sums is written once, for whole records and for views alike.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, cast

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch
from ..batches.views import View, codes_of
from ..kernels import Bytes, Coding, Floats, Integers, Job, Scales, Scaling, Statistic
from ..kernels.spans import PairTerms, Spans, scale_terms, table_terms
from .definition import Definition

MOST_WORDS = 1 << 14  # a wider row is mostly zeros, which counting afresh never visits


class NotUpdated(Exception):
    """Updating would not be exact for a record of more than `longest` positions."""

    def __init__(self, longest: int = 0) -> None:
        self.longest = longest


def update(descriptor: Definition, batch: Batch[Any], out: Floats, job: Job, longest: int) -> None:
    """Do what `descriptor.compute` does, or raise NotUpdated. `batch` must have a view."""
    view = batch.view
    assert view is not None
    tracks: Any = {k: v if v is None else _Unread(v) for k, v in view.origin.tracks.items()}
    stand_in = replace(batch, **{name: tracks[name] for name in batch.tracks})
    kernels: Any = Updates(view, job, longest)
    descriptor.compute(stand_in, out, job._replace(kernels=kernels))


class _Unread:
    """Stands for a track that has not been copied. Any look at its values ends the update."""

    def __init__(self, source: NDArray[Any]) -> None:
        self.source, self.itemsize = source, source.itemsize

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NotUpdated

    __getattr__ = __getitem__ = __len__ = __array__ = _refuse


class Updates:
    """The kernels of a backend, with the same arguments, for the records of a view."""

    def __init__(self, view: View, job: Job, longest: int) -> None:
        self.view, self.job, self.longest = view, job, longest
        starts, stops = np.ascontiguousarray(view.starts), np.ascontiguousarray(view.stops)
        order = np.argsort(starts, kind="stable")
        self.spans = Spans(starts, stops, view.changes, view.places, view.letters, order)

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name not in ("pseudo_composition", "rescale_counts", "standard_scores"):
            raise NotUpdated
        return cast("Callable[..., None]", getattr(self.job.kernels, name))  # they see only rows

    def word_counts(
        self,
        job: Job,
        letters: _Unread,
        coding: Coding,
        places: Sequence[int],
        out: Floats,
        relative: bool = True,
        columns: NDArray[np.int32] | None = None,
        totals: Integers | None = None,
    ) -> None:
        if out.shape[1] > MOST_WORDS:
            raise NotUpdated
        key = ("words", coding, *places, None if columns is None else columns.tobytes())
        arguments = coding.radix**coding.word, places, out, relative, columns, totals
        self._walk(self.job.kernels.update_words, key, *self._coded(coding), *arguments)

    def lagged_lookups(
        self,
        job: Job,
        letters: _Unread,
        coding: Coding,
        table: Floats,
        out: Floats,
        mean: bool = True,
        unit: float = 0,
    ) -> None:
        self._pairs(table.tobytes(), partial(table_terms, table[None]), coding, out[:, None], mean)

    def scale_products(
        self,
        job: Job,
        letters: _Unread,
        coding: Coding,
        scales: Scales,
        channels: Integers,
        statistic: Statistic,
        out: Floats,
        composition: Floats | None = None,
    ) -> None:
        averaged = out.shape[1] < len(channels)
        key = (*(array.tobytes() for array in (*scales[:2], channels)), statistic, averaged)
        self._pairs(key, partial(scale_terms, scales, channels, statistic, averaged), coding, out)
        if composition is not None:
            self.word_counts(job, letters, coding, (0,), composition)

    def profile_products(
        self,
        job: Job,
        scores: _Unread,
        lags: range,
        out: Floats,
        statistic: Statistic = Statistic.PRODUCT,
        scaling: Scaling = Scaling.NONE,
        lookup: Floats | None = None,
        mean: bool = True,
    ) -> None:
        are_whole = scores.itemsize == 1 and scaling == Scaling.NONE and lookup is None
        if not are_whole or lags.start != 1 or statistic == Statistic.SQUARED_DIFFERENCE:
            raise NotUpdated
        key, kernel = ("products", lags, out.shape[1]), self.job.kernels.update_products
        self._walk(kernel, key, scores.source, self.spans, len(lags), out, statistic, mean)

    def _pairs(
        self,
        key: Hashable,
        make_terms: Callable[[], PairTerms],
        coding: Coding,
        out: Floats,
        mean: bool = True,
    ) -> None:
        terms = self.view.origin.remember(("terms", key), make_terms)
        if self.longest > terms.longest:
            raise NotUpdated(terms.longest)
        key = ("pairs", key, coding, out.shape[2])
        self._walk(self.job.kernels.update_pairs, key, *self._coded(coding), terms, out, mean)

    def _coded(self, coding: Coding) -> tuple[Bytes, Spans]:
        """The parents as codes, and the records' places in those."""
        origin, spans = self.view.origin, self.spans
        if coding.word > 1:
            if len(spans.places):  # a letter is then part of several codes
                raise NotUpdated
            spans = spans._replace(stops=np.maximum(spans.stops - coding.word + 1, spans.starts))
        codes = origin.remember(("codes", coding), partial(_word_codes, origin.letters, coding))
        return codes, spans._replace(codes=codes_of(spans.codes, coding))

    def _walk(
        self,
        kernel: Callable[..., None],
        key: Hashable,
        track: NDArray[Any],
        spans: Spans,
        *arguments: object,
    ) -> None:
        """Start from where an earlier slab ended, so that a long parent is summed only once."""
        origin = self.view.origin
        state = bytearray(origin.remember(key, bytearray))
        kernel(self.job, track, spans, state, *arguments)
        origin.keep(key, state)


def _word_codes(letters: Bytes, coding: Coding) -> Bytes:
    """The code of the word that starts at each position."""
    singles = codes_of(letters, coding)
    codes, masked = singles.copy(), singles == coding.radix
    for shift in range(1, coding.word):
        codes[:-shift] = codes[:-shift] * coding.radix + singles[shift:]
        masked[:-shift] |= singles[shift:] == coding.radix
        masked[-shift:] = True
    codes[masked] = coding.radix**coding.word
    return codes
