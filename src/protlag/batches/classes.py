"""Labels as numbers."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, ParameterError
from .texts import Names

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# Only words whose number is beyond doubt. To number classes as they come would number a test set
# differently from its training set.
WORDS = dict.fromkeys(("1", "+", "true", "yes", "pos", "positive", "positives"), "1")
WORDS |= dict.fromkeys(("0", "-", "false", "no", "neg", "negative", "negatives"), "0")
MISSING = ("", "na", "n/a", "nan", "none", "null")


def numerals(labels: Iterable[object], ids: Names) -> list[str]:
    """Each label as the text of a number."""
    texts = list(map(str, labels))
    spelt = {text: WORDS.get(text.strip().lower(), text.strip()) for text in texts}
    has_measures = not set(spelt.values()) <= {"0", "1"}
    for text, numeral in spelt.items():
        # Among measurements, a dash or "no" stands for one that was not made.
        if not re.fullmatch(NUMBER, numeral) or (has_measures and numeral != text.strip()):
            if numeral != text.strip() and not all(re.fullmatch(NUMBER, n) for n in spelt.values()):
                continue  # another label is more to blame
            cause = f"the label {text!r} is not a number"
            if text.strip().lower() in MISSING:
                cause = "it has no label"
            raise InputError(cause, record=str(ids[texts.index(text)]))
    return [spelt[text] for text in texts]


def as_numbers(labels: NDArray[np.object_] | None, ids: Names) -> NDArray[np.int64 | np.float64]:
    """Integers if every label is a whole number, and otherwise floats."""
    if labels is None:
        raise ParameterError("these records have no labels: read them with label=")
    try:
        numbers = np.array(numerals(labels.tolist(), ids), np.float64)
    except InputError as error:
        advice = "" if "no label" in error.cause else "; for classes, compare .labels with a name"
        raise InputError(error.cause + advice, record=error.record) from None
    is_whole = ((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53)).all()
    return numbers.astype(np.int64) if is_whole else numbers
