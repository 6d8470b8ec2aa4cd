"""Which terms each protein has: domains, Gene Ontology terms, or any others."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

Hits = dict[str, tuple[str, ...]]  # each id's terms, once for each hit
Terms = str | Iterable[str] | float | None  # of one id; NaN and None stand for none

# Such as GO:0005737, IPR000719, PF00069.28 and 2.7.11.1
ACCESSION = r"[A-Za-z][A-Za-z0-9]*:[\w.-]+|[A-Za-z]+\d{4,}(?:\.\d+)?|\d+(?:\.[\dn-]+){3}"


def split_accessions(text: str) -> list[str]:
    """Each one, if the text is a list of them. Other terms can hold blanks and commas."""
    parts = re.findall(r"[^\s,;|\[\]]+", text)
    is_list = len(parts) > 1 and all(re.fullmatch(ACCESSION, part) for part in parts)
    return parts if is_list else [text]


@dataclass(frozen=True, repr=False)
class AnnotationTable:
    """Hits by kind of term, such as "interpro" or "go". The first kind is the usual one."""

    kinds: dict[str, Hits]

    @classmethod
    def of(cls, hits: Mapping[str, Terms]) -> "AnnotationTable":
        return cls({"term": {str(key): _listed(terms) for key, terms in hits.items()}})

    def __hash__(self) -> int:
        return hash(tuple(map(len, self.kinds.values())))

    def __repr__(self) -> str:
        sizes = (f"{len(hits):,} ids with {kind} hits" for kind, hits in self.kinds.items())
        return f"<AnnotationTable: {', '.join(sizes)}>"


def _listed(terms: Terms) -> tuple[str, ...]:
    if isinstance(terms, str):
        return tuple(split_accessions(terms))
    given = terms if isinstance(terms, Iterable) else [terms]
    # The missing values of Python, numpy and pandas
    return tuple(term for term in map(str, given) if term not in ("None", "nan", "<NA>"))
