import dataclasses

import pytest
from support.generate import RESIDUES

from protlag import PSSMDT, Annotations, DistancePseAAC, Kmer, ParameterError, PseAAC
from protlag.core.definition import is_required
from protlag.core.registry import descriptor_classes
from protlag.pipeline.specs import format_value, parse_descriptor


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("pseaac", PseAAC()),
        ("PseAAC: lag = 10, weight=1e-1,", PseAAC(lag=10, weight=0.1)),
        ("pseaac:lag=10:weight=1e+1", PseAAC(lag=10, weight=10)),
        ("pseaac:properties=mass", PseAAC(properties=["mass"])),
        ("pseaac:properties=mass+pI+KYTJ820101", PseAAC(properties=["mass", "pI", "KYTJ820101"])),
        ("pseaac:properties=mass,pI,lag=3", PseAAC(lag=3, properties=["mass", "pI"])),
        ("pseaac:properties=['mass', 'pI']", PseAAC(properties=["mass", "pI"])),
        ("pssm_dt:normalize=None", PSSMDT()),
        ("PSSMDT:Normalize=Sigmoid", PSSMDT(normalize="sigmoid")),
        ("kmer:alphabet=DNA,reverse-complement=true", Kmer(2, "dna", reverse_complement=True)),
    ],
)
def test_what_people_type(spec, expected):
    assert parse_descriptor(spec) == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("psaac", "did you mean 'pseaac'"),
        ("pseaac:lambda=3", "it is called lag"),
        ("pseaac:size=3", "it has lag, weight, properties"),
        ("pseaac:lag=3,lag=4", "twice"),
        ("pseaac:lag=2.5", "whole number"),
        ("pseaac:lag=1,000", "whole number"),
        ("pseaac:weight=0,05", "must be a number"),
        ("pseaac:lag=", "no value"),
        ("pseaac:10", "key=value"),
        ("pseaac,aac", "its own -d"),
        ("annotations", "needs the parameter table"),
        ("", "no descriptor"),
    ],
)
def test_mistakes_are_named(spec, message):
    with pytest.raises(ParameterError, match=message):
        parse_descriptor(spec)


def test_every_descriptor_reads_its_own_parameters():
    for name, cls in descriptor_classes().items():
        if not any(map(is_required, dataclasses.fields(cls))):
            parameters = cls().parameters
            if name == "ifeature.aaindex":  # it has a scale of its own, which only a file can give
                del parameters["properties"]
            pairs = (f"{key}={format_value(value)}" for key, value in parameters.items())
            assert parse_descriptor(f"{name}:{','.join(pairs)}") == cls()


def test_files_as_parameters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scale = "residue,rank\n" + "".join(f"{a},{n}\n" for n, a in enumerate(RESIDUES))
    for name in ("my scale+1.csv", "ranks.csv", "bare", "mass"):
        (tmp_path / name).write_text(scale)
    own = {"rank": range(20)}
    assert parse_descriptor("pseaac:properties=my scale+1.csv") == PseAAC(properties=own)
    assert parse_descriptor("pseaac:properties=bare") == PseAAC(properties=own)
    assert parse_descriptor("pseaac:properties=mass+ranks.csv") == PseAAC(properties=["mass", own])

    matrix = [[abs(a - b) for b in range(20)] for a in range(20)]
    rows = [
        ["", *RESIDUES],
        *([a, *map(str, row)] for a, row in zip(RESIDUES, matrix, strict=True)),
    ]
    (tmp_path / "m.csv").write_text("\n".join(map(",".join, rows)))
    assert parse_descriptor("dpseaac:matrix=m.csv") == DistancePseAAC(matrix=matrix)

    (tmp_path / "hits").write_text("a\tGO:1\nb\tGO:2\n")
    (tmp_path / "terms").write_text("GO:2\nGO:7\n")
    found = parse_descriptor("annotations:table=hits,vocabulary=terms,mode=fraction")
    assert found == Annotations(found.table, ["GO:2", "GO:7"], "fraction")
