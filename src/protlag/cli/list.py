"""`protlag list`"""

import argparse
import dataclasses
import inspect
import textwrap
from collections.abc import Iterable, Iterator

from ..core.aliases import ALIASES
from ..core.definition import default_of, is_required
from ..core.registry import descriptor_classes, find_class
from ..descriptors import Descriptor
from ..pipeline.specs import format_value, parse_descriptor
from ..tables import ALPHABETS, PROTEIN, builtin_scales
from ..tables.groups import named_groups
from ..tables.scale_names import COLLECTIONS, collection, scale_sets

WIDTH, SUMMARY = 100, 54  # in characters
# A descriptor that is not named here comes under the kind of record that it takes.
FAMILIES = {
    "Composition": "aac kmer cksaap dde conjoint-triad ctd asdc subsequence",
    "Pseudo composition": "pseaac apseaac dpseaac qso socn",
    "Correlation": "moreau-broto moran geary auto-covariance cross-covariance pdt",
    "Whole-sequence properties": "physchem scale-means hydrophobic-moment",
    "By position": "positional eaac anf",
    "Nucleotides": "pseknc pseeiip z-curve",
    "Around any descriptor": "region split top-residues",
    "Annotations": "annotations",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chosen = parser.add_mutually_exclusive_group()
    chosen.add_argument(
        "descriptors",
        nargs="*",
        default=[],
        metavar="NAME[:KEY=VALUE,...]",
        help="show these in full, with the width that the parameters give",
    )
    chosen.add_argument("--all", action="store_true", help="add other tools' conventions")
    chosen.add_argument(
        "--scales", action="store_true", help="show the names that properties takes"
    )
    chosen.add_argument("--groups", action="store_true", help="show the names that groups takes")


def run(arguments: argparse.Namespace) -> None:
    if arguments.descriptors:
        print("\n\n".join(map(_in_full, arguments.descriptors)))
    elif arguments.scales:
        print(*_scales(), sep="\n")
    elif arguments.groups:
        print(*(f"{name:<15}{'+'.join(one)}" for name, one in named_groups().items()), sep="\n")
    else:
        print(*_overview(arguments.all), sep="\n")


def _overview(with_conventions: bool) -> Iterator[str]:
    classes = {
        k: cls for k, cls in descriptor_classes().items() if with_conventions or "." not in k
    }
    margin = max(map(len, classes)) + 2
    families = {
        title: [classes.pop(name) for name in names.split() if name in classes]
        for title, names in FAMILIES.items()
    }
    for name, cls in sorted(classes.items(), key=lambda item: "." in item[0]):
        tool, dot, _ = name.partition(".")
        families.setdefault(f"As in {tool}" if dot else f"From {cls.takes}", []).append(cls)
    for title, members in families.items():
        yield title
        for cls in members:
            usual = _with_defaults(cls)
            width = f"{usual.width:,}" if usual else "varies"
            summary = _about(cls).splitlines()[0]
            if defaults := _defaults(cls, 60):
                summary = textwrap.shorten(summary, SUMMARY, placeholder=" ...")
                summary = f"{summary:<{SUMMARY}}  {defaults}"
            yield f"  {cls.name:<{margin}}{width:>7}  {summary}"
    yield "Other names"
    yield _wrapped(ALIASES)
    yield ""
    yield "Each line has a name, its width, and its parameters with their defaults."
    yield "`protlag list NAME` gives the formula, or what another name stands for."
    yield "--all adds other tools' conventions. --scales and --groups show the built-in tables."


def _scales() -> Iterator[str]:
    for alphabet in ALPHABETS.values():
        for word in (word for known, word in COLLECTIONS if known == alphabet):
            sets = scale_sets(alphabet, word)
            numbered = {name for one in sets.values() if word == 1 for name in one}
            names = builtin_scales(alphabet, word) | collection(alphabet, word)
            yield f"alphabet={alphabet.name},word={word}"
            yield _wrapped(name for name in names if name not in numbered)
            for name, members in sets.items():
                yield f"  set {name}: {len(members)} scales, {members[0]} to {members[-1]}"
            if alphabet == PROTEIN:
                yield "  set aaindex: all of AAindex that is complete. Any id of it is a name too."


def _wrapped(names: Iterable[str]) -> str:
    text = ", ".join(names)
    return textwrap.fill(
        text, WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )


def _about(cls: type[Descriptor]) -> str:
    return inspect.cleandoc(cls.__doc__ or cls.name).partition("\n\nExamples\n")[0]


def _with_defaults(cls: type[Descriptor]) -> Descriptor | None:
    return None if any(map(is_required, dataclasses.fields(cls))) else cls()


def _defaults(cls: type[Descriptor], longest: int | None = None) -> str:
    """As a descriptor has them once it is made. A list beyond `longest` is only counted."""
    usual = _with_defaults(cls)
    names = {members: name for name, members in scale_sets(PROTEIN, 1).items()}

    def default(field: dataclasses.Field[object]) -> str:
        if is_required(field):
            return "(required)"
        value = getattr(usual, field.name) if usual else default_of(field)
        if not isinstance(value, tuple):
            return format_value(value)
        text = names.get(value) or format_value(value)
        return f"({len(value)} names)" if longest and len(text) > longest else text

    return ",".join(f"{field.name}={default(field)}" for field in dataclasses.fields(cls))


def _in_full(spec: str) -> str:
    cls, implied = find_class(spec.partition(":")[0].strip())
    descriptor = parse_descriptor(spec) if ":" in spec or implied else _with_defaults(cls)
    facts = {"takes": (descriptor or cls).takes, "defaults": _defaults(cls) or "no parameters"}
    if descriptor:
        columns = descriptor.columns
        shown = columns if len(columns) < 5 else [*columns[:3], "...", columns[-1]]
        facts |= {"Python": repr(descriptor), "width": f"{descriptor.width:,}"}
        facts |= {"columns": ", ".join(shown), "shortest": f"{descriptor.min_length} positions"}
    lines = [f"{name:<10}{fact}" for name, fact in facts.items()]
    return "\n".join([f"{cls.name}: {_about(cls)}", "", *lines])
