"""Find a descriptor by its name."""

from typing import TYPE_CHECKING

from ..errors import ParameterError

if TYPE_CHECKING:
    from .base import Descriptor

# Each entry point of this group names a module that defines more descriptors.
PLUGIN_GROUP = "protlag.descriptors"

_classes: dict[str, type["Descriptor"]] = {}


def register(cls: type["Descriptor"]) -> None:
    """Defining a class again replaces it, as in a notebook. Another class cannot take its name."""
    known = _classes.get(cls.name, cls)
    if known.__module__.startswith("protlag.") and known.__module__ != cls.__module__:
        raise ParameterError(f"the name {cls.name!r} belongs to protlag's {known.__name__}")
    _classes[cls.name] = cls


def descriptor_classes() -> dict[str, type["Descriptor"]]:
    """Every descriptor, by name, with those of installed plugins."""
    from importlib.metadata import entry_points  # slow to import

    for plugin in entry_points(group=PLUGIN_GROUP):
        plugin.load()
    return dict(_classes)


def descriptor_class(name: str) -> type["Descriptor"]:
    if name not in _classes and name not in descriptor_classes():
        from difflib import get_close_matches

        close = get_close_matches(name.lower().replace("_", "-"), _classes, 1)
        hint = f"did you mean {close[0]!r}?" if close else "`protlag list` shows them all"
        raise ParameterError(f"no descriptor is called {name!r}; {hint}")
    return _classes[name]
