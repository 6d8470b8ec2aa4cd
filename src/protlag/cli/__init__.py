"""The `protlag` command."""

import argparse
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from .._version import __version__
from ..errors import DataWarning, ParameterError, ProtlagError
from .commands import COMMANDS
from .messages import say

STOPPING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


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
    # Searching the modules for garbage, mostly at exit, takes as long as encoding a proteome.
    gc.freeze()
    status = _run(sys.argv[1:])
    gc.freeze()
    if status > 128:
        # Dying of the signal itself tells a shell's loop to stop too.
        signal.signal(status - 128, signal.SIG_DFL)
        os.kill(os.getpid(), status - 128)
    return status


def _stop(number: int, _: object) -> NoReturn:
    raise Stopped(number)


def _run(argv: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataWarning)
            warnings.showwarning = _show_warning
            command, arguments = _parse(argv)
            status = command.run(arguments)
            sys.stdout.flush()
            return status or 0
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt as stop:
        say("interrupted")
        return 128 + (stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)
    except ProtlagError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, ParameterError) else 1
    except OSError as error:
        named = error.filename and error.strerror
        say(f"error: {error.filename}: {error.strerror}" if named else f"error: {error}")
        return 1
    except MemoryError:
        say("error: out of memory")
        return 1


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    say(f"{'note' if issubclass(category, DataWarning) else 'warning'}: {message}")


def _parse(argv: Sequence[str]) -> tuple[Any, argparse.Namespace]:
    """Only the command that is named gets imported and builds its parser."""
    if not argv or argv[0] not in COMMANDS:
        _explain(argv)
    name, command = argv[0], import_module(f".{argv[0]}", __package__)
    layout = partial(argparse.HelpFormatter, width=80)  # measuring the terminal imports shutil
    parser = argparse.ArgumentParser(
        f"protlag {name}", None, COMMANDS[name], formatter_class=layout
    )
    command.add_arguments(parser)
    arguments, left_over = parser.parse_known_args(argv[1:])
    if left_over:  # inputs on both sides of a flag, or a mistake
        arguments = parser.parse_intermixed_args(argv[1:])
    return command, arguments


def _explain(argv: Sequence[str]) -> NoReturn:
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
