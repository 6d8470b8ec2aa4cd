import pickle
import sys
from types import ModuleType

import pytest
from support.recorded import EXAMPLES

from protlag import ParameterError, ProtlagError
from protlag.compat import patch

PROTEIN = "MKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGEENFKALVLIAFAQYLQQCPFEDHVKLVNE"


def original(name):
    return pytest.importorskip(name, exc_type=ImportError)


@pytest.fixture
def fake_pssmpro(tmp_path, monkeypatch):
    """A package of that name, with one covered function and one other."""
    (tmp_path / "pssmpro").mkdir()
    (tmp_path / "pssmpro" / "__init__.py").touch()
    code = "def aac_pssm(input_matrix): return 'theirs'\ndef window(): return 'theirs'\n"
    (tmp_path / "pssmpro" / "features.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    names = ("pssmpro", "pssmpro.features")
    saved = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    yield original("pssmpro.features")
    for name in names:
        del sys.modules[name]
    sys.modules.update(saved)


def test_covered_functions_are_swapped_and_put_back(fake_pssmpro, monkeypatch):
    theirs, other, matrix = fake_pssmpro.aac_pssm, fake_pssmpro.window, [["A"] + ["3"] * 40]
    earlier, later = ModuleType("earlier"), ModuleType("later")
    earlier.renamed = theirs
    monkeypatch.setitem(sys.modules, "earlier", earlier)
    monkeypatch.setitem(sys.modules, "later", later)
    with patch("pssmpro") as patched:
        assert patched.packages == ["pssmpro"]
        later.copy = kept = fake_pssmpro.aac_pssm
        assert kept(matrix).tolist() == earlier.renamed(matrix).tolist() == [3] * 20
        assert pickle.loads(pickle.dumps(kept)) is kept
        assert fake_pssmpro.window is other
        assert not hasattr(fake_pssmpro, "dpc_pssm")
    assert fake_pssmpro.aac_pssm is earlier.renamed is later.copy is theirs
    assert kept(matrix) == "theirs"


def test_an_exception_undoes_it_and_undoing_twice_is_harmless(fake_pssmpro):
    theirs = fake_pssmpro.aac_pssm
    with pytest.raises(ProtlagError), patch("pssmpro") as patched:
        fake_pssmpro.aac_pssm("not a matrix")
    patched.undo()
    assert fake_pssmpro.aac_pssm is theirs


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_patches_can_be_undone_in_either_order(fake_pssmpro, order):
    patches, matrix = [patch("pssmpro"), patch("pssmpro")], [["A"] + ["3"] * 40]
    patches[order[0]].undo()
    assert fake_pssmpro.aac_pssm(matrix).tolist() == [3] * 20
    patches[order[1]].undo()
    assert fake_pssmpro.aac_pssm(matrix) == "theirs"


def test_an_unknown_package_is_refused():
    with pytest.raises(ParameterError, match="covers propy"):
        patch("numpy")


def test_propy_keeps_its_class_and_its_error_handlers(plain_sum):
    protein = original("propy.PyPro").GetProDes
    plain_sum("propy")
    expected = protein(PROTEIN).GetALL(1, 0.05, 1)
    with patch() as patched:
        assert "propy" in patched.packages
        assert protein(PROTEIN).GetALL(1, 0.05, 1) == expected
        with pytest.raises(KeyError, match="'X' at position 1"):
            protein("X" + PROTEIN).GetPAAC()


def test_protlearn_honours_properties_only_while_patched():
    features = original("protlearn.features")
    with patch("protlearn"):
        assert features.moran(PROTEIN, properties=["KYTJ820101"]).shape == (1, 1)
        assert features.length(PROTEIN).item() == len(PROTEIN)
    assert features.moran(PROTEIN, properties=["KYTJ820101"]).shape == (1, 8)


def test_protpy_gives_the_same_for_all_its_descriptors(plain_sum):
    protpy = original("protpy")
    plain_sum("protpy")
    expected = protpy.all_descriptors(PROTEIN)
    with patch("protpy"):
        found = protpy.all_descriptors(PROTEIN)
        assert protpy.composition.dde is protpy.dde
        assert protpy.pseudo_amino_acid_composition(PROTEIN, 100).shape == (1, 120)
    assert list(found.columns) == list(expected.columns)
    assert found.to_numpy().tolist() == expected.to_numpy().tolist()


def test_ifeatureomega_still_computes_what_is_not_covered(tmp_path):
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
