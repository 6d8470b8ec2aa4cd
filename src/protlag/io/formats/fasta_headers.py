"""Labels in FASTA headers such as >name|label."""

import re

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

DATABASES = ("sp", "tr", "gi")
SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "independent", ""}


def label_field(label: str | None, headers: list[str], path: str) -> int | None:
    """The field that holds the label, from 1. Plain "header" is 2, unless that is in doubt."""
    if label is None:
        return None
    if not (chosen := re.fullmatch(r"header(?::([1-9][0-9]{0,3}))?", label)):
        cause = "'header' reads >name|label, and 'header:3' the third field of >name|set|label"
        raise InputError(f"FASTA has no column {label!r}; {cause}", path)
    if chosen[1]:
        return int(chosen[1])
    rows = [header.split("|") for header in headers]
    _, *fields = map(set, zip(*rows, strict=False)) if rows else [set()]
    others = [values for values in fields[1:] if not SPLITS.issuperset(map(str.lower, values))]
    if others and rows[0][0] not in DATABASES:
        has_other_classes = any(1 < len(values) <= len(rows) // 2 for values in others)
        is_name_of_set = len(fields[0]) == 1 and (has_other_classes or not _are_numbers(fields[0]))
        if is_name_of_set or any(map(_are_numbers, others)):
            choices = " or ".join(f"{n} for {text!r}" for n, text in enumerate(rows[0][1:], 2))
            cause = f"more than one field could be the label; pass label='header:N' with {choices}"
            raise InputError(f"{cause} (--label header:N)", path, record=headers[0][:100])
    return 2


def split_labels(
    headers: list[str], field: int
) -> tuple[list[str], NDArray[np.object_], dict[int, str]]:
    """The ids, the labels, and the cause for each header that has no label in that field."""
    ids, labels, causes = list(headers), np.empty(len(headers), object), {}
    for index, header in enumerate(headers):
        parts = header.split("|")
        is_database_id = parts[0] in DATABASES and len(parts) > 2
        if len(parts) < field or not parts[field - 1]:
            causes[index] = f"the header has no label in field {field}: expected >name|label"
        elif is_database_id and field == 2:
            causes[index] = (
                "this is a database's identifier, not >name|label; "
                "choose the field with label='header:N' (--label header:N)"
            )
        else:
            labels[index] = parts.pop(field - 1)
            ids[index] = "|".join(parts[:3]) if is_database_id else "".join(parts[:1])
    return ids, labels, causes


def _are_numbers(values: set[str]) -> bool:
    return all(re.fullmatch(r"[-+]?[0-9.]+", value) for value in values)
