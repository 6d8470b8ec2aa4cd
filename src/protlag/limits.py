"""Sizes past which input is refused. Each is far above real use."""

from ._platform import physical_memory
from .errors import ParameterError

MAX_RECORD_LENGTH = 20_000_000  # residues or bases; titin has 35,000
MAX_HEADER_LENGTH = 1_000_000  # bytes
MAX_LAG = 10_000
MAX_WIDTH = 5_000_000  # columns in a row; all protein 5-mers take 3,200,000


def format_bytes(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB"):
        if size < 1000:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} PB"


def check_width(width: int, subject: object) -> None:
    if width > MAX_WIDTH:
        raise ParameterError(
            f"{subject} has {width:,} columns, or {format_bytes(8 * width)} for each record; "
            f"the limit is {MAX_WIDTH:,} columns"
        )


def check_fits_in_memory(rows: int, width: int, itemsize: int) -> None:
    size = rows * width * itemsize
    if size > 1 << 28 and size > physical_memory():
        raise ParameterError(
            f"{rows:,} rows of {width:,} columns need {format_bytes(size)}, which is more memory "
            "than this machine has; encode_file writes them to a file a batch at a time"
        )
