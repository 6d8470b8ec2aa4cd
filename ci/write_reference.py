"""Write docs/reference.md from the descriptors' own definitions. A test keeps it current."""

import dataclasses
import inspect
from pathlib import Path

import protlag

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
HEAD = """# Descriptor reference

<!-- Written by ci/write_reference.py. Edit the docstrings, and run it. -->

[Descriptors](descriptors.md) explains the notation, the parameters and what happens to odd records.
A citation names the paper to which the field credits a descriptor. The formulas were checked
against plain loops and other tools' output, not against the printed papers.
"""


def entry(cls: type[protlag.Descriptor]) -> str:
    summary, formula, citation = inspect.cleandoc(cls.__doc__ or "").split("\n\n")
    parameters = [
        field.name if field.default is dataclasses.MISSING else f"{field.name}={field.default!r}"
        for field in dataclasses.fields(cls)
    ]
    if cls is protlag.Annotations:
        columns = "One column for each term of the vocabulary."
    else:
        names = cls().columns
        columns = f"{len(names):,} columns, from `{names[0]}` to `{names[-1]}`."
    return (
        f"### {cls.name}\n\n`{cls.__name__}({', '.join(parameters)})`\n\n{summary}\n\n"
        f"```text\n{formula}\n```\n\n{columns}\n{citation}\n"
    )


def page() -> str:
    classes = [vars(protlag)[name] for name in protlag.descriptors.__all__]
    classes = sorted((cls for cls in classes if "name" in vars(cls)), key=lambda cls: cls.name)
    parts = [HEAD]
    for kind in ("sequences", "profiles"):
        parts += [f"## From {kind}\n", *(entry(cls) for cls in classes if cls.takes == kind)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
