"""Run what the flags of `add_encoding_arguments` ask for."""

import argparse
import os
import sys

from ..core.options import Options
from ..errors import InputError
from ..io.delimited import read_delimited
from ..io.options import ReadOptions
from ..io.output.destination import Destination
from ..kernels._machine import reuse_freed_memory
from ..pipeline import Summary
from ..pipeline.run import Run
from ..pipeline.settings import Settings
from ..scans.lists import ItemList, Notation
from ..scans.scan import Scan
from .arguments import given_options
from .messages import say


def run_encoding(arguments: argparse.Namespace, scan: Scan | None = None) -> None:
    reuse_freed_memory()  # for the whole process, so it is not for the library to ask
    destination = Destination(arguments.output, arguments.output_format, arguments.precision)
    options = given_options(arguments, Options, ReadOptions)
    settings = Settings.of(arguments.descriptors, options, arguments.recipe, arguments.annotations)
    run = Run(arguments.inputs, settings, scan, arguments.shard)
    rows_on_screen = arguments.output in (None, "-") and sys.stdout.isatty()
    with run.report:
        summary = run.write(destination, progress=not arguments.quiet and not rows_on_screen)
    print_summary(summary, arguments)


def print_summary(summary: Summary, arguments: argparse.Namespace) -> None:
    for reject in summary.rejects:
        say(f"rejected: {reject}")
    if not arguments.quiet:
        say(summary)


def read_list(given: str | None, notation: Notation) -> ItemList | None:
    """Sites or substitutions from the file of that name, or else from the text itself."""
    if given is None:
        return None
    if os.path.exists(path := os.path.expanduser(given)):
        return ItemList(read_delimited(path), notation, path)
    try:
        return ItemList(given or [given], notation)
    except InputError as error:
        raise InputError(f"{error.cause}; nor is there a file of that name") from None
