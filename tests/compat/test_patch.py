import inspect
import os
import pickle
import sys

import numpy as np
import pytest
from support.recorded import EXAMPLES

from protlag import ParameterError
from protlag.compat import patch

PROTEIN = "MKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGEENFKALVLIAFAQYLQQCPFEDHVKLVNE"
MATRIX = np.array([["A"] + ["3"] * 40])


def original(name):
    return pytest.importorskip(name, exc_type=ImportError)


@pytest.fixture
def fake_pssmpro(tmp_path, monkeypatch):
    """A package of that name, with one covered function and one other."""
    (tmp_path / "pssmpro").mkdir()
    (tmp_path / "pssmpro" / "__init__.py").touch()
    code = "def aac_pssm(input_matrix): return 'theirs'\ndef window(): return 'theirs'\n"
    (tmp_path / "pssmpro" / "features.py").write_text(code)
    (tmp_path / "pssmpro-0.0.2.dist-info").mkdir()
    (tmp_path / "pssmpro-0.0.2.dist-info" / "METADATA").write_text("Version: 0.0.2\n")
    monkeypatch.syspath_prepend(tmp_path)
    names = ("pssmpro", "pssmpro.features")
    saved = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    yield original("pssmpro.features")
    for name in names:
        del sys.modules[name]
    sys.modules.update(saved)


def test_a_function_that_was_stored_before_is_patched_pickles_and_is_put_back(fake_pssmpro):
    stored, environment = [fake_pssmpro.aac_pssm], dict(os.environ)
    with patch("pssmpro") as patched:
        assert patched.packages == ["pssmpro"]
        assert stored[0](input_matrix=MATRIX).tolist() == [3] * 20
        assert stored[0]("not a matrix") == fake_pssmpro.window() == "theirs"
        assert pickle.loads(pickle.dumps(stored)) == stored
        assert str(inspect.signature(stored[0])) == "(input_matrix)"
        assert not hasattr(fake_pssmpro, "dpc_pssm")
    assert stored[0](MATRIX) == "theirs"
    assert os.environ == environment


def test_an_exception_undoes_it_and_undoing_twice_is_harmless(fake_pssmpro):
    with pytest.raises(TypeError, match=r"aac_pssm.. missing"), patch("pssmpro") as patched:
        fake_pssmpro.aac_pssm()
    patched.undo()
    assert fake_pssmpro.aac_pssm(MATRIX) == "theirs"


def test_a_changed_import_passes_on_what_it_lacks():
    theirs = original("protlearn.preprocessing"), original("protpy"), original("propy.PseudoAAC")
    from protlag.compat.protlearn.preprocessing import remove_unnatural

    from protlag.compat import protpy
    from protlag.compat.propy import PseudoAAC

    assert remove_unnatural is theirs[0].remove_unnatural
    assert protpy.gravy is theirs[1].gravy
    assert {"gravy", "dde"} <= set(protpy.__all__)
    assert PseudoAAC._GetPseudoAAC("MKVLA", 1, -0.1) == theirs[2]._GetPseudoAAC("MKVLA", 1, -0.1)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_patches_can_be_undone_in_either_order(fake_pssmpro, order):
    patches, matrix = [patch("pssmpro"), patch("pssmpro")], MATRIX
    patches[order[0]].undo()
    assert fake_pssmpro.aac_pssm(matrix).tolist() == [3] * 20
    patches[order[1]].undo()
    assert fake_pssmpro.aac_pssm(matrix) == "theirs"


def test_an_unknown_package_is_refused():
    with pytest.raises(ParameterError, match="covers propy"):
        patch("numpy")


def test_propy_keeps_its_class_and_its_error_handlers():
    protein = original("propy.PyPro").GetProDes
    expected = protein(PROTEIN).GetALL(1, 0.05, 1)
    with patch() as patched:
        assert "propy" in patched.packages
        assert protein(PROTEIN).GetALL(1, 0.05, 1) == expected
        with pytest.raises(KeyError, match=r"^'X'$"):
            protein("X" + PROTEIN).GetPAAC()


def test_protpy_gives_the_same_for_all_its_descriptors():
    protpy = original("protpy")
    expected = protpy.all_descriptors(PROTEIN)
    with patch("protpy"):
        found = protpy.all_descriptors(PROTEIN)
        assert protpy.composition.dde is protpy.dde
        assert protpy.pseudo_amino_acid_composition(PROTEIN, 100).shape == (1, 50)
    assert list(found.columns) == list(expected.columns)
    assert found.to_numpy().tolist() == expected.to_numpy().tolist()


def test_ifeatureomega_follows_its_parameter_file(tmp_path):
    proteins = original("iFeatureOmegaCLI").iProtein(str(EXAMPLES / "proteins.fasta"))
    (tmp_path / "settings.json").write_text('{"PAAC": {"lambdaValue": 4, "weight": 0.1}}')
    proteins.import_parameters(str(tmp_path / "settings.json"))
    frames = []
    for name in ("PAAC", "GAAC"):
        proteins.get_descriptor(name)
        frames.append(proteins.encodings)
    with patch("iFeatureOmegaCLI"):
        for name, expected in zip(("PAAC", "GAAC"), frames, strict=True):
            proteins.get_descriptor(name)
            assert proteins.encodings.to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-12)
            assert proteins.encodings.index.equals(expected.index)
