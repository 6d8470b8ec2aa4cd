"""Outputs of other tools, and how close ours must be."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
RECORDED = ROOT / "tests" / "recorded"


def assert_close(found, expected, tolerance=1e-12):
    """|difference| <= tolerance * max(1, |expected|), with NaN in the same places."""
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    assert found.shape == expected.shape
    scale = np.fmax(1, np.abs(expected))
    np.testing.assert_allclose(found / scale, expected / scale, rtol=0, atol=tolerance)


@cache
def recorded(kind, tool):
    """The record of one tool, for `kind` "sequence" or "profile"."""
    return json.loads(gzip.decompress((RECORDED / kind / f"{tool}.json.gz").read_bytes()))


def sequence_case(tool, name):
    """A case, with its input added as `sequences`."""
    case = next(case for case in recorded("sequence", tool)["cases"] if case["name"] == name)
    records = (RECORDED / "sequence" / case["input"]).read_text().split(">")[1:]
    by_id = {record.split()[0]: "".join(record.splitlines()[1:]) for record in records}
    return {**case, "sequences": [by_id[name] for name in case["ids"]]}


def profile_cases(tool, function):
    """The cases that gave values, with the file's `scores` added, as read without protlag."""
    return [
        {**case, "scores": profile_columns(case["file"])[1]}
        for case in recorded("profile", tool)["cases"]
        if case["function"] == function and "values" in case
    ]


@cache
def profile_columns(name):
    """The letters, scores and percentages of a recorded profile."""
    lines = (RECORDED / "profile" / "pssm" / name).read_text().splitlines()
    rows = [fields for fields in map(str.split, lines) if len(fields) == 44]
    numbers = np.array([row[2:42] for row in rows], dtype=int)
    return "".join(row[1] for row in rows), numbers[:, :20], numbers[:, 20:]
