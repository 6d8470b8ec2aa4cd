"""Labels in FASTA headers such as >name|label."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...batches.lookalikes import WORDS
from ...errors import InputError
from ..options import PLACES

DATABASES = ("sp", "tr", "gi")
SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "independent", ""}


class LabelField(NamedTuple):
    number: int  # from 1
    is_one_word: bool  # what follows a blank is then a description
    is_chosen: bool  # by its number, which also settles that


def label_field(label: str | None, headers: list[str], path: str) -> LabelField | None:
    """Where the label is, from the first header lines."""
    if label is None or label in PLACES:
        return None
    if not (chosen := re.fullmatch(r"header(?::([1-9][0-9]{0,3})(\+)?)?", label)):
        cause = "'header' reads >name|label, and 'header:3' the third field of >name|set|label"
        raise InputError(
            f"FASTA has no column {label!r}; {cause}. See also 'file' and 'folder'", path
        )
    rows = list(map(_fields_of, headers))
    number = int(chosen[1]) if chosen[1] else _usual_field(rows, path)
    field = LabelField(number, is_one_word=not chosen[2], is_chosen=bool(chosen[1]))
    _check_words([row[number - 1] for row in rows if len(row) >= number], field, path)
    return field


def _check_words(texts: list[str], field: LabelField, path: str) -> None:
    """A few texts that come again and again may be classes, such as Cell wall and Cell membrane."""
    if field.is_chosen:
        return
    distinct = set(map(str.lower, texts))
    words = {text.partition(" ")[0] for text in distinct}
    has_few = words != distinct and len(distinct) <= min(len(texts) // 4, 30)
    if has_few and not (_are_numbers(words) or words <= WORDS):
        longest, number = max(texts, key=len)[:60], field.number
        raise InputError(
            f"a label such as {longest!r} could be one word and a description, or all of it; pass "
            f"label='header:{number}' for the first word, or 'header:{number}+' for all (--label)",
            path,
        )


def _fields_of(header: str) -> list[str]:
    """A bar in the description of a plain id parts no fields."""
    words = header.split() or [""]
    return [field.strip() for field in " ".join(words).split("|")] if "|" in words[0] else words[:1]


def _usual_field(rows: list[list[str]], path: str) -> int:
    """The second, or the one after UniProt's three, unless that is in doubt."""
    if rows and all(row[0] in ("sp", "tr") and len(row) == 4 and " " not in row[2] for row in rows):
        return 4
    words = ([field.partition(" ")[0] for field in row] for row in rows)
    _, *fields = map(set, zip(*words, strict=False)) if rows else [set()]
    others = [values for values in fields[1:] if not SPLITS.issuperset(map(str.lower, values))]
    if others and rows[0][0] not in DATABASES:
        has_other_classes = any(1 < len(values) <= len(rows) // 2 for values in others)
        is_name_of_set = len(fields[0]) == 1 and (has_other_classes or not _are_numbers(fields[0]))
        if is_name_of_set or any(map(_are_numbers, others)):
            choices = " or ".join(f"{n} for {text!r}" for n, text in enumerate(rows[0][1:], 2))
            cause = f"more than one field could be the label; pass label='header:N' with {choices}"
            raise InputError(f"{cause} (--label header:N)", path, record="|".join(rows[0])[:100])
    return 2


def split_labels(
    headers: list[str], label: LabelField, path: str
) -> tuple[list[str], NDArray[np.object_], dict[int, str]]:
    """The ids, the labels, and the cause for each header that has no label in that field."""
    ids, labels, causes, field = [], np.empty(len(headers), object), {}, label.number
    texts: list[str] = []
    for index, header in enumerate(headers):
        name, parts = header, header.split("|")
        if not (header.isprintable() and " " not in header):
            parts = _fields_of(header)
            name = "|".join(parts)
        is_database_id = parts[0] in DATABASES and len(parts) > 2
        if len(parts) < field or not parts[field - 1]:
            causes[index] = f"the header has no label in field {field}: expected >name|label"
        elif is_database_id and field == 2:
            causes[index] = (
                "this is a database's identifier, not >name|label; "
                "choose the field with label='header:N' (--label header:N)"
            )
        else:
            texts.append(text := parts.pop(field - 1))
            labels[index] = text.partition(" ")[0] if label.is_one_word else text
            name = "|".join(parts[:3]) if is_database_id else "".join(parts[:1])
        ids.append(name.partition(" ")[0])
    _check_words(texts, label, path)  # again, since a file is often sorted by class
    return ids, labels, causes


def _are_numbers(values: set[str]) -> bool:
    return all(re.fullmatch(r"[-+]?[0-9.]+", value) for value in values)
