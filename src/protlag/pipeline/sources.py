"""Where profiles came from. Those of two programs or search matrices are not interchangeable."""

from collections.abc import Iterable, Mapping

import numpy as np

from ..batches import Profiles
from ..descriptors import Descriptor
from ..descriptors.options import Options
from ..notices import Notices, Oddity

# The programs, and PSI-BLAST's gapped lambdas, which follow its matrix and gap costs
Sources = dict[str, list[str | float]]
# Each key of `Sources`, as a recipe has it, and what a message calls its values
NOUNS = {"profile_sources": "source", "gapped_lambdas": "search matrix or gapped lambda"}


def _of_each_record(data: object) -> dict[str, list[str | float | None]]:
    """None where it is not known, and for a profile that was filled in."""
    fields = data.fields if isinstance(data, Profiles) else {}
    programs = fields.get("source", ())
    lambdas = np.asarray(fields.get("gapped_lambda", ()), float).round(3).tolist()
    return {
        "profile_sources": [None if name == "blosum62" else name for name in programs],
        "gapped_lambdas": [value if value > 0 else None for value in lambdas],
    }


def sources_of(data: object) -> Sources:
    return join_sources(_of_each_record(data))


def join_sources(*several: Mapping[str, Iterable[str | float | None]]) -> Sources:
    return {
        key: sorted({value for one in several for value in one.get(key, ()) if value is not None})
        for key in NOUNS
    }


def check_sources(
    known: Sources,
    batch: object,
    descriptors: Iterable[Descriptor],
    options: Options,
    notices: Notices,
) -> None:
    """Refuse profiles unlike the `known` ones, or report them if the options allow them."""
    if not isinstance(batch, Profiles) or all(d.takes != "profiles" for d in descriptors):
        return
    for key, values in _of_each_record(batch).items():
        usual = known.get(key, [])
        odd = [i for i, value in enumerate(values) if usual and value and value not in usual]
        if not odd:
            continue
        text = f"from another {NOUNS[key]}"
        before = " and ".join(map(str, usual))
        if not options.allow_other_source:
            raise batch.error(
                odd[0],
                f"this profile is {text} ({values[odd[0]]}) than those of the recipe or the fit "
                f"({before}), so its features are not comparable. Make the profiles in the same "
                "way, or pass allow_other_source=True (--allow-other-source)",
            )
        examples = (f"{batch.names[i]} ({values[i]})" for i in odd)
        notices.add(Oddity("other source", f"{text} than {before}"), examples, len(odd))
