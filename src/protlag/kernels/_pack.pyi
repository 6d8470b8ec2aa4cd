from .arguments import Bytes, Integers, Marks

def pack_letters(texts: tuple[str | bytes, ...]) -> tuple[Bytes, Integers, Marks | None]:
    """Clean letters, their offsets, and each record's marks unless none needs a look.

    Anything but str or bytes is a TypeError.
    """

def pack_spans(
    text: bytes | bytearray | Bytes, starts: Integers, stops: Integers
) -> tuple[Bytes, Integers, Marks]:
    """Like `pack_letters`, for parts of one text."""
