"""The signature of a descriptor's class, from its fields."""

from dataclasses import MISSING, fields
from functools import cache
from inspect import Parameter, Signature
from typing import Any


@cache
def _signature_of(cls: Any) -> Signature:
    kind, none = Parameter.POSITIONAL_OR_KEYWORD, Parameter.empty
    return Signature(
        [
            Parameter(field.name, kind, default=none if field.default is MISSING else field.default)
            for field in fields(cls)
        ]
    )


class ClassSignature:
    """The `__signature__` of a class alone: its instances are called with other arguments."""

    def __get__(self, instance: object, owner: type) -> Signature | None:
        is_descriptor_class = instance is None and hasattr(owner, "__dataclass_fields__")
        return _signature_of(owner) if is_descriptor_class else None
