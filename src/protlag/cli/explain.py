"""`protlag explain`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from ..core.options import Options, SharedOptions
from ..errors import ParameterError
from ..explaining.models import load_model, score_of
from ..explaining.rules import rule_for
from ..explaining.score import Score
from ..explaining.table import table_destination, write_shares
from ..explaining.weight_files import read_weights
from ..io.options import ReadOptions
from ..io.source import Source
from ..pipeline.settings import Settings
from ..report import Report, counted
from .arguments import add_descriptor_argument, add_input_arguments, add_options, given_options
from .messages import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the score")
    add = group.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--model",
        metavar="FILE",
        help="a fitted pipeline of an Encoder, any scalers and a linear model, saved with joblib "
        "or pickle; loading it runs code, so take only a file that you trust",
    )
    add(
        "--weights",
        metavar="FILE",
        help="for -d or --recipe: a .npy file, a weight on each line, or a table of each column's "
        "name and weight",
    )
    add = group.add_argument
    add("--target", metavar="CLASS", help="the class to explain (default: the second of two)")
    add_descriptor_argument(group)
    add("--recipe", metavar="OUTPUT", help="the output of encode that the weights were fitted to")
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE", help="CSV or TSV (default: TSV on standard output)")
    add(
        "--output-format",
        choices=("csv", "tsv"),
        help="the format, if the output's name does not show it",
    )
    add(
        "--precision",
        type=int,
        metavar="DIGITS",
        help="significant digits of the shares (default: all)",
    )
    add("-q", "--quiet", action="store_true", help="show no progress and no summary")
    add_options(parser, "run", Options, without=["dtype", "sparse"])
    add_input_arguments(parser, without=[*SharedOptions.declared(), "label", "keep"])


def run(arguments: argparse.Namespace) -> None:
    if (arguments.descriptors or arguments.recipe) if arguments.model else arguments.target:
        raise ParameterError("-d and --recipe go with --weights, and --target with --model")
    destination = table_destination(arguments.output, arguments.output_format, arguments.precision)
    options, score = given_options(arguments, Options, ReadOptions), None
    path = Path(arguments.model or arguments.weights).expanduser()
    if arguments.model:
        score = score_of(load_model(path), arguments.target, given_options(arguments, Options))
        options.setdefault("alphabet", score.encoding.options.alphabet)
    descriptors = score.encoding.descriptors if score else arguments.descriptors
    settings = Settings.of(descriptors, options, arguments.recipe)  # type: ignore[arg-type]
    settings = replace(settings, files=(*settings.files, path))
    for descriptor in settings.descriptors:  # before their weights are looked for
        rule_for(descriptor)
    with Report() as report:
        source = Source(arguments.inputs, settings.read, settings.needs, report)
        if score is None:
            encoding = settings.encoding(source.kind)
            score = Score.of(encoding, *read_weights(path, list(encoding.columns())))
        progress = not arguments.quiet and not (destination.is_stream and sys.stdout.isatty())
        records, rows = write_shares(score, source, settings, destination, report, progress)
    for reject in report.rejects:
        say(f"rejected: {reject}")
    if not arguments.quiet:
        say(f"{counted(records)}; wrote {counted(rows, 'share')}")
