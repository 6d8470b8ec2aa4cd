"""Write docs/reference.md and docs/api.md from the docstrings. A test keeps them current."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

import protlag
from protlag.core.definition import is_required
from protlag.core.options import Options
from protlag.io.options import ReadOptions

DOCS = Path(__file__).parents[1] / "docs"
MODULES = ("protlag", "protlag.sklearn", "protlag.search", "protlag.dask", "protlag.plot")
MODULES += ("protlag.compat",)
GENERATED = "<!-- Written by ci/write_reference.py. Edit the docstrings, and run it. -->\n"
DESCRIPTORS_HEAD = f"""# Descriptor reference

{GENERATED}
[Descriptors](descriptors.md) explains the notation and what happens to odd records.
A citation names the paper to which the field credits a descriptor. The formulas were checked
against plain loops and other tools' output, not against the printed papers.
"""
API_HEAD = f"""# API reference

{GENERATED}
The examples run from the root of the repository, after `import protlag` and `import numpy as np`.
In them, `tmp_path` is a `pathlib.Path` to an empty folder. The descriptors have
[a page of their own](reference.md).
"""
OPTIONS = Options.declared() | ReadOptions.declared()


def public_objects() -> Iterator[tuple[str, Callable[..., object]]]:
    """Each public function and class, with its full name."""
    for module in map(import_module, MODULES):
        for name in sorted(module.__all__, key=str.lower):
            if callable(found := getattr(module, name)):
                yield f"{module.__name__}.{name}", found


def is_descriptor(found: object) -> bool:
    return (
        isinstance(found, type) and issubclass(found, protlag.Descriptor) and "name" in vars(found)
    )


def sections(found: object) -> tuple[str, dict[str, str]]:
    """The start of a numpy-style docstring, and its sections by their titles."""
    start, *rest = re.split(r"\n\n(\w[\w ]*)\n-{3,}\n", inspect.getdoc(found) or "")
    return start, dict(zip(rest[::2], rest[1::2], strict=True))


def entries(section: str) -> Iterator[tuple[str, str, str]]:
    """The name, the type and the text of each entry of a section."""
    for entry in re.split(r"\n(?=\S)", section):
        head, _, text = entry.partition("\n")
        name, _, kind = head.partition(" : ")
        yield name, kind, " ".join(text.split())


def markdown(title: str, section: str, has_options: bool = False) -> str:
    """The options that many functions share are only named, with a link to their one list."""
    if title == "Examples":
        return f"```pycon\n{section}\n```\n"
    if title not in ("Parameters", "Attributes", "Returns", "Yields", "Raises"):
        return f"{section}\n"
    lines, options = [f"**{title}**\n"], []
    for name, kind, text in entries(section):
        if has_options and name in OPTIONS and text == OPTIONS[name][1].help:
            options.append(f"`{name}`")
        else:
            lines.append(f"- `{name}`" + f" ({kind})" * bool(kind) + f": {text}" * bool(text))
    lines += [f"- The [options](#options) {', '.join(options)}."] * bool(options)
    return "\n".join(lines) + "\n"


def signature(found: Callable[..., object]) -> str:
    if isinstance(found, type) and issubclass(found, BaseException):
        return ""
    plain = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(found).parameters.values()
    ]
    return str(inspect.Signature(plain))


def descriptor_entry(cls: type[protlag.Descriptor]) -> str:
    start, rest = sections(cls)
    summary, *formula, citation = start.split("\n\n")
    parts = [f"### {cls.name}\n", f"`{cls.__name__}{signature(cls)}`\n", f"{summary}\n"]
    parts += ["```text\n{}\n```\n".format("\n\n".join(formula))] * bool(formula)
    if not any(map(is_required, dataclasses.fields(cls))):
        names = cls().columns
        citation = f"{len(names):,} columns, from `{names[0]}` to `{names[-1]}`.\n{citation}"
    return "\n".join([*parts, f"{citation}\n", *(markdown(*item) for item in rest.items())])


def api_entry(name: str, found: Callable[..., object]) -> str:
    start, rest = sections(found)
    is_made_by_users = not isinstance(found, type) or "Parameters" in rest
    call = [f"`{name}{signature(found)}`\n"] * is_made_by_users
    described = (markdown(title, section, True) for title, section in rest.items())
    return "\n".join([f"## {name}\n", *call, f"{start}\n", *described])


def pages() -> dict[Path, str]:
    classes = sorted((c for _, c in public_objects() if is_descriptor(c)), key=lambda c: c.name)
    descriptors = [DESCRIPTORS_HEAD]
    for kind in ("sequences", "profiles"):
        of_kind = (cls for cls in classes if getattr(cls, "takes", "sequences") == kind)
        descriptors += [f"## From {kind}\n", *map(descriptor_entry, of_kind)]
    api = [API_HEAD, *(api_entry(*item) for item in public_objects() if not is_descriptor(item[1]))]
    shared = entries(sections(protlag.encode_file)[1]["Parameters"])
    api += [
        "## Options\n",
        *(f"- `{n}` ({k}): {text}" for n, k, text in shared if n in OPTIONS),
        "",
    ]
    return {DOCS / "reference.md": "\n".join(descriptors), DOCS / "api.md": "\n".join(api)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
