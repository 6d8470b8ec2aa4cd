"""PSI-BLAST's checkpoint, from -out_pssm: ASN.1 as text."""

import re

import numpy as np

from ...kernels import Floats, _scan
from ..files import InputFile, decode
from ..options import ReadOptions
from ..records import COLUMNS, Parser, Profile
from .sections import ParseError, section_parser

ALPHABET = b"-ABCDEFGHIKLMNPQRSTVWXYZU*OJ"
STANDARD = [ALPHABET.index(letter) for letter in COLUMNS]
LETTERS = ALPHABET.replace(b"-", b"X").ljust(256, b"X")
UNUSED = -32768
TITLE = re.compile(rb'\btitle\s+"\s*([^\s"]*)(?:[^"]|"")*+"')


def parser(file: InputFile, options: ReadOptions) -> Parser:
    return section_parser(b"PssmWithParameters", _parse)


def _parse(text: bytes) -> Profile:
    size = re.search(rb"numRows\s+(2[5-8]),\s*numColumns\s+([1-9]\d{0,8}),", text)
    if not size or re.search(rb"isProtein\s+FALSE", text[: size.start()]):
        raise ParseError("not the checkpoint of a protein: expected numRows 28 and numColumns")
    shape = int(size[2]), int(size[1])
    by_row = bool(re.match(rb"\s*byRow\s+TRUE", text[size.end() : size.end() + 100]))

    def standard_columns(values: Floats) -> Floats:
        matrix = values.reshape(shape[::-1]).T if by_row else values.reshape(shape)
        return matrix.take(STANDARD, axis=1)

    final = re.compile(rb"finalData\s*\{\s*scores\s*\{").match(text, text.rfind(b"finalData"))
    if not final:
        raise ParseError(
            "the checkpoint has no scores: it is truncated, or holds frequencies alone"
        )
    values, length = _scan.scan_numbers(memoryview(text)[final.end() :])
    end = final.end() + length
    if len(values) != shape[0] * shape[1] or not text.startswith(b"}", end):
        cause = f"truncated or damaged: {len(values):,} scores, not {shape[0] * shape[1]:,}"
        raise ParseError(cause, end)
    rest = text[end:]
    if rest.count(b"}") - rest.count(b"{") < 4:  # the scores, their block, the matrix, the whole
        raise ParseError("truncated after the scores", len(text) - 1)
    scores = standard_columns(values)
    if (unusable := np.argwhere((scores <= UNUSED) | (scores == np.inf))).size:
        row, column = unusable[0]
        raise ParseError(f"row {row + 1}, column {chr(COLUMNS[column])} has no finite score", end)
    if factor := re.search(rb"scalingFactor\s+([1-9]\d{0,8})", rest):
        scores /= int(factor[1])

    title = TITLE.search(text, 0, max(text.find(b"seq-data"), 0))
    letters = _query(text, title.end() if title else 0, shape[0])
    profile = Profile.of("psiblast", letters or b"X" * shape[0], scores)
    profile.has_sequence, profile.name = bool(letters), title and decode(title[1])
    if scale := re.search(rb"lambda\s*\{\s*(\d{1,20}),\s*10,\s*(-?\d\d?)\s*\}", rest):
        profile.gapped_lambda = int(scale[1]) * 10.0 ** int(scale[2])
    if (frequencies := _frequencies(text, len(values), final.start())) is not None:
        percentages = standard_columns(frequencies) * 100 + 0.5
        profile.percentages = percentages.astype(np.int8).tobytes()
    return profile


def _query(text: bytes, start: int, length: int) -> bytes | None:
    if (start := text.find(b"seq-data", start)) < 0:
        return None
    letters = b""
    if coded := re.compile(rb"seq-data\s+ncbistdaa\s+'([\dA-F\s]*)'H").match(text, start):
        digits = b"".join(coded[1].split()).decode()
        letters = bytes.fromhex(digits[: len(digits) & ~1]).translate(LETTERS)
    elif spelt := re.compile(rb'seq-data\s+\w+aa\s+"([A-Z*\s]*)"').match(text, start):
        letters = b"".join(spelt[1].split())
    if len(letters) != length:
        raise ParseError(
            f"the query has {len(letters):,} letters, but numColumns is {length:,}", start
        )
    return letters


def _frequencies(text: bytes, count: int, stop: int) -> Floats | None:
    """The weighted frequencies. Each is written { mantissa, 10, exponent }."""
    start = text.find(b"weightedResFreqsPerPos", 0, stop)
    if start < 0:
        return None
    end = text.find(b"freqRatios", start, stop)
    block = text[start + len(b"weightedResFreqsPerPos") : end if end > 0 else stop]
    numbers, _ = _scan.scan_numbers(block.translate(None, b"{} "))
    if len(numbers) != 3 * count:
        raise ParseError(f"{len(numbers) // 3:,} weighted frequencies, not {count:,}", start)
    with np.errstate(all="ignore"):
        frequencies = numbers[::3] * 10 ** numbers[2::3]
    if not ((frequencies >= 0) & (frequencies < 1.005)).all():
        raise ParseError("a weighted frequency is not between 0 and 1", start)
    return frequencies
