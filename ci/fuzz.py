"""Feed mutated input to the compiled scanners, best on a build with AddressSanitizer.

    python ci/fuzz.py [--seconds 600] [--seed 0] [SCANNER...]

Besides surviving, each scanner must agree with a plain statement of its rule.
"""

import argparse
import csv
import io
import random
import re
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from protlag.io.files import Block, InputFile
from protlag.io.formats import mmseqs, psiblast
from protlag.io.options import ReadOptions
from protlag.kernels import Mark, _pack, _render, _scan, _texts, available_backends
from protlag.kernels.profile_text import scan_plain_profiles, scan_rows
from protlag.report import Report

EXAMPLES = Path(__file__).parents[1] / "examples"
SAMPLES = Path(__file__).parents[1] / "tests/io/samples"
PSIBLAST = psiblast.parser(InputFile("", b""), ReadOptions())
MMSEQS = mmseqs.parser(InputFile("", b""), ReadOptions())
PIECES = [
    *(bytes([byte]) for byte in b'>;#*,"-.+eE \t\r\n\0\xc2\xa0\xef0159AXaz@[`{'),
    *(b"\n>", b"\r\n", b"\xef\xbb\xbf", b"\xc2\xa0", b"-I", b"100", b"-128", b"1e999", b"9" * 25),
]
NUMBER = rb"-?[\d.]+(?:[eE][-+]?\d+)?"
NOT_LETTERS = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z*]", bytes([byte])))


def mutate(text: bytes, generator: random.Random) -> bytes:
    data = bytearray(text)
    for _ in range(generator.choice([1, 1, 2, 4, 20])):
        start = generator.randrange(len(data) + 1)
        stop = start + generator.choice([0, 1, 1, 1, 3, 17, 200])
        kind = generator.randrange(10)
        if kind < 5:
            data[start:stop] = generator.choice(PIECES)
        elif kind < 7:
            data[start:stop] = generator.randbytes(stop - start)
        elif kind < 8:
            data[start:stop] *= generator.choice([0, 2, 30])
        elif kind < 9:
            del data[start:stop]
        else:
            del data[start:]
    return bytes(data)


def exact_copy(text: bytes) -> memoryview:
    """Unlike bytes, it has no NUL after it to hide a read past the end."""
    return np.frombuffer(text, np.uint8).copy().data


def check_fasta(text: bytes) -> None:
    letters, records, lines = _scan.scan_fasta(exact_copy(text))
    assert (np.diff(records["letters_end"]) >= 0).all()
    assert records["letters_end"][-1] == len(letters)
    assert not re.search(rb"[^A-Z*]", letters.tobytes())
    assert lines == len(re.findall(rb"\r\n|\r|\n", text))


def check_rows(text: bytes) -> None:
    for has_percentages in (True, False):
        found = scan_rows(text, 0, 1, has_percentages)
        for backend in available_backends():
            assert found == scan_rows(text, 0, 1, has_percentages, backend)
        letters, scores, _, _, end = found
        assert len(scores) in (20 * len(letters), 160 * len(letters))
        assert end <= len(text)
        if letters:
            fields = re.findall(NUMBER, re.sub(rb"^\s*\d+\s*.", b"", text[:end], count=1))
            dtype = np.int8 if len(scores) == 20 * len(letters) else np.float64
            assert np.frombuffer(scores, dtype)[:20].tolist() == list(map(float, fields[:20]))
    # Blanks take another path than tabs do.
    assert found == scan_rows(text.replace(b"\t", b" "), 0, 1, False)


def check_numbers(text: bytes) -> None:
    values, end = _scan.scan_numbers(exact_copy(text))
    fields = re.findall(rb"\*|" + NUMBER, text[:end])
    assert values.tolist() == [float(field.replace(b"*", b"inf")) for field in fields]
    codes = np.frombuffer(text, np.uint8)[: len(text) // 7 * 7].reshape(-1, 7) % 32
    assert (_scan.weigh_columns(codes, _scan.count_columns(codes)) >= 0).all()
    _texts.find_repeats(values.view(np.int64), np.zeros(len(text) % 9, np.int64), True)


def check_states(text: bytes) -> None:
    numbers, letters, places, stop = _scan.scan_states(exact_copy(text), b"nn.c$l")
    assert len(numbers) == len(letters) == len(places) - 1
    assert places[-1] <= stop <= len(text)
    for row, place in zip(numbers.tolist(), places, strict=False):
        fields = re.findall(rb"\*|" + NUMBER, text[place:])[:2]
        assert row == [float(field.replace(b"*", b"inf")) for field in fields]


def check_letters(text: bytes) -> None:
    letters, _, marks = _pack.pack_letters((text,))
    end = marks["stray"][0] if marks is not None and marks["bits"][0] & Mark.STRAY else len(text)
    clean = text[:end]
    assert not re.search(rb"[^A-Za-z0-9*.\s\xc2\xa0-]", clean)
    assert not re.match(rb"[A-Za-z*.\s-]", text[end:])
    assert letters.tobytes() == clean.translate(None, NOT_LETTERS).upper().removesuffix(b"*")
    whole = np.array([0]), np.array([len(text)])
    assert _pack.pack_spans(exact_copy(text), *whole)[0].tobytes() == letters.tobytes()
    data, offsets = _texts.gather(exact_copy(text), *whole)
    assert _texts.decode(data, offsets) == [text.decode(errors="backslashreplace")]
    assert _texts.hash_each(data, offsets).all()
    assert len(_texts.natural_keys([text.decode("latin-1")])) == 1
    _pack.pack_letters((text.decode("latin-1"), b"", text[len(text) // 2 :]))


def check_cells(text: bytes) -> None:
    _scan.split_cells(exact_copy(text), ord(" "), 50)
    copy = exact_copy(text)
    spans, firsts, _, _, fault = _scan.split_cells(copy, ord(","), 10**6)
    _scan.find_words(copy, spans[:, 0], spans[:, 1], (b"total", b"x"))
    if fault or not text.isascii() or re.search(rb'[^ -~\r\n]|" ', text):
        return
    cells = [bytes(copy[start:end]).decode() for start, end in spans]
    rows = [cells[first:last] for first, last in pairwise(firsts)]
    expected = csv.reader(io.StringIO(text.decode(), newline=""), skipinitialspace=True)
    assert list(filter(any, rows)) == list(filter(any, ([c.strip() for c in r] for r in expected)))


def check_profiles(text: bytes) -> None:
    letters, _, scores, percentages, lambdas = scan_plain_profiles(
        exact_copy(text), np.array([0, len(text)])
    )
    if len(letters) and np.isnan(lambdas[0]):
        (profile,) = MMSEQS.parse(Block(text, ""), Report())[0]
        assert (letters.tobytes(), scores.tobytes()) == (profile.letters, profile.scores)
        assert not profile.warnings
    elif len(letters):
        (profile,) = PSIBLAST.parse(Block(text, ""), Report())[0]
        found = letters.tobytes(), scores.tobytes(), percentages.tobytes()
        assert found == (profile.letters, profile.scores, profile.percentages)


def check_render(text: bytes) -> None:
    for dtype in (np.float64, np.float32):
        values = np.frombuffer(text[: len(text) // 8 * 8], dtype).copy()
        _render.render_lines([], values[None], ord(" "), True)
        line = _render.render_lines([], values[None], ord(" "), False).tobytes()
        read = np.array(list(map(float, line.split()))).astype(dtype)
        assert np.array_equal(read, values, equal_nan=True)


def seeds_of_rows() -> list[bytes]:
    files = [path.read_bytes().splitlines(True)[3:-6] for path in sorted(EXAMPLES.glob("pssm/*"))]
    seeds = [b"".join(rows[:count]) for rows in files for count in (1, 2, 4)]
    seeds += [re.sub(rb"(?m)^(.{69}).*", rb"\1", seed) for seed in seeds[:6]]
    seeds += [re.sub(rb" (-\d) ", rb" \1.25 ", seed) for seed in seeds[:3]]
    seeds += [re.sub(rb" +", b"\t", seed) for seed in seeds[-9:-3] * 3]
    return [*seeds * 10, b"".join(b"%5d%s" % (row + 1, files[0][0][5:]) for row in range(2100))]


def list_targets() -> dict[str, tuple[Callable[[bytes], None], list[bytes]]]:
    """Each scanner's check, and the texts to mutate."""
    fasta = (EXAMPLES / "proteins.fasta").read_bytes()
    lines = next(EXAMPLES.glob("pssm/*")).read_bytes().splitlines(True)
    table = b"".join((SAMPLES / "three.tsv").read_bytes().splitlines(True)[:7])
    return {
        "fasta": (check_fasta, [fasta[:40], fasta[:200], fasta[:900], b">a\nMK*\n" * 30]),
        "cells": (check_cells, [b'id,seq\r\n"a ""b""", MKV\n\n"c,\nd",,\n' * 3, b'"']),
        "profiles": (check_profiles, [b"".join(lines[:6] + lines[-7:]), table]),
        "states": (check_states, [b"1 2.5 x k\n a line\n2 * - m \n\n 0 0\n" * 3]),
        "render": (check_render, [np.arange(-3, 9, 0.7).tobytes(), bytes(64)]),
        "rows": (check_rows, seeds_of_rows()),
        "numbers": (
            check_numbers,
            [b"1 -2,3.5\t*\n-7-12 1e-3 0.12345678901234567 " * 3, b"-32768"],
        ),
        "letters": (check_letters, [*fasta.split(b"\n")[1:3], b"mk*", b"1 MKV-LA.GHW\n" * 5]),
    }


def main() -> None:
    targets = list_targets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scanners", nargs="*", default=list(targets))
    parser.add_argument("--seconds", type=float, default=600, help="for each scanner")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.scanners:
        check, seeds = targets[name]
        generator, count = random.Random(arguments.seed), 0
        deadline = time.monotonic() + arguments.seconds
        while time.monotonic() < deadline:
            text = mutate(generator.choice(seeds), generator)
            try:
                check(text)
            except AssertionError as error:
                error.add_note(f"input: {text[:2000]!r}")
                raise
            count += 1
        print(f"{name}: {count} inputs in {arguments.seconds:g} s, no finding")


if __name__ == "__main__":
    main()
