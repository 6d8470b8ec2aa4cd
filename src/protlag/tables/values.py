"""Check the numbers of a user's own scale or matrix."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import ParameterError


def unwrap(table: Any) -> Any:
    """pandas and numpy objects as dicts and lists, keeping any labels that they have."""
    if hasattr(table, "iloc"):
        if table.ndim == 2:
            return _labelled({label: unwrap(row) for label, row in table.iterrows()})
        return _labelled(table.to_dict())
    return table.tolist() if hasattr(table, "tolist") else table


def _labelled(items: dict[Any, Any]) -> Any:
    return items if any(isinstance(key, str) for key in items) else list(items.values())


def ordered_numbers(values: Any, keys: Sequence[str], subject: str) -> tuple[float, ...]:
    """One finite number for each key, from a mapping or from a sequence in the keys' order."""
    values = unwrap(values)
    if isinstance(values, Mapping):
        by_key = {str(key).upper(): value for key, value in values.items()}
        values = [by_key.get(key) for key in keys]
    if isinstance(values, str) or not isinstance(values, Sequence) or len(values) != len(keys):
        raise ParameterError(f"{subject} needs {len(keys)} numbers, for {keys[0]} to {keys[-1]}")
    try:
        numbers = tuple(math.nan if value is None else float(value) for value in values)
    except (TypeError, ValueError) as error:
        raise ParameterError(f"{subject} holds something that is not a number: {error}") from None
    missing = [key for key, number in zip(keys, numbers, strict=True) if not math.isfinite(number)]
    if missing:
        shown = ", ".join(missing[:20]) + ", ..." * (len(missing) > 20)
        raise ParameterError(f"{subject} has missing values, for {shown}")
    return numbers
