"""The field's names after -d, the hints for other names, and `protlag list`."""

import pytest

from protlag import AAC, AACPSSM, CKSAAP, Kmer, ParameterError, Positional, PseAAC, Region, Split
from protlag.cli import main
from protlag.core.aliases import ALIASES
from protlag.core.registry import descriptor_classes
from protlag.pipeline.specs import parse_descriptor


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("DPC", Kmer(2)),
        ("tpc", Kmer(3)),
        ("paac:lag=5", PseAAC(5)),
        ("gaac", AAC(groups="chemical5")),
        ("gtpc:counts=true", Kmer(3, groups="chemical5", counts=True)),
        ("cksaagp:lag=4", CKSAAP(4, groups="chemical5")),
        ("binary:length=41,alphabet=dna", Positional(41, alphabet="dna")),
        ("BLOSUM62", Positional(code="blosum62")),
        ("ncp:length=41", Positional(41, "ncp")),
        ("positional:code=z+KYTJ820101", Positional(code=["z", "KYTJ820101"])),
        ("aac:first=15", Region(AAC(), first=15)),
        ("aac-pssm:parts=3", Split(AACPSSM(), 3)),
        ("tpc:parts=2,skip-first=1", Region(Split(Kmer(3), 2), skip_first=1)),
        ("region:descriptor=dpc,last=15", Region(Kmer(2), last=15)),
        ("split:parts=2,descriptor=pseaac:lag=5,weight=1", Split(PseAAC(5, 1), 2)),
        ("split:descriptor=aac,first=30", Split(Region(AAC(), first=30))),
    ],
)
def test_what_a_name_stands_for(spec, expected):
    assert parse_descriptor(spec) == expected


def test_each_alias_makes_a_descriptor_and_hides_none():
    for alias, spec in ALIASES.items():
        assert parse_descriptor(alias) == parse_descriptor(spec)


@pytest.mark.parametrize(
    "name",
    [
        *("acc", "dacc", "pssm-acc", "psedpc", "psessc", "psekraac", "blosum50", "lpc-pssm"),
        *("dpcx", "ctdx", "saac", "idkmer", "pssm", "protr.cksaap", "propy.socnumber"),
    ],
)
def test_another_descriptors_name_gets_no_suggestion(name):
    with pytest.raises(ParameterError, match="no descriptor is called") as caught:
        parse_descriptor(name)
    assert "did you mean" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("morna", "did you mean 'moran'"),
        ("cksaagpp", "did you mean 'cksaagp'"),
        ("auto-covarience", "did you mean 'auto-covariance'"),
        ("pssm-acc", "other tools' versions .* protr.pssm-acc"),
    ],
)
def test_hints(name, hint):
    with pytest.raises(ParameterError, match=hint):
        parse_descriptor(name)


@pytest.fixture
def listed(capsys):
    def run(*words):
        assert main(["list", *words]) == 0
        return capsys.readouterr().out

    return run


def test_the_list_is_short_and_shows_real_defaults(listed):
    lines = listed().splitlines()
    assert len(lines) < 100
    last_words = {line.split()[0]: line.split()[-1] for line in lines if line.startswith("  ")}
    core = {k: cls for k, cls in descriptor_classes().items() if cls.__module__ == "protlag"}
    assert set(core) <= set(last_words)
    assert "propy.paac" not in last_words
    assert last_words["moran"] == "lag=30,properties=classic,alphabet=protein,word=1"
    assert parse_descriptor(f"pseknc:{last_words['pseknc']}") == core["pseknc"]()


def test_it_lists_scales_groups_and_aliases(listed):
    assert "base_stacking" in listed("--scales")
    assert "set kidera: 10 scales" in listed("--scales")
    assert "GAVLMI+FYW+KRH+DE+STCPNQ" in listed("--groups")
    assert "width     125" in listed("gtpc")
