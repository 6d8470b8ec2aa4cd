"""What protpy's modules have in common."""

from typing import Any

from ..calls import made, row_of
from ..frames import as_frame


def frame_of(kind: Any, sequence: str, **parameters: Any) -> Any:
    descriptor = made(kind, **parameters)
    return as_frame(descriptor, row_of(descriptor, sequence))
