"""`protlag plot`"""

import argparse
from io import BytesIO
from pathlib import Path
from typing import Any

from .. import plot
from ..core.definition import Kind
from ..errors import InputError, ParameterError
from ..io.options import ReadOptions
from ..io.output.destination import protect
from ..io.output.staging import Staging
from ..io.source import Source
from ..pipeline import Features, read_features
from ..pipeline.specs import parse_descriptor
from ..plot.groups import find_columns
from ..plot.heat_maps import CELL
from ..report import Report
from .arguments import add_input_arguments, given_options

FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="WHAT",
        help="profile; a descriptor such as pseaac, apseaac or pssm-dt:lag=3; "
        "or features, for a file that encode wrote",
    )
    add_input_arguments(parser)
    add = parser.add_argument_group("picture").add_argument
    add("-o", "--output", required=True, metavar="FILE", help="ending in .png, .svg or .pdf")
    add("--id", help="draw this record alone (default: the mean, or two labelled groups)")
    add("--groups", nargs=2, metavar="LABEL", help="the two labels to compare, first minus second")
    add("--start", type=int, metavar="N", help="a profile's first position to draw, from 1")
    add("--end", type=int, metavar="N", help="and its last")
    add("--title", metavar="TEXT", help="in place of the record's id or the groups' names")


def run(arguments: argparse.Namespace) -> None:
    path = Path(arguments.output).expanduser()
    format = path.suffix[1:].lower()
    if format not in FORMATS or path.is_dir():
        raise ParameterError(f"{path}: a picture is a file that ends in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise ParameterError(f"{path}: there is no folder {path.parent}")
    _draw(arguments, path).savefig(picture := BytesIO(), format=format, dpi=150)
    with Staging(path) as staging:
        staging.open().write(picture.getvalue())


def _draw(arguments: argparse.Namespace, output: Path) -> Any:
    span = {
        key: value for key in ("start", "end") if (value := getattr(arguments, key)) is not None
    }
    if arguments.groups if arguments.subject == "profile" else span:
        raise ParameterError("--start and --end are for a profile, and --groups is for features")
    if arguments.subject == "profile":
        return plot.profile(_read(arguments, "profiles", output), title=arguments.title, **span)
    if arguments.subject == "features":
        protect([output], [Path(arguments.inputs[0]).expanduser()])
        data, descriptor = _stored(arguments), None
        draw = plot.pssm_dt if find_columns(data, CELL) else plot.pseaac
    else:
        tables: list[Path] = []
        descriptor = parse_descriptor(arguments.subject, tables)
        protect([output], tables)
        data = _read(arguments, descriptor.takes, output)
        draw = plot.pseaac if descriptor.takes == "sequences" else plot.pssm_dt
    return draw(data, descriptor, groups=arguments.groups, title=arguments.title)


def _read(arguments: argparse.Namespace, kind: Kind, output: Path) -> Any:
    with Report() as report:
        source = Source(
            arguments.inputs, ReadOptions.of(given_options(arguments, ReadOptions)), kind, report
        )
        protect([output], [source.files, *source.pipes])
        batch = source.read(report)
    return batch[_chosen(batch.ids, arguments)]


def _stored(arguments: argparse.Namespace) -> Features:
    if len(arguments.inputs) > 1 or given_options(arguments, ReadOptions):
        raise ParameterError("features come from one file, which takes no reading options")
    stored = read_features(arguments.inputs[0])
    rows = _chosen(stored.ids, arguments)
    labels = None if stored.labels is None else stored.labels[rows]
    return Features(stored.ids[rows], stored.columns, stored.values[rows], labels)


def _chosen(ids: list[str], arguments: argparse.Namespace) -> slice:
    if arguments.id is None:
        return slice(None)
    if (count := ids.count(arguments.id)) != 1:
        examples = "" if count else f"; the ids begin {', '.join(ids[:3])}"
        raise InputError(f"{count or 'no'} records have the id {arguments.id!r}{examples}")
    return slice(index := ids.index(arguments.id), index + 1)
