"""What a run does about unknown letters, short records, undefined values and the wrong input."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, Profiles, Sequences, offsets_of
from ..batches.views import View
from ..errors import InputError, ParameterError
from ..kernels import MASKED, SHORT, UNANNOTATED, UNDEFINED, Bytes, Integers, Job
from ..report import Report, WarningKind
from ..tables import Alphabet
from .definition import Definition
from .options import Options

MASKED_LETTERS = WarningKind("masked", "with unknown letters, which were masked (left out)")
DROPPED_LETTERS = WarningKind("masked", "with unknown letters, which were dropped")
NO_ANNOTATION = WarningKind("unannotated", "with no annotation, so every term is 0")
TOO_SHORT = {
    "zero": WarningKind("short", "too short, so what is missing counts as 0"),
    "skip": WarningKind("short", "too short, and skipped"),
}


def prepare_input(
    descriptor: Definition, slab: Batch[Any], job: Job, options: Options, view: View | None = None
) -> tuple[Batch[Any], Job]:
    """The records as this descriptor is to see them, and the job that goes with them.

    Given the slab's `view`, they stay views.
    """
    alphabet = descriptor.symbols
    if alphabet is None:
        return slab, job
    sequences: Any = slab.sequences if isinstance(slab, Profiles) else slab
    wants_profiles = descriptor.takes == "profiles"
    _check_kind(descriptor, alphabet, sequences, options)
    coding = alphabet.coding()
    unknown: Integers | None
    if view:
        unknown = view.count_unknown(coding)
    else:
        unknown = job.kernels.count_unknown(job, sequences.letters, coding)
    if unknown is not None and np.count_nonzero(unknown):
        # Windows are padded with masks, which are no fault of the user's data.
        odd = unknown > (sum(sequences.padding) if sequences.facts.padding is not None else 0)
        job.flags[odd] |= MASKED
        known = "".join(alphabet.spellings)
        if options.unknown == "error" and odd.any():
            raise _unknown_letter(sequences, int(odd.argmax()), known)
        if options.unknown == "drop":
            kept = slab if wants_profiles else sequences
            if view:
                kept = kept.viewing(view.without_unknown(coding), kept.names, kept.facts)
            else:
                kept = _without_unknown(kept, known, unknown)
            return kept, job._replace(offsets=kept.offsets)
    return slab if wants_profiles else sequences, job


def _unknown_letter(sequences: Sequences, index: int, known: str) -> InputError:
    padding = int(sequences.padding[0][index])
    rest = sequences[index][padding:].lstrip(known)
    position = len(sequences[index]) - len(rest) + 1
    return sequences.error(index, f"{rest[0]!r} at position {position} is not one of {known}")


def _without_unknown(batch: Batch[Any], known: str, unknown: Integers) -> Batch[Any]:
    """The batch with only its `known` letters, given how many others each record has."""
    others = bytes(range(256)).translate(None, known.encode())
    offsets = batch.offsets - offsets_of(unknown)
    if isinstance(batch, Sequences):  # several times faster than a mask
        letters = np.frombuffer(batch.letters.tobytes().translate(None, others), np.uint8)
        return replace(batch, letters=letters, offsets=offsets)
    positions = np.isin(batch.letters, list(known.encode()))
    return batch.select(slice(None), positions, offsets, batch.names)


def _check_kind(
    descriptor: Definition, alphabet: Alphabet, sequences: Sequences, options: Options
) -> None:
    stated = options.alphabet and ("protein" if options.alphabet == "protein" else "nucleotide")
    if (stated or sequences.kind or alphabet.kind) == alphabet.kind:
        return
    while isinstance(inner := getattr(descriptor, "descriptor", None), Definition):
        descriptor = inner  # that of a region, which sets its alphabet
    found = "DNA or RNA" if alphabet.kind == "protein" else "protein"
    cause = f"this {'is given as' if stated else 'looks like'} {found}"
    cause += f", but {descriptor.name} describes {alphabet.kind}s"
    if alphabet.kind == "protein" and hasattr(descriptor, "alphabet"):
        cause += f" unless it has its own alphabet, as in {descriptor.name}:alphabet=dna"
    if not stated:
        cause += f". If they are {alphabet.kind}s, pass alphabet={alphabet.name!r}"
        cause += f" (--alphabet {alphabet.name})"
    raise InputError(cause, sequences.path)


def report_flags(
    descriptors: Sequence[Definition],
    slab: Batch[Any],
    flags: Bytes,
    options: Options,
    report: Report,
) -> None:
    odd = np.flatnonzero(flags != 0)
    short = odd[flags[odd] & SHORT != 0]
    if len(short):
        neediest = max(descriptors, key=lambda descriptor: descriptor.min_length)
        if options.short == "error":
            raise slab.error(short[0], f"too short: {_shortfall(neediest, slab, short[0])}")
        examples = (f"{slab.names[i]} ({_shortfall(neediest, slab, i)})" for i in map(int, short))
        undefined = WarningKind("short", f"too short, so what is undefined is {_stand_in(options)}")
        report.add(TOO_SHORT.get(options.short, undefined), examples, len(short))
    kinds = {
        MASKED: DROPPED_LETTERS if options.unknown == "drop" else MASKED_LETTERS,
        UNANNOTATED: NO_ANNOTATION,
    }
    for flag, warning in kinds.items():
        found = odd[flags[odd] & flag != 0]
        report.add(warning, (str(slab.names[index]) for index in found), len(found))


def report_undefined(
    descriptor: Definition, slab: Batch[Any], flags: Bytes, options: Options, report: Report
) -> None:
    """Report the records that this descriptor flagged, and clear the flag for the next one."""
    found = np.flatnonzero(flags & UNDEFINED)
    flags[found] ^= UNDEFINED
    cause = f"a zero variance or another case that the formula of {descriptor.name} leaves open"
    warning = WarningKind(
        "undefined", f"with {cause}, so what is undefined is {_stand_in(options)}"
    )
    report.add(warning, (str(slab.names[index]) for index in found), len(found))


def _stand_in(options: Options) -> str:
    if options.fill is None:
        return "NaN (fill= or --fill gives it a number)"
    return f"filled with {options.fill:g}"


def fill_undefined(values: NDArray[Any], fill: float | None) -> None:
    if fill is not None:
        values[~np.isfinite(values)] = fill


def _shortfall(descriptor: Definition, slab: Batch[Any], index: int) -> str:
    length = int(slab.offsets[index + 1] - slab.offsets[index])
    lacking = descriptor.min_length - length
    if lacking <= 0:
        return f"length {length}, with too few known letters"
    usable = getattr(descriptor, "lag", 0) - lacking
    advice = f", or lag <= {usable}" if usable > 0 else ""
    return f"length {length}; {descriptor.name} needs {descriptor.min_length}{advice}"


def check_window_size(descriptors: Sequence[Definition], options: Options, size: int) -> None:
    """Refuse windows that are all too short, unless what they lack is to count as 0."""
    if options.short == "zero":
        return
    for descriptor in (d for d in descriptors if d.min_length > size):
        lag = getattr(descriptor, "lag", 0) - (descriptor.min_length - size)
        advice = f"use lag={lag} or less, or " if lag > 0 else ""
        raise ParameterError(
            f"windows of {size} are too short for {descriptor.name}: "
            f"{advice}cut windows of at least {descriptor.min_length}"
        )
