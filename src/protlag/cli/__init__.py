"""The `protlag` command."""

import argparse
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn, Protocol

from .._platform import SIGPIPE, STOPPING_SIGNALS, die_of, is_closed_pipe
from .._version import __version__
from ..errors import DataWarning, ParameterError, ProtlagError
from .messages import say

COMMANDS = {
    "encode": "turn sequences or profiles into a table of features",
    "list": "show the descriptors, their parameters and their widths",
    "info": "show the version, the backend and the threads",
    "profiles": "make profiles with MMseqs2 or PSI-BLAST",
    "merge": "join the parts that encode --shard wrote",
    "windows": "encode windows of each record",
    "mutants": "encode the single substitutions of each sequence",
    "explain": "write each residue's share of a linear model's score",
    "plot": "draw features, a profile, shares or weights",
    "ifeature": "stand in for iFeature, with its flags and its output",
    "possum": "stand in for POSSUM, with its flags and its output",
}


class Command(Protocol):
    """The module of a command."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...
    def run(self, arguments: argparse.Namespace) -> None: ...


class Stopped(KeyboardInterrupt):
    """A signal asked the process to end. Its number is the argument."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Without `argv` it is the whole process."""
    if argv is not None:
        return _run(argv)
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    for number in STOPPING_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores one on purpose
            signal.signal(number, _stop)
    # numpy's idle BLAS threads spin at first, on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the modules for garbage, mostly at exit, takes as long as encoding a proteome.
    gc.set_threshold(100_000)
    status = _run(sys.argv[1:])
    gc.freeze()
    if status > 128:
        die_of(status - 128)
    return status


def _stop(number: int, _: object) -> NoReturn:
    raise Stopped(number)


def _run(argv: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataWarning)
            warnings.showwarning = _show_warning
            command, arguments = _parse(argv)
            command.run(arguments)
            sys.stdout.flush()
            return 0
    except KeyboardInterrupt as stop:
        say("interrupted")
        return 128 + (stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)
    except ProtlagError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, ParameterError) else 1
    except OSError as error:
        if is_closed_pipe(error):
            return 128 + SIGPIPE
        named = error.filename and error.strerror
        say(f"error: {error.filename}: {error.strerror}" if named else f"error: {error}")
        return 1
    except MemoryError:
        say("error: out of memory")
        return 1


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    say(f"{'note' if issubclass(category, DataWarning) else 'warning'}: {message}")


def _parse(argv: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    """Only the command that is named gets imported and builds its parser."""
    if not argv or argv[0] not in COMMANDS:
        _print_usage(argv)
    name, command = argv[0], _load(argv[0])
    parser = argparse.ArgumentParser(f"protlag {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    arguments, left_over = parser.parse_known_args(argv[1:])
    if left_over:  # inputs on both sides of a flag, or a mistake
        arguments = parser.parse_intermixed_args(argv[1:])
    return command, arguments


def _load(name: str) -> Command:
    """Each is imported only if it is used, since some need an extra or take long to import."""
    command: Command
    match name:
        case "encode":
            from . import encode as command
        case "list":
            from . import list as command
        case "info":
            from . import info as command
        case "profiles":
            from . import profiles as command
        case "merge":
            from . import merge as command
        case "windows":
            from . import windows as command
        case "mutants":
            from . import mutants as command
        case "explain":
            from . import explain as command
        case "plot":
            from . import plot as command
        case "ifeature":
            from . import ifeature as command
        case "possum":
            from . import possum as command
    return command


def _print_usage(argv: Sequence[str]) -> NoReturn:
    parser = argparse.ArgumentParser(
        "protlag", description="Turn proteins into fixed-length feature vectors."
    )
    parser.add_argument("--version", action="version", version=f"protlag {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    parser.exit(2)
