import dataclasses
import json
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from support.runs import EXAMPLES, assert_same, no_warnings, output_path, some_proteins, write_fasta
from support.systems import needs_links

import protlag
from protlag import Annotations, ParameterError, PseAAC, encode_file, read_features, read_recipe
from protlag.core.definition import is_required
from protlag.core.registry import descriptor_classes
from protlag.pipeline.recipes import describe, rebuild

pytestmark = no_warnings

VERSION_1 = Path(__file__).parent / "version1"
OWN = [
    PseAAC(lag=3, weight=1 / 3, properties=["pI", {"=mine": np.arange(20) ** 0.5}]),
    protlag.DistancePseAAC(lag=9, matrix=np.arange(400).reshape(20, 20) / 7),
]


@pytest.fixture
def fasta(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


def test_every_descriptor_goes_through_json():
    classes = descriptor_classes().values()
    usual = [cls() for cls in classes if not any(map(is_required, dataclasses.fields(cls)))]
    for descriptor in usual + OWN:
        assert rebuild(json.loads(json.dumps(describe(descriptor))), None) == descriptor


@pytest.mark.parametrize("suffix", ["csv.gz", "npy", "parquet", "libsvm"])
def test_a_recipe_gives_the_same_columns_for_new_input(fasta, tmp_path, suffix):
    options = {"short": "zero", "unknown": "drop", "dtype": "float32"}
    encode_file(EXAMPLES / "proteins.fasta", old := output_path(tmp_path, suffix), *OWN, **options)
    encode_file(fasta, tmp_path / "new.tsv", recipe=old)
    expected = protlag.encode(some_proteins(), *OWN, **options)
    assert_same(read_features(tmp_path / "new.tsv"), expected)
    assert_same(protlag.encode(some_proteins(), recipe=old), expected)
    assert len(protlag.encode(some_proteins(), recipe=old, short="skip")) == 34


def test_the_checksum_is_that_of_the_files_end_to_end(tmp_path):
    encode_file(EXAMPLES / "pssm", tmp_path / "out.npy")
    whole = b"".join(path.read_bytes() for path in sorted((EXAMPLES / "pssm").iterdir()))
    found = read_recipe(tmp_path / "out.npy.recipe.json")["input"]
    assert (found["bytes"], int(found["crc32"], 16)) == (len(whole), zlib.crc32(whole))
    assert found["profile_sources"] == ["psiblast"]


def test_a_subclass_without_a_name_is_not_replayed_as_its_parent(fasta, tmp_path):
    class Doubled(PseAAC):
        def compute(self, batch, out, job):
            super().compute(batch, out, job)
            out *= 2

    encode_file(fasta, path := tmp_path / "out.npy", Doubled(lag=2))
    np.testing.assert_array_equal(read_features(path), 2 * PseAAC(lag=2)(some_proteins()))
    with pytest.raises(ParameterError, match="Doubled is a subclass of pseaac"):
        protlag.encode(some_proteins(), recipe=path)


@pytest.mark.parametrize(
    ("recipe", "output"),
    [
        ("train.npy", "train.npy"),
        pytest.param("link.npy", "train.npy", marks=needs_links),
        ("train.npy", "train.npy.ids.tsv"),
        ("train.npy.recipe.json", "train.npy"),
        ("out.parquet.recipe.json", "out.parquet"),
        ("parts", "parts/1.npy"),
    ],
)
def test_an_output_never_replaces_the_recipes_files(fasta, tmp_path, recipe, output):
    (tmp_path / "parts").mkdir()
    encode_file(fasta, tmp_path / "parts" / "1.npy", shard=(1, 1))
    encode_file(fasta, tmp_path / "train.npy")
    if recipe == "link.npy":
        (tmp_path / "link.npy").symlink_to("train.npy")
    (tmp_path / "out.parquet.recipe.json").write_text(json.dumps(read_recipe(tmp_path / "parts")))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(ParameterError, match="is also an input"):
        encode_file(EXAMPLES / "proteins.fasta", tmp_path / output, recipe=tmp_path / recipe)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("name", "output"), [("own.csv", "own.csv"), ("out.npy.columns.tsv", "out.npy")]
)
def test_an_output_never_replaces_a_file_of_scales(fasta, tmp_path, name, output):
    text = "residue,own\n" + "".join(f"{a},{n}\n" for n, a in enumerate("ACDEFGHIKLMNPQRSTVWY"))
    (scales := tmp_path / name).write_text(text)
    with pytest.raises(ParameterError, match="is also an input"):
        encode_file(fasta, tmp_path / output, f"pseaac:properties={scales}")
    assert scales.read_text() == text


def test_annotations_keep_their_vocabulary_and_take_a_new_table(fasta, tmp_path):
    encode_file(fasta, old := tmp_path / "old.csv", Annotations({"p1": ["b", "a"], "secret": "c"}))
    assert "secret" not in json.dumps(read_recipe(old))
    with pytest.raises(ParameterError, match="--annotations"):
        protlag.encode({"new": "MKLV"}, recipe=old)
    found = protlag.encode({"new": "MKLV"}, recipe=old, annotations={"new": ["c", "unseen"]})
    assert (found.columns, found.tolist()) == (read_features(old).columns, [[0, 0, 1]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"recipe_version": 3}, "newer protlag"),
        ({"descriptors": [{"name": "this", "parameters": {}}]}, "no descriptor is called"),
        ({"descriptors": [{"name": "aac", "parameters": {"x": 1}}]}, "no parameter 'x'"),
        ({"descriptors": 7}, "damaged"),
        ({"input": 7}, "damaged"),
        ({"width": 51}, "number of columns"),
        ({"options": {"short": "maybe"}}, "short must be"),
    ],
)
def test_a_bad_recipe_is_refused(fasta, tmp_path, change, message):
    encode_file(fasta, tmp_path / "out.csv")
    (edited := tmp_path / "r.json").write_text(
        json.dumps(read_recipe(tmp_path / "out.csv") | change)
    )
    with pytest.raises(protlag.ProtlagError, match=message):
        protlag.encode(["MKLV"], recipe=edited)
    assert "this" not in sys.modules


@pytest.mark.parametrize("suffix", ["csv", "npy", "parquet", "libsvm"])
def test_version_1_is_still_read_and_followed(tmp_path, suffix):
    stored = read_features(path := output_path(VERSION_1, suffix, "features"))
    assert (stored.ids, stored.labels.tolist()) == (["first", "=second"], ["1", "-1"])
    assert stored["aac.A"].tolist() == [2 / 12, 0]
    encode_file(VERSION_1 / "input.fasta", tmp_path / "again.npy", recipe=path, label="header")
    again = read_features(tmp_path / "again.npy")
    assert again.columns == stored.columns
    np.testing.assert_allclose(again, stored, rtol=1e-12)


def test_an_option_of_a_later_release_is_not_passed_over(tmp_path):
    protlag.encode_file(EXAMPLES / "proteins.fasta", tmp_path / "a.csv", "aac")
    recipe = protlag.read_recipe(tmp_path / "a.csv")
    recipe["options"]["round"] = 2
    with pytest.raises(protlag.ProtlagError, match="option 'round': upgrade"):
        protlag.encode("MKV", recipe=recipe)
