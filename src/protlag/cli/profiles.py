"""protlag profiles: run MMseqs2 or PSI-BLAST for each protein."""

import os
import sys
from argparse import ArgumentParser, Namespace

from ..io.names import NO_HITS
from ..io.options import ReadOptions
from ..search import make_profiles
from ..search.make import ENGINES
from .arguments import add_input_arguments, given_options

LISTED = 10
NUMBERS = {
    "iterations": (
        int,
        "rounds of search; PSI-BLAST saves the profile that it last searched with, so 1 and 2 "
        "give it the same file (default: %(default)s)",
    ),
    "evalue": (float, "the largest E-value of a hit that is used (default: %(default)s)"),
    "threads": (int, "threads for the search (default: all that are available)"),
    "batch_size": (int, "queries in each MMseqs2 search (default: %(default)s)"),
}


def add_arguments(parser: ArgumentParser) -> None:
    defaults = make_profiles.__kwdefaults__ or {}
    parser.add_argument(
        "--db", required=True, help="a FASTA file of proteins, or a database built for the engine"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FOLDER",
        help="the folder to write the profiles to",
    )
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default=defaults["engine"],
        help="the search program (default: %(default)s)",
    )
    for name, (kind, text) in NUMBERS.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, type=kind, default=defaults[name], metavar="N", help=text)
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    add_input_arguments(
        parser, takes_profiles=False, without=("label", "keep", "threads", "backend")
    )


def run(arguments: Namespace) -> None:
    made, kept, no_hits = make_profiles(
        arguments.inputs,
        arguments.db,
        arguments.output,
        engine=arguments.engine,
        progress=not arguments.quiet,
        **given_options(arguments, ReadOptions) | {name: vars(arguments)[name] for name in NUMBERS},
    )
    if not arguments.quiet:
        earlier = f"; {len(kept):,} already there" * bool(kept)
        print(f"profiles written to {arguments.output}: {len(made):,}{earlier}", file=sys.stderr)
    if no_hits:
        names = ", ".join(no_hits[:LISTED] + ["..."] * (len(no_hits) > LISTED))
        print(
            f"no hits, and so no profile, for {len(no_hits):,}: {names} (listed in "
            f"{os.path.join(arguments.output, NO_HITS)}); encode fills them in with "
            "--sequences FILE --missing blosum62",
            file=sys.stderr,
        )
