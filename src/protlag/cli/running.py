"""Run what the flags of `add_encoding_arguments` ask for."""

import argparse
import sys

from ..core.options import Options
from ..io.options import ReadOptions
from ..io.output.destination import Destination
from ..io.output.formats import FASTA, is_fasta
from ..kernels._machine import reuse_freed_memory
from ..pipeline import Summary
from ..pipeline.fasta import RecordRun
from ..pipeline.run import Run
from ..pipeline.settings import Settings
from ..scans.scan import Scan
from .arguments import given_options
from .messages import say


def run_encoding(arguments: argparse.Namespace, scan: Scan | None = None) -> None:
    reuse_freed_memory()  # for the whole process, so it is not for the library to ask
    options = given_options(arguments, Options, ReadOptions)
    settings = Settings.of(arguments.descriptors, options, arguments.recipe, arguments.annotations)
    is_records = scan is not None and is_fasta(arguments.output, arguments.output_format)
    output_format = FASTA if is_records else arguments.output_format
    destination = Destination(arguments.output, output_format, arguments.precision)
    run = (RecordRun if is_records else Run)(arguments.inputs, settings, scan, arguments.shard)
    rows_on_screen = arguments.output in (None, "-") and sys.stdout.isatty()
    with run.report:
        summary = run.write(destination, progress=not arguments.quiet and not rows_on_screen)
    print_summary(summary, arguments)


def print_summary(summary: Summary, arguments: argparse.Namespace) -> None:
    for reject in summary.rejects:
        say(f"rejected: {reject}")
    if not arguments.quiet:
        say(summary)
