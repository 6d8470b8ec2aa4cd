"""Each public object explains its parameters, and has an example that runs."""

import doctest
import inspect
import re
import runpy
import shutil

import numpy as np
import pytest
from support.recorded import ROOT

import protlag

for extra in ("pandas", "sklearn", "matplotlib", "distributed"):
    pytest.importorskip(extra)

REFERENCE = runpy.run_path(str(ROOT / "ci" / "write_reference.py"))
OBJECTS = dict(REFERENCE["public_objects"]())
each_object = pytest.mark.parametrize("name", OBJECTS)


@each_object
def test_the_example_runs(name, tmp_path, monkeypatch):
    if name.startswith("protlag.search") and not shutil.which("mmseqs"):
        pytest.skip("needs MMseqs2")
    monkeypatch.chdir(ROOT)
    names = {"protlag": protlag, "np": np, "tmp_path": tmp_path}
    tests = doctest.DocTestFinder().find(OBJECTS[name], name, module=False, globs=names)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert tests[0].examples
    assert not sum(runner.run(test).failed for test in tests)


@each_object
def test_each_parameter_is_explained(name):
    found = OBJECTS[name]
    _, sections = REFERENCE["sections"](found)
    if isinstance(found, type) and ("Attributes" in sections or issubclass(found, Exception)):
        return  # users get these, and do not make them
    entries = REFERENCE["entries"](sections.get("Parameters", ""))
    explained = {word for names, _, text in entries if text for word in re.findall(r"\w+", names)}
    assert explained == set(inspect.signature(found).parameters)


def test_the_reference_pages_are_current():
    for path, text in REFERENCE["pages"]().items():
        assert path.read_text() == text, "run ci/write_reference.py"
