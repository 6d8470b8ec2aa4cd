"""Labels from where a record is stored: its file or its folder, or a field of a profile's name."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ..batches import Sequences
from ..errors import InputError
from .formats.fasta_headers import label_field, split_labels
from .names import without_compression
from .options import PLACES
from .records import AnyBatch, Item, Profile


def labels_of(paths: Iterable[str], place: str) -> list[str]:
    """Each file's name less its suffixes, or the name of the folder or archive that holds it."""
    if place == "file":
        return list(map(_stem, paths))
    name_once = cache(_name_of_folder)  # which asks the disk
    return [name_once(os.path.dirname(path)) for path in paths]


def _stem(path: str) -> str:
    return os.path.splitext(without_compression(os.path.basename(path)))[0]


def _name_of_folder(folder: str) -> str:
    folder = os.path.abspath(folder)
    return _stem(folder) if os.path.isfile(folder) else os.path.basename(folder)


def label_by_place(items: list[Item], path: str, label: str | None) -> None:
    """Label the items of one file. A table's own column of that name comes first."""
    if label not in PLACES:
        return
    (text,) = labels_of([path], label)
    for item in items:
        if isinstance(item, Profile):
            item.label = text
        elif isinstance(item, Sequences) and item.facts.label is None:
            item.facts = replace(item.facts, label=np.full(len(item), text, object))


def labelled_by_name(batches: Iterable[AnyBatch], label: str) -> Iterator[AnyBatch]:
    """Split profiles' ids as FASTA headers are split, since they are often named after those."""
    field = None
    for batch in batches:
        ids = list(batch.ids)
        field = field or label_field(label, ids, batch.path or "the profiles")
        assert field
        names, labels, causes = split_labels(ids, field, batch.path or "the profiles")
        for index, cause in causes.items():
            advice = "a profile's header is its name. Otherwise give sequences= (--sequences)"
            raise InputError(f"{cause}; {advice}", batch.path, record=ids[index])
        yield replace(batch, names=names, facts=replace(batch.facts, label=labels))
