"""Where profiles came from. Those of two programs or search matrices are not interchangeable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..batches import Profiles
from ..report import Report, WarningKind

FILLED_SOURCE = "blosum62"  # the source of a profile that was filled in, which suits any set


@dataclass(frozen=True)
class Sources:
    """The programs, and PSI-BLAST's gapped lambdas, which follow its matrix and gap costs."""

    programs: frozenset[str] = frozenset()
    lambdas: frozenset[float] = frozenset()

    @classmethod
    def of(cls, data: object) -> "Sources":
        programs, lambdas = _of_each_record(data)
        return cls(frozenset(filter(None, programs)), frozenset(filter(None, lambdas)))

    @property
    def is_mixed(self) -> bool:
        return len(self.programs) > 1 or len(self.lambdas) > 1

    def __or__(self, other: "Sources") -> "Sources":
        return Sources(self.programs | other.programs, self.lambdas | other.lambdas)

    def check(self, batch: Profiles, are_allowed: bool, report: Report) -> None:
        """Refuse profiles that are unlike these, or report them if others are allowed."""
        for noun, known, odd in self._others(batch):
            if not are_allowed:
                index, value = odd[0]
                raise batch.error(
                    index,
                    f"this profile is from another {noun} ({value}) than those of the recipe or "
                    f"the fit ({known}), so its features are not comparable. Make the profiles in "
                    "the same way, or pass allow_other_source=True (--allow-other-source)",
                )
            kind = WarningKind("other source", f"from another {noun} than {known}")
            report.add(kind, (f"{batch.names[i]} ({value})" for i, value in odd), len(odd))

    def report_mixture(self, batch: Profiles, report: Report) -> "Sources":
        """Report profiles unlike these, the first of their set. Returns the first, once known."""
        programs, lambdas = _of_each_record(batch)
        first = Sources(
            self.programs or frozenset(islice(filter(None, programs), 1)),
            self.lambdas or frozenset(islice(filter(None, lambdas), 1)),
        )
        for noun, known, odd in first._others(batch):
            text = f"from another {noun} than the first ({known}), and not interchangeable with it"
            examples = (f"{batch.names[i]} ({value})" for i, value in odd)
            report.add(WarningKind("mixed", text), examples, len(odd))
        return first

    def _others(self, batch: Profiles) -> Iterator[tuple[str, str, list[tuple[int, object]]]]:
        """For programs and for lambdas: a noun, the known values, and the records with others."""
        if not self.programs and not self.lambdas:
            return
        programs, lambdas = _of_each_record(batch)
        both: list[tuple[str, frozenset[object], Sequence[object]]] = [
            ("source", self.programs, programs),
            ("search matrix or gapped lambda", self.lambdas, lambdas),
        ]
        for noun, known, values in both:
            if known and not known.issuperset(filter(None, values)):
                odd = [(i, value) for i, value in enumerate(values) if value and value not in known]
                yield noun, " and ".join(sorted(map(str, known))), odd


def _of_each_record(data: object) -> tuple[list[str | None], list[float]]:
    """None and 0 stand for what is not known, and for a profile that was filled in."""
    if not isinstance(data, Profiles) or data.facts.source is None:
        return [], []
    programs = [None if name == FILLED_SOURCE else name for name in data.facts.source.tolist()]
    lambdas = () if data.facts.gapped_lambda is None else data.facts.gapped_lambda
    return programs, np.fmax(lambdas, 0).round(3).tolist()
