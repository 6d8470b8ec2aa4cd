"""Every recorded case, through the descriptor and through the drop-in or the command."""

import json
import re

import numpy as np
import pytest
from support import recorded as records
from support.recorded import assert_close, recorded, sequence_case

from protlag import ProtlagError, read_profiles
from protlag.cli import main
from protlag.compat import descriptors
from protlag.compat.propy import PyPro
from protlag.compat.protlearn import features as protlearn
from protlag.compat.pssmpro import features as pssmpro
from protlag.core.registry import descriptor_class

pytestmark = pytest.mark.usefixtures("without_tools", "plain_sum")

TOOLS = {
    "propy3": "propy",
    "protlearn": "protlearn",
    "protpy": "protpy",
    "iFeature": "ifeature",
    "iFeatureOmega": "ifeatureomega",
    "protr": "protr",
}
ROUNDING = ("propy3", "protpy")
NAMES = {"mb": "moreau-broto", "triad": "conjoint-triad", "kstriad": "ksctriad"}
SCALES = ["KYTJ820101", "HOPT810101", "GRAR740102"]
PARAMETERS = {
    **dict.fromkeys(["lamda", "lambda_", "lambda", "lambdaValue", "maxlag", "nlag", "d"], "lag"),
    **dict.fromkeys(["alpha", "group", "step"], "lag"),
    **dict.fromkeys(["AAP", "props", "aaindex"], "properties"),
    **{"w": "weight", "k": "gap", "kspace": "gap", "smooth": "window", "slide": "rows"},
}


def cases(tool):
    found = recorded("sequence", tool)["cases"]
    return [case["name"] for case in found if case["input"] == "proteins.fasta"]


def check(tool, case, values, columns=None):
    expected = np.array(case["values"], float)
    if (tool, case["name"]) == ("protlearn", "triad"):  # protlearn shuffles the counts
        np.testing.assert_array_equal(values > 0, expected > 0)
        values, expected = np.sort(values), np.sort(expected)
    assert_close(values, expected, 0 if tool in ROUNDING else 1e-12)
    if columns is not None:
        assert list(columns) == case["columns"]


def given_parameters(tool, case):
    """The case's parameters, under protlag's names."""
    call, given = case["call"], dict(case["params"])
    if tool == "protr":
        given = {key: json.loads(value) for key, value in re.findall(r"(\w+)=([\d.]+)", call)}
        given |= {"props": SCALES} if "props" in call else {}
    elif number := re.search(r"IN (\d) OUT", call):
        given = {"gap" if "KS" in call else "lag": int(number[1])}
    elif order := re.search(r"--order (\w+)", call):
        given = {"order": order[1]}
    parameters = {PARAMETERS.get(key, key): value for key, value in given.items()}
    if "aaindex" in given:
        parameters["properties"] = given["aaindex"].split(";")
    if isinstance(given.get("AAP"), dict):
        parameters["properties"] = {parameters.pop("AAPName"): given["AAP"]}
    if parameters.pop("method", None) or "type 2" in call:
        parameters["relative"] = False
    if tool == "protlearn":  # which ignores its properties
        parameters.pop("properties", None)
        parameters.pop("n", None)
    return parameters


@pytest.mark.parametrize(
    ("tool", "name"),
    [(t, n) for t in TOOLS for n in cases(t) if (t, n) != ("protlearn", "aac.alt")],  # a slice
)
def test_sequence_descriptor(tool, name, backend):
    case, family = sequence_case(tool, name), name.partition(".")[0]
    kind = descriptor_class(f"{TOOLS[tool]}.{NAMES.get(family, family)}")
    descriptor = kind(**given_parameters(tool, case))
    columns = list(descriptor.labels())
    if tool == "iFeatureOmega":
        columns = [case["columns"][0].partition("_")[0] + "_" + label for label in columns]
    if (tool, family) == ("protlearn", "qso"):
        columns = [label.partition(".")[2] for label in columns]
    values = descriptor(case["sequences"], backend=backend)
    check(tool, case, values, case["columns"] and columns)


@pytest.mark.parametrize("name", cases("propy3"))
def test_propy(name):
    case = sequence_case("propy3", name)
    method = case["call"].rpartition(".")[2]
    rows = [getattr(PyPro.GetProDes(s), method)(**case["params"]) for s in case["sequences"]]
    check("propy3", case, [list(row.values()) for row in rows], rows[0])


@pytest.mark.parametrize("name", cases("protpy"))
def test_protpy(name):
    pandas = pytest.importorskip("pandas")
    from protlag.compat import protpy

    case = sequence_case("protpy", name)
    function = getattr(protpy, re.match(r"protpy\.(\w+)", case["call"])[1])
    frame = pandas.concat([function(sequence, **case["params"]) for sequence in case["sequences"]])
    check("protpy", case, frame.to_numpy(), frame.columns)


@pytest.mark.parametrize("name", cases("protlearn"))
def test_protlearn(name):
    case = sequence_case("protlearn", name)
    function = getattr(protlearn, re.match(r"protlearn\.features\.(\w+)", case["call"])[1])
    given = {key: value for key, value in case["params"].items() if key != "properties"}
    result = function(case["sequences"], **given)
    parts = result if isinstance(result, tuple) else (result,)
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    check("protlearn", case, np.hstack(arrays), case["columns"] and parts[-1] * len(arrays))


def write_fasta(path, ids, sequences):
    path.write_text("".join(f">{i}\n{s}\n" for i, s in zip(ids, sequences, strict=True)))
    return str(path)


@pytest.mark.parametrize("name", cases("iFeatureOmega"))
def test_ifeatureomega(name, tmp_path):
    pytest.importorskip("pandas")
    from protlag.compat.ifeatureomega import iProtein

    case = sequence_case("iFeatureOmega", name)
    descriptor = case["call"].split("'")[1]
    proteins = iProtein(write_fasta(tmp_path / "in.fasta", case["ids"], case["sequences"]))
    if case["params"]:
        (tmp_path / "settings.json").write_text(json.dumps({descriptor: case["params"]}))
        proteins.import_parameters(tmp_path / "settings.json")
    assert proteins.get_descriptor(descriptor) is None
    assert list(proteins.encodings.index) == case["ids"]
    check("iFeatureOmega", case, proteins.encodings.to_numpy(), proteins.encodings.columns)


@pytest.mark.parametrize("name", cases("iFeature"))
def test_ifeature_command(name, tmp_path, capsys):
    case, out = sequence_case("iFeature", name), tmp_path / "out.tsv"
    kind = re.search(r"(?:--type |codes[/.])(\w+)", case["call"])[1]
    flags = ["--file", write_fasta(tmp_path / "in.fasta", case["ids"], case["sequences"])]
    for key, value in given_parameters("iFeature", case).items():
        flag = {"lag": "nlag", "properties": "props"}.get(key, key)
        flags += [f"--{flag}", ":".join(value) if flag == "props" else str(value)]
    assert main(["ifeature", *flags, "--type", kind, "--out", str(out)]) == 0
    assert capsys.readouterr().out == f"Descriptor type: {kind}\n"
    header, *rows = (line.split("\t") for line in out.read_text().splitlines())
    assert [header[0], *(row[0] for row in rows)] == ["#", *case["ids"]]
    assert all(cell == str(float(cell)) for row in rows for cell in row[1:])
    check("iFeature", case, np.array([row[1:] for row in rows], float), header[1:])


OMEGA_TYPES = recorded("sequence", "iFeatureOmega-types")


@pytest.mark.parametrize("case", OMEGA_TYPES["cases"], ids=lambda case: case["call"])
def test_every_type_of_ifeatureomega(case, tmp_path):
    pytest.importorskip("pandas")
    from protlag.compat import ifeatureomega

    owner, name = case["call"].split(": ")
    path = write_fasta(tmp_path / "in.fasta", "ab", OMEGA_TYPES["sequences"][owner])
    records = getattr(ifeatureomega, owner)(path)
    records.get_descriptor(name)
    assert_close(records.encodings.to_numpy(), case["values"])
    assert list(records.encodings.columns) == case["columns"]


@pytest.mark.parametrize(
    "name",
    [
        *("GAAC", "GDPC type 1", "GTPC type 1", "CKSAAGP type 1 --gap 3", "EGAAC", "binary"),
        *("ZScale", "BLOSUM62", "EAAC --order userDefined --userDefinedOrder ARNDCQEGHILKMFPSTWYV"),
        "AAIndex",
    ],
)
def test_ifeature_gives_the_values_of_its_successor(name, tmp_path):
    name, *flags = re.split(" (?=--)", name)
    (case,) = (case for case in OMEGA_TYPES["cases"] if case["call"] == f"iProtein: {name}")
    path = write_fasta(tmp_path / "in.fasta", "ab", OMEGA_TYPES["sequences"]["iProtein"])
    flags = [*" ".join(flags).split(), "--file", path, "--out", str(tmp_path / "out.tsv")]
    assert main(["ifeature", "--type", name.split()[0].upper(), *flags]) == 0
    values = np.genfromtxt(tmp_path / "out.tsv")[:, 1:]
    if name == "AAIndex":  # of iFeature's 531 entries, iFeatureOmega takes the first 8
        values = values.reshape(2, -1, 531)[:, :, :8].reshape(2, -1)
    assert_close(values, case["values"])


def profile_path(case):
    return records.RECORDED / "profile" / "pssm" / case["file"]


def each_profile_case(tool, *functions):
    found = recorded("profile", tool)["cases"]
    return pytest.mark.parametrize(
        "case",
        [
            case
            for case in found
            if "values" in case and case["function"] in (functions or [case["function"]])
        ],
        ids=lambda case: f"{case['function']}-{case['file']}-{list(case['params'].values())}",
    )


@each_profile_case("pssmpro")
def test_pssmpro(case, backend):
    function, given = case["function"], case["params"]
    matrix = pssmpro.read_pssm_matrix(str(profile_path(case)))
    assert_close(getattr(pssmpro, function)(matrix, **given), case["values"])
    kind = descriptor_class(f"pssmpro.{function}")
    descriptor = kind(**{PARAMETERS[key]: value for key, value in given.items()})
    assert_close(descriptor(read_profiles(profile_path(case)), backend=backend)[0], case["values"])


@pytest.mark.parametrize(
    "case", [case for case in recorded("profile", "pssmpro")["cases"] if "error" in case]
)
def test_where_pssmpro_crashes_there_is_a_clear_error(case):
    matrix = pssmpro.read_pssm_matrix(profile_path(case))
    with pytest.raises(ProtlagError, match=r"too short|a letter is unknown"):
        getattr(pssmpro, case["function"])(matrix, **case["params"])


@each_profile_case("possum")
def test_possum_command(case, tmp_path):
    sequence, out = read_profiles(profile_path(case)).sequences[0], tmp_path / "out.csv"
    flags = ["-i", write_fasta(tmp_path / "in.fasta", ["query"], [sequence]), "-o", str(out)]
    flags += ["-t", case["function"], "-p", str(profile_path(case).parent), "-h", "F"]
    flags += ["-a", str(case["params"]["a"]), "-b", str(case["params"]["b"])]
    assert main(["possum", *flags]) == 0
    assert_close(np.loadtxt(out, delimiter=","), case["values"])


@each_profile_case("protr", "extractPSSMAcc")
def test_protr_profiles(case, backend):
    descriptor = descriptors.protr.pssm_acc(**case["params"])
    assert_close(descriptor(read_profiles(profile_path(case)), backend=backend)[0], case["values"])
    if descriptor.lag == 5:
        assert descriptor.keys == recorded("profile", "protr")["names_acc_lag5"]


@each_profile_case("protr", "extractPSSMFeature")
def test_protr_profile_rows(case):
    descriptor = descriptors.protr.pssm_feature(rows=len(case["values"]) // 20)
    assert_close(descriptor(read_profiles(profile_path(case)))[0], case["values"])
    assert descriptor.keys[:620] == recorded("profile", "protr")["names_feature_P84927"]


@each_profile_case("bioseq_blm")
def test_bioseq_blm(case, backend):
    descriptor = descriptors.bioseq_blm.pssm_dt(**case["params"])
    values = descriptor(read_profiles(profile_path(case)), backend=backend)[0]
    assert_close(values, case["values"], 0)
