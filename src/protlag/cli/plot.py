"""`protlag plot`"""

import argparse
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import plot
from ..core.definition import Kind
from ..errors import InputError, ParameterError
from ..explaining.models import last_weights, load_model, predictions
from ..explaining.table import read_shares
from ..io.options import ReadOptions
from ..io.output.destination import protect
from ..io.output.staging import Staging
from ..io.source import Source
from ..pipeline import Features, mutants, read_features
from ..pipeline.specs import parse_descriptor
from ..plot.groups import find_columns
from ..plot.heat_maps import CELL
from ..report import Report
from .arguments import add_input_arguments, given_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
# The flags that suit each subject. Any other subject is a descriptor, which is like features.
FLAGS = {
    "features": ("id", "groups"),
    "profile": ("id", "start", "end"),
    "shares": ("id", "start", "end", "smooth"),
    "mutants": ("id", "start", "end", "model", "target"),
    "weights": ("target",),
    "pssm-dt-weights": ("target",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="WHAT",
        help="what to draw: a descriptor of the input, such as pseaac, apseaac or pssm-dt:lag=3; "
        "'profile'; 'features', of a file that encode wrote; 'shares', of a table that explain "
        "wrote; 'mutants', of a protein, with --model; or 'weights' or 'pssm-dt-weights', of a "
        "saved pipeline",
    )
    add_input_arguments(parser)
    add = parser.add_argument_group("picture").add_argument
    add("-o", "--output", required=True, metavar="FILE", help="a .png, .svg or .pdf file")
    add("--id", help="draw this record alone (default: the mean, or two labelled groups)")
    add("--groups", nargs=2, metavar="LABEL", help="the two labels to compare, first minus second")
    add("--start", type=int, metavar="N", help="the first position to draw, from 1")
    add("--end", type=int, metavar="N", help="the last position to draw")
    add("--smooth", type=int, metavar="N", help="add the running mean of N shares")
    add(
        "--model",
        metavar="FILE",
        help="a saved pipeline that scores the mutants; loading one runs code, so take only a "
        "file that you trust",
    )
    add("--target", metavar="CLASS", help="the class to draw (default: the second of two)")
    add("--title", metavar="TEXT", help="the title (default: the id or the groups' names)")


def run(arguments: argparse.Namespace) -> None:
    path = Path(arguments.output).expanduser()
    format = path.suffix[1:].lower()
    if format not in FORMATS or path.is_dir():
        raise ParameterError(f"{path}: a picture is a file that ends in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise ParameterError(f"{path}: there is no folder {path.parent}")
    suiting = FLAGS.get(arguments.subject, FLAGS["features"])
    for flag in sorted({flag for flags in FLAGS.values() for flag in flags}.difference(suiting)):
        if getattr(arguments, flag) is not None:
            subjects = ", ".join(name for name, flags in FLAGS.items() if flag in flags)
            raise ParameterError(f"--{flag} does not suit {arguments.subject}, only {subjects}")
    _draw(arguments, path).savefig(picture := BytesIO(), format=format, dpi=150)
    with Staging(path) as staging:
        staging.open().write(picture.getvalue())


def _draw(arguments: argparse.Namespace, output: Path) -> "Figure":
    given = {key: getattr(arguments, key) for key in ("start", "end", "smooth", "groups", "title")}
    given = {key: value for key, value in given.items() if value is not None}
    match arguments.subject:
        case "profile":
            return plot.profile(_read(arguments, "profiles", output), **given)
        case "shares":
            name, sequence, shares = read_shares(_one_file(arguments, output), arguments.id)
            given.setdefault("title", name)
            return plot.shares(shares, sequence, **given)
        case "mutants":
            return _scan(arguments, output, given)
        case "weights" | "pssm-dt-weights" as subject:
            weights = last_weights(load_model(_one_file(arguments, output)), arguments.target)
            return (plot.weights if subject == "weights" else plot.pssm_dt_weights)(
                *weights, **given
            )
        case "features":
            stored = _stored(_one_file(arguments, output), arguments)
            draw = plot.pssm_dt if find_columns(stored.columns, CELL) else plot.pseaac
            return draw(stored, **given)
    tables: list[Path] = []
    descriptor = parse_descriptor(arguments.subject, tables)
    protect([output], tables)
    draw = plot.pseaac if descriptor.takes == "sequences" else plot.pssm_dt
    return draw(_read(arguments, descriptor.takes, output), descriptor, **given)


def _scan(arguments: argparse.Namespace, output: Path, given: dict[str, Any]) -> "Figure":
    if arguments.model is None:
        raise ParameterError("mutants need a saved pipeline to score them: give it with --model")
    protect([output], [path := Path(arguments.model).expanduser()])
    protein, model = _read(arguments, "sequences", output), load_model(path)
    if len(protein) != 1:
        raise InputError(f"there are {len(protein):,} proteins: choose one with --id")
    scan = mutants(protein[0])
    label, scores = predictions(model, protein.concatenate([protein, scan]), arguments.target)
    given.setdefault("title", protein.ids[0])
    return plot.mutants(scores[1:], scan, wild_type=scores[0], label=label, **given)


def _read(arguments: argparse.Namespace, kind: Kind, output: Path) -> Any:
    with Report() as report:
        source = Source(
            arguments.inputs, ReadOptions.of(given_options(arguments, ReadOptions)), kind, report
        )
        protect([output], [source.files, *source.pipes])
        batch = source.read(report)
    return batch[_chosen(batch.ids, arguments)]


def _one_file(arguments: argparse.Namespace, output: Path) -> Path:
    if len(arguments.inputs) > 1 or given_options(arguments, ReadOptions):
        cause = f"{arguments.subject} come from one file, which takes no reading options"
        raise ParameterError(cause)
    protect([output], [path := Path(arguments.inputs[0]).expanduser()])
    return path


def _stored(path: Path, arguments: argparse.Namespace) -> Features:
    stored = read_features(path)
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
