"""Say why a row of scores could not be read."""

import re

from ..files import decode

NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def describe_row(text: bytes, start: int, done: int, first_position: int, columns: bytes) -> str:
    """The cause for the line at `start`, which follows `done` good rows."""
    line = decode(re.split(rb"[\r\n]", text[start : start + 2000], maxsplit=1)[0])
    fields = re.findall(r"-?(?:[eE]-|[^\s-])+|-", line)
    row = f"row {done + 1}"
    if not fields or not re.fullmatch("[0-9]{1,12}", fields[0]):
        return f"expected {row} or the end of the profile, not {line.strip()[:40]!r}"
    position, expected = int(fields[0]), first_position + done
    if position != expected and len(fields) > 1:
        if done:
            return f"position {position} follows {expected - 1}"
        return f"the first position is {position}, not {expected}"
    if len(fields) > 1 and not re.fullmatch("[A-Za-z*]", fields[1]):
        return f"{row} has {fields[1][:20]!r} where its residue should be"
    for index, (field, column) in enumerate(zip(fields[2:], columns.decode(), strict=False)):
        if field == "-I":
            return f"-I (minus infinity) in {row}, column {column}; scores must be finite"
        if field != "-" and not re.fullmatch(NUMBER, field):
            return f"{field[:20]!r} in {row}, column {column} is not a finite number"
        if index >= 20 and field != "-" and not 0 <= float(field) <= 100:
            return f"{field[:20]} in {row}, column {column} is not a percentage"
    usual = 44 if len(columns) > 20 else 22
    if len(fields) < usual:
        return f"truncated in {row}: it has {len(fields)} of {usual} fields"
    return f"{row} has {len(fields)} fields that do not fit the heading and the other rows"
