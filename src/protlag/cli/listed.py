"""What `windows` and `mutants` share: a list of sites or substitutions, and the run."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..derived.listing import Listing, Notation
from ..derived.pieces import Expansion, Parents
from ..errors import InputError
from ..pipeline.plan import Step
from .messages import say
from .run_arguments import run_encoding


def read_listing(given: str | None, notation: Notation, arguments: argparse.Namespace) -> Any:
    """From the file of that name, or else from the text itself."""
    if given is None:
        return None
    path = os.path.expanduser(given)
    if not os.path.exists(path):
        try:
            return Listing(given or [given], notation)
        except InputError as error:
            raise InputError(f"{error.cause}; nor is there a file of that name") from None
    from ..io.delimited import read_delimited
    from ..io.output.destination import Destination

    Destination(arguments.output, arguments.output_format, None).protect([Path(path)])
    return Listing(read_delimited(path), notation, path)


def run_expanded(
    arguments: argparse.Namespace,
    description: dict[str, Any],
    listing: Listing | None,
    expand: Callable[[Parents], Expansion],
) -> None:
    def finish() -> None:
        if listing and not arguments.shard:  # a shard sees only some of the records
            try:
                listing.check_all_found()
            except InputError as error:
                if arguments.on_error != "skip":
                    raise
                say(f"note: {error}")

    if listing:  # so that merge notices shards that had different lists
        from hashlib import sha256

        description["list"] = sha256(repr([e[:3] for e in listing.entries]).encode()).hexdigest()
    run_encoding(arguments, Step(description, lambda b: expand(Parents(b)).pieces(), finish))
