"""The flags that commands share. Those of options come from their declarations."""

import argparse
from collections.abc import Collection
from typing import Any

from ..core.options import Options, OptionSet, SharedOptions
from ..io.options import PROFILE_OPTIONS, ReadOptions
from ..io.output.formats import FASTA, FORMATS

SHORT_FLAGS = {"threads": ["-t"]}


class Once(argparse.Action):
    """Refuses a second value, which would otherwise replace the first without a word."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            parser.error(f"{flag} is given twice, but takes one value")
        setattr(namespace, self.dest, value)


def add_options(
    parser: argparse.ArgumentParser,
    title: str,
    kind: type[OptionSet],
    without: Collection[str] = (),
) -> None:
    add = parser.add_argument_group(title).add_argument
    for name, (default, option) in kind.declared().items():
        if name in without:
            continue
        flags = [*SHORT_FLAGS.get(name, ()), "--" + name.replace("_", "-")]
        text = option.help[0].lower() + option.help[1:].rstrip(".")
        if isinstance(default, bool):
            add(*flags, action="store_true", default=None, help=text)
            continue
        text += ": %(choices)s" if option.metavar and option.choices else ""
        text += "" if default is None else f" (default: {default})"
        shape: Any = {"choices": option.choices or None, "metavar": option.metavar}
        add(*flags, action=Once, type=option.parse, help=text, **shape)


def given_options(arguments: argparse.Namespace, *kinds: type[OptionSet]) -> dict[str, Any]:
    """The options whose flags were given."""
    values = {name: vars(arguments).get(name) for kind in kinds for name in kind.declared()}
    return {name: value for name, value in values.items() if value is not None}


def add_input_arguments(
    parser: argparse.ArgumentParser, takes_profiles: bool = True, without: Collection[str] = ()
) -> None:
    what = "sequences or profiles" if takes_profiles else "sequences"
    text = f"{what}: files, folders, globs, archives, or - for standard input"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=text)
    left_out = without if takes_profiles else (*without, *PROFILE_OPTIONS)
    add_options(parser, "reading", ReadOptions, left_out)


def add_output_arguments(parser: argparse.ArgumentParser, has_records: bool = False) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="the file to write, whose name ends in .csv, .tsv, .npy, .parquet, .npz or .libsvm"
        + ", or in .fasta for the sequences themselves" * has_records
        + "; add .gz, .bz2, .xz or .zst to compress text (default: TSV on standard output)",
    )
    add(
        "--output-format",
        choices=[*FORMATS, *[FASTA.name] * has_records],
        help="the format, if the output's name does not show it",
    )
    add("--precision", type=int, metavar="DIGITS", help="significant digits in text (default: all)")
    add("-q", "--quiet", action="store_true", help="show no progress and no summary")


def add_descriptor_argument(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "-d",
        "--descriptor",
        action="append",
        default=[],
        dest="descriptors",
        metavar="NAME[:KEY=VALUE,...]",
        help="a descriptor, such as pseaac:lag=10,properties=mass+pI; repeat the flag for several; "
        "`protlag list` shows them all (default: pseaac for sequences, pssm-dt for profiles)",
    )


def add_encoding_arguments(
    parser: argparse.ArgumentParser, takes_profiles: bool = True, is_scan: bool = False
) -> None:
    add_descriptor_argument(group := parser.add_argument_group("descriptors"))
    add = group.add_argument
    add("--recipe", metavar="OUTPUT", help="take descriptors and options from an earlier output")
    add("--annotations", metavar="FILE", help="the table of annotations, if the recipe needs one")
    add_output_arguments(parser, is_scan)
    add_options(parser, "run", Options)
    add = parser.add_argument_group("shards").add_argument
    add(
        "--shard",
        type=_shard,
        metavar="I/N",
        help="encode only part I of N, counted from 1; `protlag merge` joins the parts",
    )
    add_input_arguments(parser, takes_profiles, without=SharedOptions.declared())


def _shard(text: str) -> tuple[int, int]:
    try:
        number, count = map(int, text.split("/"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"write I/N, such as 3/8, not {text!r}") from None
    return number, count
