"""Which terms each protein has: domains, Gene Ontology terms, or any others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

Hits = dict[str, tuple[str, ...]]  # each id's terms, once for each hit


@dataclass(frozen=True, repr=False)
class AnnotationTable:
    """Hits by kind of term, such as "interpro" or "go". The first kind is the usual one."""

    kinds: dict[str, Hits]

    @classmethod
    def of(cls, hits: Mapping[str, str | Iterable[str]]) -> "AnnotationTable":
        listed = {str(key): [one] if isinstance(one, str) else one for key, one in hits.items()}
        return cls({"term": {key: tuple(map(str, terms)) for key, terms in listed.items()}})

    def __hash__(self) -> int:
        return hash(tuple(map(len, self.kinds.values())))

    def __repr__(self) -> str:
        sizes = (f"{len(hits):,} ids with {kind} hits" for kind, hits in self.kinds.items())
        return f"<AnnotationTable: {', '.join(sizes)}>"
