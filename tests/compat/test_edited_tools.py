"""A script that changes a tool's tables or functions never gets the unchanged numbers."""

import pytest
from support.generate import random_sequence
from support.recorded import EXAMPLES

from protlag import ProtlagError
from protlag.compat import patch
from protlag.compat.propy import CTD, PseudoAAC

PROTEIN = random_sequence(40, 1)
FASTA = str(EXAMPLES / "proteins.fasta")
EDITS = {
    "a value": lambda module, edit: edit.setitem(module._Hydrophobicity, "A", 9),
    "the letters": lambda module, edit: edit.setattr(module, "AALetter", list("ACD")),
    "a function": lambda module, edit: edit.setattr(
        module, "_GetCorrelationFunction", lambda *_: 1
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_installed_tool_answers(edit):
    theirs = pytest.importorskip("propy.PseudoAAC")

    def script():
        with pytest.MonkeyPatch.context() as changes:
            EDITS[edit](theirs, changes)
            changed = theirs._GetPseudoAAC(PROTEIN, 2)
        return changed, theirs._GetPseudoAAC(PROTEIN, 2)

    expected = script()
    assert expected[0] != expected[1]
    with patch("propy"):
        assert script() == expected


def test_a_drop_in_refuses_while_its_tables_are_changed():
    usual = PseudoAAC.GetAPseudoAAC(PROTEIN, 2)
    with pytest.MonkeyPatch.context() as changes:
        changes.setitem(PseudoAAC._Hydrophobicity, "A", 9)
        changes.setattr(CTD, "_Charge", CTD._Polarity)
        with pytest.raises(ProtlagError, match=r"has changed .*PseudoAAC"):
            PseudoAAC.GetAPseudoAAC(PROTEIN, 2)
        with pytest.raises(ProtlagError, match=r"has changed .*CTD"):
            CTD.CalculateCTD(PROTEIN)
    assert PseudoAAC.GetAPseudoAAC(PROTEIN, 2) == usual


def with_own_type(omega):
    class Mine(omega.iProtein):
        def _AAC(self):
            self.encodings = "mine"

    proteins = Mine(FASTA)
    proteins.get_descriptor("GAAC")
    assert proteins.encodings.shape == (8, 5)
    proteins.get_descriptor("AAC")
    return proteins.encodings


def test_a_subclass_of_iprotein_keeps_its_own_type():
    theirs = pytest.importorskip("iFeatureOmegaCLI", exc_type=ImportError)
    with patch("iFeatureOmegaCLI"):
        assert with_own_type(theirs) == "mine"


@pytest.mark.usefixtures("without_tools")
def test_without_the_tool_a_subclasss_own_type_is_refused():
    with pytest.raises(ProtlagError, match="its own _AAC"):
        with_own_type(pytest.importorskip("protlag.compat.ifeatureomega", exc_type=ImportError))
