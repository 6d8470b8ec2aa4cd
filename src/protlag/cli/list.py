"""`protlag list`"""

import argparse
import dataclasses
import inspect

from ..core.definition import default_of, is_required
from ..core.registry import descriptor_classes
from ..descriptors import Descriptor
from ..pipeline.specs import find_class, format_value, parse_descriptor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "descriptors",
        nargs="*",
        metavar="NAME[:KEY=VALUE,...]",
        help="show these in full, with the width that the parameters give",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.descriptors:
        print("\n\n".join(map(_in_full, arguments.descriptors)))
        return
    groups: dict[str, dict[str, type[Descriptor]]] = {}
    for name, cls in descriptor_classes().items():
        title = "As other tools compute them" if "." in name else f"From {cls.takes}"
        groups.setdefault(title, {})[name] = cls
    for title in sorted(groups, reverse=True):
        margin = max(map(len, [title, *groups[title]])) + 2
        print(f"{title:<{margin + 2}}{'width':>7}")
        for name, cls in groups[title].items():
            usual = _with_defaults(cls)
            width = f"{usual.width:,}" if usual else "varies"
            print(f"  {name:<{margin}}{width:>7}  {_about(cls).splitlines()[0]}")
            if dataclasses.fields(cls):
                print(f"{'':{margin + 13}}{_defaults(cls)}")
        print()
    print("Widths are for the defaults. `protlag list NAME` gives a formula and its source.")


def _about(cls: type[Descriptor]) -> str:
    return inspect.cleandoc(cls.__doc__ or cls.name).partition("\n\nExamples\n")[0]


def _with_defaults(cls: type[Descriptor]) -> Descriptor | None:
    return None if any(map(is_required, dataclasses.fields(cls))) else cls()


def _defaults(cls: type[Descriptor]) -> str:
    def default(field: dataclasses.Field) -> str:  # type: ignore[type-arg]
        return "(required)" if is_required(field) else format_value(default_of(field))

    return ",".join(f"{field.name}={default(field)}" for field in dataclasses.fields(cls))


def _in_full(spec: str) -> str:
    descriptor = parse_descriptor(spec) if ":" in spec else None
    cls = type(descriptor) if descriptor else find_class(spec)
    descriptor = descriptor or _with_defaults(cls)
    facts = {"takes": cls.takes, "defaults": _defaults(cls) or "no parameters"}
    if descriptor:
        columns = descriptor.columns
        shown = columns if len(columns) < 5 else [*columns[:3], "...", columns[-1]]
        facts |= {"Python": repr(descriptor), "width": f"{descriptor.width:,}"}
        facts |= {"columns": ", ".join(shown), "shortest": f"{descriptor.min_length} positions"}
    lines = [f"{name:<10}{fact}" for name, fact in facts.items()]
    return "\n".join([f"{cls.name}: {_about(cls)}", "", *lines])
