"""A build or a CPU that lacks something gives a slower backend or a message, and no crash."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import protlag

WORK = """
import protlag
print(protlag.kernels.default_backend() if protlag.AAC()(["AAC"])[0, 0] == 2 / 3 else "wrong")
try:
    protlag.AAC()(["AAC"], backend="avx512")
except protlag.ParameterError as error:
    print(error)
"""
REFUSAL = "backend 'avx512' needs instructions that this CPU or build lacks"


def lines_of(*command, **options):
    inherited = {name: value for name, value in os.environ.items() if name != "PROTLAG_BACKEND"}
    return subprocess.check_output(command, env=inherited, text=True, **options).splitlines()


def test_a_build_without_the_wide_backends(tmp_path):
    installed = Path(protlag.__file__).parent
    shutil.copytree(installed, tmp_path / "protlag", ignore=shutil.ignore_patterns("*_avx*"))
    for libraries in installed.parent.glob("protlag.libs"):
        shutil.copytree(libraries, tmp_path / libraries.name)
    backend, refusal = lines_of(sys.executable, "-c", WORK, cwd=tmp_path)
    assert (backend.startswith("avx"), backend == "wrong", refusal) == (False, False, REFUSAL)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="is about x86 CPUs")
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu")
@pytest.mark.parametrize(("cpu", "backend"), [("SandyBridge", "portable"), ("Haswell", "avx2")])
def test_an_older_cpu(cpu, backend):
    assert lines_of("qemu-x86_64", "-cpu", cpu, sys.executable, "-c", WORK) == [backend, REFUSAL]


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="Python has a GIL")
def test_no_extension_turns_the_gil_back_on():
    code = """if True:
        import importlib, pkgutil, sys, protlag.pipeline, protlag.kernels as kernels
        lacking = tuple({"avx2", "avx512"} - set(kernels.available_backends()))
        for module in pkgutil.iter_modules(kernels.__path__):
            if not module.name.endswith(lacking):
                importlib.import_module(f"protlag.kernels.{module.name}")
        print(sys._is_gil_enabled())
    """
    assert lines_of(sys.executable, "-c", code) == ["False"]
