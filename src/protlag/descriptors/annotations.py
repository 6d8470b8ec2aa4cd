"""The functional-domain and Gene Ontology forms of general PseAAC."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import field
from functools import lru_cache
from itertools import chain, repeat
from os import PathLike
from typing import Any

import numpy as np

from ..batches import Batch, accession_of
from ..core.descriptor import Descriptor
from ..core.parameters import one_of
from ..errors import InputError, ParameterError
from ..kernels import UNANNOTATED, Floats, Job
from ..tables import AnnotationTable


def _table(name: str, given: Any) -> AnnotationTable:
    if isinstance(given, AnnotationTable):
        return given
    if isinstance(given, Mapping):
        return AnnotationTable.of(given)
    raise ParameterError(
        f"{name} must map ids to terms, or come from protlag.read_annotations; got {given!r:.60}"
    )


def _vocabulary(name: str, given: Any) -> tuple[str, ...] | None:
    if given is None:
        return None
    if isinstance(given, str | PathLike) or not isinstance(given, Iterable):
        raise ParameterError(
            f"{name} must list terms; protlag.read_vocabulary reads a file of them"
        )
    terms = tuple(map(str, sorted(given) if isinstance(given, Set) else given))
    if len(set(terms)) < len(terms):
        raise ParameterError(f"{name} lists a term twice")
    return terms


class Annotations(Descriptor):
    """Domains, Gene Ontology terms or other annotations, looked up by each record's id.

    Chou & Cai (2002) J Biol Chem 277:45765; Chou (2011) J Theor Biol 273:236.

    Parameters
    ----------
    table : mapping or AnnotationTable
        Each id's terms, once for each hit, or what `read_annotations` gives. None and NaN stand
        for no terms.
    vocabulary : list of str, optional
        The terms that get a column, in order. The default is all those of the table, sorted.
    mode : {"presence", "fraction"}
        "presence" is 1 if the protein has the term, else 0. "fraction" is (the protein's hits on
        the term) / (all its hits).
    terms : {"interpro", "signature", "go"}, optional
        Which kind of term to use, where the table has several, as InterProScan's has.

    Examples
    --------
    >>> terms = protlag.Annotations({"a": ["GO:0003746", "GO:0006415"], "b": ["GO:0006415"]})
    >>> terms.vocabulary
    ('GO:0003746', 'GO:0006415')
    >>> terms({"a": "MKVLA", "b": "GHWRT"}).tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """

    name = "annotations"
    table: Any = field(metadata={"input": True})
    vocabulary: Any = None  # the terms of the table, sorted
    mode: str = "presence"
    terms: str | None = None  # which kind, where the table has several

    takes = "sequences"  # or profiles: only ids are used
    checks = {"table": _table, "vocabulary": _vocabulary, "mode": one_of("presence", "fraction")}
    min_length = 0
    cost = 1

    def validate(self) -> None:
        kinds = self.table.kinds
        if self.terms is None:
            wanted = set(self.vocabulary or ())
            shared = {kind: wanted.intersection(chain(*kinds[kind].values())) for kind in kinds}
            self._keep("terms", max(kinds, key=lambda kind: len(shared[kind])))
        elif len(kinds) > 1 or self.vocabulary is None:
            one_of(*kinds)("terms", self.terms)
        if self.vocabulary is None:
            self._keep("vocabulary", tuple(sorted(set(chain(*self._hits.values())))))
        if not self.vocabulary:
            raise ParameterError("the vocabulary is empty: the table has no such terms")

    @property
    def _hits(self) -> dict[str, tuple[str, ...]]:
        kinds = self.table.kinds
        return kinds[self.terms] if self.terms in kinds else next(iter(kinds.values()))

    def labels(self) -> tuple[str, ...]:
        return self.vocabulary

    def compute(self, batch: Batch[Any], out: Floats, job: Job) -> None:
        if not batch.has_ids:
            raise InputError(
                "annotations are found by id, and these records have none: pass a dict"
            )
        hits = self._hits
        proteins = batch.ids if batch.facts.parent is None else batch.facts.parent  # of a window
        found = [hits.get(name) or hits.get(accession_of(name), ()) for name in proteins]
        totals = np.fromiter(map(len, found), np.int64, len(found))
        job.flags[totals == 0] |= UNANNOTATED
        lookup = map(_columns(self.vocabulary).get, chain.from_iterable(found), repeat(-1))
        columns = np.fromiter(lookup, np.int64)
        rows = np.arange(len(found)).repeat(totals)[columns >= 0]
        cells = rows, columns[columns >= 0]
        out[:] = 0
        if self.mode == "presence":
            out[cells] = 1
        else:
            np.add.at(out, cells, 1)
            out[cells] /= totals[rows]


@lru_cache(maxsize=4)
def _columns(vocabulary: tuple[str, ...]) -> dict[str, int]:
    return {term: column for column, term in enumerate(vocabulary)}
