"""Turn what the parsers give into batches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..batches import Facts, Profiles, Sequences, offsets_of
from ..batches.profiles import NO_PERCENTAGES
from ..errors import InputError
from ..kernels import Bytes
from ..report import Report
from .options import ReadOptions
from .records import ONLY_KEY, AnyBatch, Item, Profile

# Small files, and the pieces between rejects, are joined up to this many letters.
BATCH_LETTERS, RECORD_LETTERS = 1 << 19, 64
MOST_RESERVED = 1 << 30  # bytes, for letters that are yet to be read


def pack_items(items: Iterable[Item], options: ReadOptions, report: Report) -> list[Item]:
    """The items with each run of single profiles as one batch, and small batches joined."""
    checked = (
        item.doubt
        if isinstance(item, Profile) and item.doubt and not options.allow_no_footer
        else item
        for item in items
    )
    packed: list[Item] = []
    for is_single, run in groupby(checked, lambda item: isinstance(item, Profile)):
        if is_single:
            packed.append(pack_profiles(list(run), report))  # type: ignore[arg-type]
        else:
            packed += run
    return list(join_small(packed))


def pack_profiles(profiles: list[Profile], report: Report) -> Profiles:
    for profile in profiles:
        for kind in (
            *profile.warnings,
            *[ONLY_KEY] * (profile.is_key and profile.id == profile.name),
        ):
            report.add(kind, [profile.id])
    percentages = None
    if any(profile.percentages for profile in profiles):
        none = np.int8(NO_PERCENTAGES).tobytes() * 20
        parts = (profile.percentages or none * len(profile.letters) for profile in profiles)
        percentages = np.frombuffer(bytearray().join(parts), np.int8).reshape(-1, 20)
    labels = [profile.label for profile in profiles]
    paths = {profile.path for profile in profiles}
    return Profiles(
        np.frombuffer(bytearray().join([profile.letters for profile in profiles]), np.uint8),
        offsets_of([len(profile.letters) for profile in profiles]),
        [profile.id for profile in profiles],
        np.concatenate([np.empty((0, 20), np.int8), *(profile.matrix() for profile in profiles)]),
        percentages,
        facts=Facts(
            label=None if set(labels) <= {None} else np.array(labels, object),
            source=np.array([profile.source for profile in profiles], object),
            gapped_lambda=np.array([profile.gapped_lambda or np.nan for profile in profiles]),
            has_sequence=np.array([profile.has_sequence for profile in profiles], bool),
        ),
        path=paths.pop() if len(paths) == 1 else None,
    )


def join_small(items: Iterable[Item]) -> Iterator[Item]:
    """Join neighbouring batches while they are small. An error comes after those before it."""
    held: list[AnyBatch] = []
    size = 0
    try:
        for item in items:
            is_batch = isinstance(item, Sequences | Profiles)
            if held and not (is_batch and _kind_of(item) == _kind_of(held[0])):
                yield join_batches(held)
                held, size = [], 0
            if not isinstance(item, Sequences | Profiles):
                yield item
                continue
            held.append(item)
            size += (len(item.letters) + RECORD_LETTERS * len(item)) * _letter_cost(item)
            if size >= BATCH_LETTERS:
                yield join_batches(held)
                held, size = [], 0
    except InputError:
        yield from [join_batches(held)] if held else []
        raise
    if held:
        yield join_batches(held)


def join_batches(batches: list[AnyBatch]) -> AnyBatch:
    joined = type(batches[0]).concatenate(batches)  # type: ignore[arg-type]
    first = {_kind_of(batch): batch for batch in reversed(batches) if _kind_of(batch)}
    if len(first) > 1:
        cause = "this looks like DNA or RNA, but other files hold proteins; alphabet= settles it"
        raise InputError(cause, first["nucleotide"].path)
    if isinstance(joined, Sequences):
        joined.kind = next(iter(first), None)
    return joined


def pool_letters(batches: Iterable[AnyBatch], expected: int) -> tuple[Bytes, list[AnyBatch]]:
    """All the letters end to end, and the batches without them.

    Each batch's memory then serves the next, which costs far less than fresh pages do.
    """
    letters, end, rest = np.empty(min(expected, MOST_RESERVED), np.uint8), 0, []
    for batch in batches:
        start, end = end, end + len(batch.letters)
        if end > len(letters):
            letters.resize(end + end // 4, refcheck=False)
        letters[start:end] = batch.letters
        rest.append(replace(batch, letters=np.empty(0, np.uint8)))
    if 2 * end < len(letters):
        letters.resize(end, refcheck=False)
    return letters[:end], rest


def _kind_of(item: Item) -> str | None:
    return item.kind if isinstance(item, Sequences) else None


def _letter_cost(batch: AnyBatch) -> int:
    return 40 if isinstance(batch, Profiles) else 1
