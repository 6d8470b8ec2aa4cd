"""`python -m protlag.compat`: run a script as Python would, with the tools patched."""

import atexit
import builtins
import os
import runpy
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from .._platform import STANDARD_INPUT_HAS_FOLDER
from . import auditing
from .patching import patch

USAGE = """\
usage: python -m protlag.compat [--report] [--check] (SCRIPT | -m MODULE | -c CODE | -) [ARGUMENTS]

Run a program that uses propy3, protlearn, protpy, pssmpro or iFeatureOmega, and compute
with protlag wherever that gives the tool's answer.

  --report  end with the calls that were accelerated and those passed on, on standard error
  --check   also run the tool on a sample of the calls, and stop at a difference
"""


def _finish(audit: auditing.Audit, with_report: bool, process: int) -> None:
    if os.getpid() != process:  # a fork that ends as Python usually does
        return
    import shutil  # slow to import

    totals = audit.totals()
    shutil.rmtree(audit.folder, ignore_errors=True)
    lines = list(auditing.report(totals)) if with_report else []
    found = [reason for _, reason in totals if reason.startswith(auditing.DIFFERENT)]
    lines += [f"--check: {reason.removeprefix(auditing.DIFFERENT)}" for reason in found]
    if audit.checks and not found:
        count = sum(calls for (_, why), (calls, _) in totals.items() if why == auditing.CHECKED)
        lines.append(f"--check: no difference; calls compared with an installed tool: {count:,}")
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not stream.closed:
            stream.flush()
    print(*lines, sep="\n", file=sys.__stderr__, flush=True)
    if found:
        os._exit(1)  # the script may have caught the error, and only this can change its status


def _run(target: str, arguments: list[str]) -> None:
    """Set up `sys.argv`, `sys.path` and `__main__` as Python does, and run the program."""
    main = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    sys.modules["__main__"] = main
    run_module = runpy._run_module_as_main  # type: ignore[attr-defined]  # what `python -m` calls
    if target == "-m":
        sys.argv[:] = [target, *arguments[1:]]
        run_module(arguments[0])
        return
    sys.argv[:] = [target, *arguments[target == "-c" :]]
    path = os.path.abspath(target)
    if not sys.flags.safe_path:
        has_folder = target != "-c" and (target != "-" or STANDARD_INPUT_HAS_FOLDER)
        sys.path[0] = os.path.dirname(os.path.realpath(target)) if has_folder else ""
    if target == "-c":
        exec(compile(arguments[0], "<string>", "exec"), vars(main))
    elif target == "-":
        vars(main).update(__file__="<stdin>", __cached__=None)
        exec(compile(sys.stdin.buffer.read(), "<stdin>", "exec"), vars(main))
    elif os.path.isdir(path) or path.endswith((".zip", ".pyz")):
        sys.path[: not sys.flags.safe_path] = [path]
        run_module("__main__", alter_argv=False)
    else:
        loader = SourceFileLoader("__main__", path)
        vars(main).update(__file__=path, __cached__=None, __loader__=loader)
        exec(compile(loader.get_data(path), path, "exec"), vars(main))


def _fault(words: list[str]) -> str:
    """Why these words name no program, if they do not."""
    if words in ([], ["-m"], ["-c"]):
        return "name a script, or -m and a module"
    if words[0] in ("-m", "-c", "-") or os.path.exists(words[0]):
        return ""
    if words[0].startswith("-"):
        return f"there is no option {words[0]}. Python's own options go before -m protlag.compat"
    return f"there is no file {words[0]}"


def main(words: list[str]) -> int:
    flags = set()
    while words and words[0] in ("--report", "--check"):
        flags.add(words.pop(0))
    if words[:1] in (["-h"], ["--help"]):
        print(USAGE, end="")
        return 0
    if words and words[0][:2] in ("-m", "-c") and words[0][2:]:  # as in -mpytest
        words[:1] = words[0][:2], words[0][2:]
    if cause := _fault(words):
        print(f"{USAGE}\nerror: {cause}", file=sys.stderr)
        return 2
    if flags:
        from tempfile import mkdtemp  # slow to import

        audit = auditing.start(mkdtemp(prefix="protlag-"), "--check" in flags)
        atexit.register(_finish, audit, "--report" in flags, os.getpid())
    patch()
    try:
        _run(words[0], words[1:])
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


if __name__ == "__main__" and (status := main(sys.argv[1:])):
    sys.exit(status)
