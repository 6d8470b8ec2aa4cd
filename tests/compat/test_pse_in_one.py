"""The conventions of Pse-in-One give its recorded outputs, digit for digit."""

import numpy as np
import pytest
from support.recorded import recorded, sequence_case

import protlag
from protlag.compat.descriptors import pse_in_one
from protlag.pipeline.specs import parse_descriptor

NAMES = [case["name"] for case in recorded("sequence", "Pse-in-One")["cases"]]
FLAGS = {
    "k": "k={}",
    "lag": "lag={}",
    "lamada": "lag={}",
    "max_dis": "lag={}",
    "w": "weight={}",
    "m": "mismatches={}",
    "delta": "decay={}",
    "cp": "groups={}",
    "r": "reverse_complement=true",
    "oli": "word=3",
    "all_index": "properties=all",
}


@pytest.mark.parametrize("name", NAMES)
def test_recorded_outputs(backend, name):
    case = sequence_case("Pse-in-One", name)
    alphabet, mode = case["call"].lower().split()[3:5]
    pairs = [FLAGS[k].format(str(value).replace("_", "")) for k, value in case["params"].items()]
    if "alphabet" in parse_descriptor(f"pse_in_one.{mode}").parameters:
        pairs.append(f"alphabet={alphabet}")
    descriptor = parse_descriptor(f"pse_in_one.{mode}:{','.join(pairs)}")
    np.testing.assert_array_equal(descriptor(case["sequences"], backend=backend), case["values"])


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("dna.PseDNC", "psednc"),
        ("dna.PseKNC", "pseknc"),
        ("dna.SC-PseDNC-General", "sc-psednc"),
        ("dna.PC-PseDNC-General.all", "psednc:properties=all"),
        ("dna.PC-PseTNC-General", "psetnc:properties=bendability+dnase_i_published"),
    ],
)
def test_where_the_core_has_its_numbers(name, spec):
    case = sequence_case("Pse-in-One", name)
    found = parse_descriptor(f"{spec},lag=2,weight=0.1")(case["sequences"])
    np.testing.assert_allclose(found, case["values"], rtol=0, atol=5e-9)  # it prints 8 decimals


def test_properties_come_in_its_order():
    assert pse_in_one.dac(properties=["Rise", "Base stacking"]).properties == (
        "base_stacking",
        "rise",
    )


def test_a_property_that_does_not_vary_is_undefined():
    for mode in (pse_in_one.mac, pse_in_one.gac):
        with pytest.warns(protlag.DataWarning, match="zero variance"):
            assert np.isnan(mode()("A" * 30)).all()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dac:properties=colour", "no property 'colour'.*base_stacking"),
        ("tac:alphabet=rna", "no properties of RNA trinucleotides"),
        ("dcc:properties=twist", "two properties"),
        ("dp:groups=cp12", "cp13"),
    ],
)
def test_bad_parameters(spec, message):
    with pytest.raises(protlag.ParameterError, match=message):
        parse_descriptor(f"pse_in_one.{spec}")
