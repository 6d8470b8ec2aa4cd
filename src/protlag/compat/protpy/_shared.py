"""What protpy's modules have in common."""

from typing import Any

from ..calls import aaindex_id, made, row_of
from ..frames import as_frame
from ..routing import require


def in_capitals(sequence: str) -> str:
    require(sequence.isascii(), "the sequence is not ASCII")
    return sequence.upper()


def frame_of(kind: Any, sequence: str, **parameters: Any) -> Any:
    descriptor = made(kind, **parameters)
    return as_frame(descriptor, row_of(descriptor, in_capitals(sequence)))


def usable_lag(sequence: str, lag: int, spare: int = 1) -> int:
    """protpy takes 30 in place of a lag that does not fit the sequence."""
    return lag if lag + spare <= len(sequence) else 30


def frozen_ids(properties: Any) -> tuple[str, ...]:
    require(type(properties) is list, "properties is not a list")
    return tuple(map(aaindex_id, properties))
