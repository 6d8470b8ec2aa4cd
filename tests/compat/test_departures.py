"""Without the tool to pass a call to, a drop-in gives the tool's answer or says why not."""

import shutil
import subprocess

import numpy as np
import pytest
from support.generate import random_sequence
from support.recorded import EXAMPLES, assert_close

import protlag
from protlag import DataWarning, ProtlagError, read_profiles
from protlag.cli import main
from protlag.compat.propy import CTD, PseudoAAC, QuasiSequenceOrder
from protlag.compat.propy.PyPro import GetProDes
from protlag.compat.protlearn import features as protlearn
from protlag.compat.pssmpro import features as pssmpro

pytestmark = pytest.mark.usefixtures("without_tools")

PROTEIN = random_sequence(60)
FASTA, PROFILES = EXAMPLES / "proteins.fasta", EXAMPLES / "pssm"
PROFILE = PROFILES / "B8G711.pssm"


def test_propy_counts_other_characters_in_the_length():
    assert GetProDes("AAa*\n").GetAAComp()["A"] == 40
    assert repr(CTD.CalculateDistributionCharge("AAAA")["_ChargeD1100"]) == "0"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (GetProDes("ACDEF").GetPAAC, "needs 11 letters"),
        (lambda: PseudoAAC.GetSequenceOrderCorrelationFactorForAPAAC("AC", 2), "too short"),
        (lambda: PseudoAAC.GetAAComposition(""), "too short"),
        (GetProDes("ACXD").GetQSO, "'X' is not one of"),
        (GetProDes(b"MKV").GetCTD, "is of type bytes"),
        (GetProDes(PROTEIN).GetPAACp, "AAP is not a list"),
        (GetProDes(PROTEIN).GetQSOp, "distancematrix is not a dict"),
        (lambda: GetProDes(PROTEIN).GetPAAC(-1), "whole number from 0"),
        (lambda: GetProDes(PROTEIN).GetMoranAutop({"A": 1}), "just the 20 residues"),
        (lambda: GetProDes().GetAAindex1("KYTJ820101", "folder"), "path names a copy"),
        (lambda: CTD.CalculateCompositionCharge(""), "too short"),
        (lambda: CTD.CalculateC("A1C"), "holds digits"),
        (lambda: protlearn.aac(PROTEIN, method="share"), "method must be one of"),
        (lambda: protlearn.moran(PROTEIN, properties=["KYTJ820101"]), "ignores the properties"),
        (lambda: protlearn.paac([PROTEIN, "ACD"]), "record '1': too short"),
        (lambda: protlearn.ctdc([PROTEIN, "ACUD"]), "record '1': 'U' is not one of"),
        (lambda: protlearn.paac(str(FASTA), end=9), "record '0': too short"),
        (lambda: pssmpro.aac_pssm(np.zeros((5, 20))), "what read_pssm_matrix returns"),
        (lambda: pssmpro.pse_pssm(np.array([["A"] + ["x"] * 40])), "could not convert"),
        (lambda: pssmpro.aac_pssm(np.array([["A"] + ["1.5"] * 40])), "invalid literal for int"),
        (lambda: pssmpro.tri_gram_pssm(np.array([["A"] + ["1"] * 20])), "no percentages"),
        (lambda: pssmpro.get_feature(PROFILES, "print(1)"), "algo_type must be one of"),
        (lambda: pssmpro.get_feature(EXAMPLES, store_dir=None), "holds no .pssm file"),
    ],
)
def test_a_clear_error(call, cause):
    with pytest.raises(ProtlagError, match=cause):
        call()


def test_propy_complains_of_an_empty_protein_and_has_no_sequence(capsys):
    with pytest.raises(AttributeError, match="ProteinSequence"):
        GetProDes("").GetSubSeq()
    assert capsys.readouterr().out.startswith("You must input a protein sequence")


def test_propy_notices_a_change_to_a_matrix_that_it_has_seen():
    matrix = dict(QuasiSequenceOrder._Distance2)
    assert QuasiSequenceOrder.GetSequenceOrderCouplingNumber("YW", 1, matrix) == 37**2
    matrix["YW"] = 3
    assert QuasiSequenceOrder.GetSequenceOrderCouplingNumber("YW", 1, matrix) == 9


def test_propy_finds_aaindex_entries():
    assert GetProDes().GetAAindex1("KYTJ820101")["I"] == 4.5
    assert GetProDes().GetAAindex23("GRAR740104")["CW"] == 215


def test_protlearn_does_not_shuffle_triads():
    (counts,), names = protlearn.ctd("AAAACD")
    assert {name: count for name, count in zip(names, counts, strict=True) if count} == {
        "111": 2,
        "117": 1,
        "176": 1,
    }


def test_changing_a_result_does_not_change_the_next():
    pytest.importorskip("pandas")
    from protlag.compat import protpy

    protlearn.ngram(PROTEIN)[1].clear()
    assert len(protlearn.ngram(PROTEIN)[1]) == 400
    frame = protpy.dde(PROTEIN)
    frame.columns.name, frame["more"] = "pair", 1
    assert protpy.dde(PROTEIN).columns.name is None
    assert protpy.dde(PROTEIN).shape == (1, 400)


def test_protpy_takes_30_for_a_lag_that_is_longer_than_the_sequence():
    pytest.importorskip("pandas")
    from protlag.compat import protpy

    assert protpy.pseudo_amino_acid_composition("ACDEF", lamda=7).shape == (1, 50)
    assert protpy.moran_autocorrelation("ACDEF", lag=7).shape == (1, 240)


def test_pssmpro_encodes_the_matrix_as_it_now_is():
    matrix, scores = pssmpro.read_pssm_matrix(PROFILE), read_profiles(PROFILE)[0].astype(float)
    for text in ("-77", "300"):
        matrix[3, 1], scores[3, 0] = text, float(text)
        for form in (matrix, np.asfortranarray(matrix)):
            assert_close(pssmpro.aac_pssm(form), scores.mean(axis=0))
    assert_close(pssmpro.aac_pssm(matrix[::2, :21]), scores[::2].mean(axis=0))
    matrix[3, 1] = "1.5"  # which pssmpro takes in this encoder, though not in aac_pssm
    assert pssmpro.smoothed_pssm(matrix, 1)[60] == 1.5


def test_pssmpro_refuses_a_damaged_file_and_leaves_no_output(tmp_path):
    text = PROFILE.read_text()
    for damaged, cause in (
        (text + text, "lacks PSI-BLAST's own layout"),
        (text[: text.index("\n   41 ")], "bad"),
    ):
        (tmp_path / "bad.pssm").write_text(damaged)
        with pytest.raises(ProtlagError, match=cause):
            pssmpro.read_pssm_matrix(tmp_path / "bad.pssm")
        with pytest.raises(ProtlagError, match=cause):
            pssmpro.get_all_features(tmp_path, tmp_path / "out")
        assert not list((tmp_path / "out").iterdir())


def test_pssmpro_writes_every_encoder(tmp_path):
    shutil.copy(PROFILE, tmp_path / "a b.pssm")
    assert pssmpro.get_all_features(tmp_path, tmp_path / "out") == pssmpro.all_encoders
    matrix = pssmpro.read_pssm_matrix(PROFILE)
    for name in pssmpro.all_encoders:
        cells = ["a b", *map(repr, getattr(pssmpro, name)(matrix).tolist())]
        assert (tmp_path / "out" / f"{name}.csv").read_text() == ",".join(cells) + "\n"


@pytest.mark.skipif(not shutil.which("psiblast"), reason="needs BLAST+")
def test_pssmpro_makes_profiles(tmp_path):
    database, sequence = tmp_path / "db", protlag.read_sequences(FASTA)[0]
    command = ["makeblastdb", "-dbtype", "prot", "-in", FASTA, "-out", database]
    subprocess.run(command, check=True, capture_output=True)
    (tmp_path / "in.csv").write_text(f"first,{sequence}\nlone,WWW\n")
    with pytest.warns(DataWarning, match="lone has no hits"):
        pssmpro.create_pssm_profile(tmp_path / "in.csv", tmp_path / "out", "psiblast", database, 1)
    assert "".join(pssmpro.read_pssm_matrix(tmp_path / "out" / "first.pssm")[:, 0]) == sequence
    with pytest.raises(ProtlagError, match="PSI-BLAST failed on first"):
        pssmpro.create_pssm_profile(tmp_path / "in.csv", tmp_path / "out", "psiblast", "none", 1)


def test_ifeatureomega_keeps_stale_parameters_and_refuses_what_it_lacks(tmp_path):
    pytest.importorskip("pandas")
    from protlag.compat.ifeatureomega import iProtein

    proteins, settings = iProtein(FASTA), tmp_path / "settings.json"
    settings.write_text('{"CKSAAP": {"kspace": 0}, "Moran": {"nlag": 5}}')
    proteins.import_parameters(settings)
    for name, width in (("CKSAAP type 1", 1600), ("Moran", 40), ("NMBroto", 40)):
        proteins.get_descriptor(name)
        assert proteins.encodings.shape == (8, width)
    with pytest.raises(ProtlagError, match="install iFeatureOmegaCLI"):
        proteins.get_descriptor("KNN")


def ifeature_row(folder, sequence, *flags):
    fasta, out = folder / "in.fasta", folder / "out.tsv"
    fasta.write_text(f">a\n{sequence}\n")
    assert main(["ifeature", "--file", str(fasta), "--out", str(out), *flags]) == 0
    names, cells = (line.split("\t")[1:] for line in out.read_text().splitlines())
    return {name: float(cell) for name, cell in zip(names, cells, strict=True) if float(cell)}


def test_ifeature_keeps_gaps_in_place_and_takes_any_letters_for_a_protein(tmp_path, capsys):
    found = ifeature_row(tmp_path, "AC-D*", "--type", "CKSAAP", "--gap", "1")
    assert found == {"AC.gap0": 1, "CD.gap1": 1}
    assert ifeature_row(tmp_path, "ACGT" * 5, "--type", "AAC") == dict.fromkeys("ACGT", 0.25)
    found = ifeature_row(tmp_path, "AAAA", "--type", "Moran", "--nlag", "1", "--fill", "7")
    assert list(found.values()) == [7] * 8


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--type", "PAAC"], "record 'short': too short"),
        (["--type", "PAAC", "--order", "polarity"], "--order does not apply to PAAC"),
        (
            ["--type", "AAC", "--order", "userDefined", "--userDefinedOrder", "ACD"],
            "each residue once",
        ),
        (["--type", "AAC", "--order", "userDefined"], "go together"),
        (["--type", "AAC", "--out", "in.fasta"], "is an input"),
        (["--type", "AAC", "--raactype", "5"], "--raactype does not apply to AAC"),
        (["--type", "AAC", "--ktuple", "1"], "--ktuple does not apply to AAC"),
        (["--type", "type1", "--raactype", "5"], "needs --raactype and --gap_lambda"),
        (["--type", "type13", "--raactype", "5", "--gap_lambda", "1"], "sizes 4, 12, 17, 20"),
        (["--type", "type1", "--raactype", "5", "--gap_lambda", "1", "--gap", "1"], "--gap does"),
    ],
)
def test_ifeature_fails_aloud_and_keeps_the_older_file(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.fasta").write_text(f">long\n{PROTEIN}\n>short\nMKLW\n")
    (tmp_path / "encoding.tsv").write_text("older")
    assert main(["ifeature", "--file", "in.fasta", *flags]) != 0
    assert cause in capsys.readouterr().err
    assert (tmp_path / "encoding.tsv").read_text() == "older"
    assert len(list(tmp_path.iterdir())) == 2


def test_possum_follows_the_fasta_and_matches_by_sequence(tmp_path, capsys):
    profiles = read_profiles(PROFILES)[[5, 1, 5]]
    fasta, out = tmp_path / "in.fasta", tmp_path / "out.csv"
    fasta.write_text(
        "".join(f">p{i}\n{s[:60]}\n{s[60:]}\n" for i, s in enumerate(profiles.sequences))
    )
    flags = ["possum", "-i", str(fasta), "-o", str(out), "-t", "aac_pssm", "-p", str(PROFILES)]
    assert main(flags) == 0
    assert out.read_text().startswith("aac_pssm0,aac_pssm1,")
    assert_close(np.loadtxt(out, delimiter=",", skiprows=1), [s.mean(axis=0) for s in profiles])
    assert main([*flags, "-h", "F"]) == 0
    assert out.read_text().startswith(f"{profiles[0][:, 0].mean():.18e},")
    assert main([*flags, "-a", "3"]) != 0
    assert "-a does not apply to aac_pssm" in capsys.readouterr().err
    fasta.write_text(f">stranger\n{PROTEIN}\n")
    assert main(flags) != 0
    assert "record 'stranger': no profile has this sequence" in capsys.readouterr().err


def test_importing_a_lacking_name_says_what_to_install():
    with pytest.raises(ImportError, match=r"no drop-in for pssmpro.features.window: install"):
        from protlag.compat.pssmpro.features import window  # noqa: F401
