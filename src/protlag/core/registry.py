"""Find a descriptor by its name."""

from collections.abc import Iterator
from difflib import get_close_matches

from ..errors import ParameterError
from .aliases import ALIASES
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
    """By its very name, as a recipe has it."""
    if name not in CLASSES and name not in descriptor_classes():
        raise ParameterError(f"no descriptor is called {name!r}; {_hint(name)}")
    return CLASSES[name]


def find_class(name: str) -> tuple[type[Descriptor], dict[str, str]]:
    """By its name, its class's or an alias, whatever the case, hyphens and underscores.

    With it come the parameters that an alias implies, as text.
    """
    if name not in CLASSES and name not in (classes := descriptor_classes()):
        found = [cls for cls in classes.values() if _bare(cls.name) == _bare(name)]
        found = found or [cls for cls in classes.values() if _bare(cls.__name__) == _bare(name)]
        if len(found) == 1:
            return found[0], {}
        for alias, spec in ALIASES.items():
            if _bare(alias) == _bare(name):
                own, _, pairs = spec.partition(":")
                implied = dict(pair.split("=") for pair in pairs.split(",") if pair)
                return descriptor_class(own), implied
    return descriptor_class(name), {}


def _bare(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _hint(name: str) -> str:
    """The field makes a new name by adding or changing a letter, so that counts as no slip."""
    bare = _bare(name)
    if versions := [known for known in CLASSES if bare and _bare(known.partition(".")[2]) == bare]:
        return f"only other tools' versions have that name: {', '.join(versions)}"
    meanings = {known: known for known in CLASSES} | ALIASES
    close = [known for known in meanings if len(bare) > 4 and bare in _slips(_bare(known))]
    if not close and len(bare) > 10 and "." not in bare:  # words, and no acronym
        close = get_close_matches(name.lower(), meanings, 1, 0.9)
    if len({meanings[known] for known in close}) == 1:
        return f"did you mean {close[0]!r}?"
    return "`protlag list` shows them all"


def _slips(name: str) -> Iterator[str]:
    """With a letter after the first left out, typed twice, or swapped with the next."""
    for i in range(1, len(name)):
        start, letter, rest = name[:i], name[i], name[i + 1 :]
        yield from (start + rest, start + 2 * letter + rest, start + rest[:1] + letter + rest[1:])
