"""The signature of a descriptor's class and its defaults, from its fields."""

from dataclasses import MISSING, Field, fields
from functools import cache
from inspect import Parameter, Signature
from typing import Any


@cache
def _signature_of(cls: Any) -> Signature:
    return Signature(list(map(_as_parameter, fields(cls))))


def _as_parameter(field: Field[Any]) -> Parameter:
    default = Parameter.empty if is_required(field) else default_of(field)
    return Parameter(field.name, Parameter.POSITIONAL_OR_KEYWORD, default=default)


def is_required(field: Field[Any]) -> bool:
    return field.default is field.default_factory  # both are MISSING


def default_of(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


class ClassSignature:
    """The `__signature__` of a class alone: its instances are called with other arguments."""

    def __get__(self, instance: object, owner: type) -> Signature | None:
        is_descriptor_class = instance is None and hasattr(owner, "__dataclass_fields__")
        return _signature_of(owner) if is_descriptor_class else None
