"""The option `fill`, and LIBSVM, which needs it."""

import math

import numpy as np
import pytest
from support.runs import no_warnings, write_fasta

import protlag
from protlag import AAC, DataWarning, InputError, Moran, ParameterError, PseAAC, read_features
from protlag.cli import main

pytestmark = no_warnings

# Arg, Lys and Gln are equal in one of Moran's scales, and the second is shorter than the lag.
PEPTIDES = {"tat": "RKKRRQRRR", "tiny": "MK", "plain": "MKVLAGHWRTYPE"}
SPECS = ["moran:lag=4", "pseaac:lag=4"]
FLAGS = ["-d", SPECS[0], "-d", SPECS[1]]
each_fill = pytest.mark.parametrize("fill", [0, -1.5])


class Ratio(protlag.SequenceDescriptor):
    name = "k-over-a"

    def labels(self):
        return ["ratio"]

    def values(self, sequence):
        return [sequence.count("K") / sequence.count("A") if "A" in sequence else math.inf]


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_fasta(tmp_path / "in.fasta", PEPTIDES)


def filled(fill):
    rows = protlag.encode(PEPTIDES, SPECS).tolist()
    assert [sum(map(math.isnan, row)) for row in rows] == [4, 8 * 3 + 24, 0]
    return [[fill if math.isnan(value) else value for value in row] for row in rows]


def write_parts(*flags):
    for n in "12":
        assert main(["encode", "in.fasta", *flags, "--shard", f"{n}/2", "-o", f"{n}.npy"]) == 0


@each_fill
def test_in_python(fill, backend):
    options = {"fill": fill, "backend": backend}
    protlag.encode_file("in.fasta", "out.npy", SPECS, **options)
    for found in (
        np.hstack([Moran(lag=4)(PEPTIDES, **options), PseAAC(lag=4)(PEPTIDES, **options)]),
        protlag.encode(PEPTIDES, SPECS, **options),
        np.vstack(list(protlag.encode_batches("in.fasta", SPECS, **options))),
        read_features("out.npy"),
    ):
        np.testing.assert_allclose(found, filled(fill), rtol=1e-9, atol=1e-12)


@each_fill
def test_on_the_command_line_and_from_its_recipe(fill):
    assert main(["encode", "in.fasta", *FLAGS, "--fill", str(fill), "-o", "out.svm"]) == 0
    assert read_features("out.svm").tolist() == filled(fill)
    assert protlag.encode(PEPTIDES, recipe="out.svm").tolist() == filled(fill)
    assert protlag.encode(PEPTIDES, recipe="out.svm", fill=7).tolist() == filled(7)
    unfilled = protlag.encode(PEPTIDES, recipe="out.svm", fill=math.nan)
    np.testing.assert_array_equal(unfilled, filled(math.nan))


@each_fill
def test_in_dask_and_scikit_learn(fill):
    pytest.importorskip("dask.dataframe")
    sklearn = pytest.importorskip("sklearn")
    frame = protlag.dask.encode("in.fasta", SPECS, parts=2, fill=fill).compute()
    assert frame.to_numpy().tolist() == filled(fill)
    encoder = sklearn.clone(protlag.sklearn.Encoder(SPECS, fill=fill))
    assert encoder.fit_transform(PEPTIDES).tolist() == filled(fill)


@each_fill
def test_in_merge(fill, capsys):
    write_parts(*FLAGS)
    assert main(["merge", "1.npy", "2.npy", "-o", "out.svm"]) == 1
    assert "record 'tat': moran.CHAM810101.lag1 is NaN" in capsys.readouterr().err
    assert main(["merge", "1.npy", "2.npy", "--fill", str(fill), "-o", "out.svm"]) == 0
    assert read_features("out.svm").tolist() == filled(fill)
    assert protlag.encode(PEPTIDES, recipe="out.svm").tolist() == filled(fill)


def test_merge_cannot_change_a_fill():
    write_parts(*FLAGS, "--fill", "0")
    with pytest.raises(ParameterError, match="already filled with 0"):
        protlag.merge(["1.npy", "2.npy"], "out.csv", fill=1)


@pytest.mark.parametrize("fill", ["0", True, math.inf, [0], 1e39])
def test_a_fill_that_is_no_usable_number(fill):
    with pytest.raises(ParameterError, match="fill must be a finite number"):
        AAC()("MKV", fill=fill, dtype="float32")


@pytest.mark.parametrize(
    ("fill", "ending"),
    [(None, "NaN (fill= or --fill gives it a number): tat"), (0, "filled with 0: tat")],
)
def test_the_warning_names_the_descriptor(fill, ending):
    with pytest.warns(DataWarning) as caught:
        protlag.encode({"tat": PEPTIDES["tat"]}, "aac", SPECS, short="zero", fill=fill)
    (message,) = [str(warning.message) for warning in caught]
    assert message.endswith(f" of moran leaves open, so what is undefined is {ending}")


@pytest.mark.parametrize(
    ("descriptor", "message"),
    [(PseAAC(lag=4), "'tiny': pseaac.A is NaN"), (Ratio(), "'tat': k_over_a.ratio is infinite")],
)
def test_libsvm_refuses_what_is_undefined(tmp_path, descriptor, message):
    with pytest.raises(InputError, match=f"{message}.*--fill"):
        protlag.encode_file("in.fasta", "out.svm", AAC(), descriptor)
    assert [path.name for path in tmp_path.iterdir()] == ["in.fasta"]
    protlag.encode_file("in.fasta", "out.svm", AAC(), descriptor, fill=9)
    assert read_features("out.svm")[1, -1] == 9


@pytest.mark.parametrize("shard", [None, (1, 2), (2, 2)])
def test_scikit_learn_reads_libsvm_at_its_full_width(tmp_path, shard):
    datasets = pytest.importorskip("sklearn.datasets")
    write_fasta(tmp_path / "in.fasta", {"a": "CCEE", "b": "CCEE"})
    protlag.encode_file("in.fasta", "out.svm", AAC(), shard=shard)
    found = datasets.load_svmlight_file("out.svm")[0].toarray()
    assert found.tolist() == [[0, 0.5, 0, 0.5] + [0] * 16] * (1 if shard else 2)
