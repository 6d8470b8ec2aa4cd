"""An option is declared once, and every way in then has it."""

import inspect

import pytest

import protlag
from protlag.cli import main
from protlag.core.options import Options, RunKeywords
from protlag.io.options import ReadKeywords, ReadOptions


def test_type_checkers_know_every_option():
    assert RunKeywords.__annotations__.keys() == Options.declared().keys()
    assert ReadKeywords.__annotations__.keys() == ReadOptions.declared().keys()


def test_signatures_and_flags_have_every_option(capsys):
    names = [*Options.declared(), *ReadOptions.declared()]
    assert set(names) <= inspect.signature(protlag.encode_file).parameters.keys()
    assert set(Options.declared()) <= inspect.signature(protlag.AAC()).parameters.keys()
    with pytest.raises(SystemExit):
        main(["encode", "--help"])
    text = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')}" in text for name in names)
