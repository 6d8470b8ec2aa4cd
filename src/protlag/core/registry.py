"""Find a descriptor by its name."""

from difflib import get_close_matches

from ..errors import ParameterError
from .descriptor import CLASSES, Descriptor

# Each entry point of this group names a module that defines more descriptors.
PLUGIN_GROUP = "protlag.descriptors"


def descriptor_classes() -> dict[str, type[Descriptor]]:
    """Every descriptor, by name, with those of installed plugins."""
    from importlib.metadata import entry_points  # takes a fifth of a small run

    for plugin in entry_points(group=PLUGIN_GROUP):
        plugin.load()
    return dict(CLASSES)


def descriptor_class(name: str) -> type[Descriptor]:
    if name not in CLASSES and name not in descriptor_classes():
        close = get_close_matches(name.lower().replace("_", "-"), CLASSES, 1)
        hint = f"did you mean {close[0]!r}?" if close else "`protlag list` shows them all"
        raise ParameterError(f"no descriptor is called {name!r}; {hint}")
    return CLASSES[name]
