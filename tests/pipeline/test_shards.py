import gzip
import random

import pytest
from support.runs import (
    EXAMPLES,
    assert_same,
    contents,
    fasta_text,
    no_warnings,
    output_path,
    some_proteins,
    write_fasta,
)

from protlag import (
    Annotations,
    InputError,
    ParameterError,
    encode_file,
    merge,
    read_features,
    read_recipe,
)

pytestmark = no_warnings


def write_parts(source, folder, count, suffix="npy", *descriptors, **options):
    folder.mkdir(exist_ok=True)
    paths = [output_path(folder, suffix, f"part{number}") for number in range(1, count + 1)]
    for number, path in enumerate(paths, 1):
        encode_file(source, path, *descriptors, shard=(number, count), **options)
    return paths


@pytest.fixture
def fasta(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


@pytest.mark.parametrize("suffix", ["csv", "npy", "parquet", "libsvm"])
@pytest.mark.parametrize(("kind", "count"), [("fasta", 11), ("gzip", 3), ("profiles", 3)])
def test_merged_parts_are_the_single_run(tmp_path, suffix, kind, count):
    text = fasta_text({f"{name}|1": protein for name, protein in some_proteins(9).items()}).encode()
    (source := tmp_path / "in.fasta").write_bytes(gzip.compress(text) if kind == "gzip" else text)
    source, options = (
        (EXAMPLES / "pssm", {}) if kind == "profiles" else (source, {"label": "header"})
    )
    options["fill"] = 0 if suffix == "libsvm" else None
    parts = write_parts(source, tmp_path / "parts", count, suffix, "pseaac", **options)
    random.Random(0).shuffle(parts)
    single, merged = tmp_path / f"single.{suffix}", tmp_path / f"merged.{suffix}"
    assert merge(parts, merged)[:7] == encode_file(source, single, "pseaac", **options)[:7]
    assert read_recipe(merged) == read_recipe(single)
    assert merged.read_bytes() == single.read_bytes()
    assert_same(read_features(tmp_path / "parts"), read_features(single))


def test_merge_changes_format_and_passes_over_side_files(fasta, tmp_path):
    write_parts(fasta, tmp_path / "parts", 2, dtype="float32")
    merge(tmp_path / "parts" / "part*", tmp_path / "merged.csv")
    encode_file(fasta, tmp_path / "single.csv", dtype="float32")
    assert (tmp_path / "merged.csv").read_text() == (tmp_path / "single.csv").read_text()


def test_an_incomplete_set_is_refused(fasta, tmp_path):
    parts, output = write_parts(fasta, tmp_path / "parts", 4), tmp_path / "out.csv"
    with pytest.raises(InputError, match="2 of 4 parts missing: 2, 4"):
        merge(parts[::2], output)
    with pytest.raises(InputError, match="part 1 is repeated"):
        merge([*parts, parts[0]], output)
    with pytest.raises(ParameterError, match="also an input"):
        merge(parts, parts[0])
    encode_file(fasta, parts[3])
    with pytest.raises(InputError, match="not a part"):
        merge(parts, output)
    assert not output.exists()


@pytest.mark.parametrize(
    "difference", ["number of shards", "input", "table", "descriptors", "options"]
)
def test_parts_of_different_runs_are_refused(fasta, tmp_path, difference):
    parts = write_parts(fasta, tmp_path / "parts", 2, "npy", Annotations({"p1": "a"}))
    if difference == "input":
        fasta.write_text(fasta.read_text().replace("W", "Y", 1))
    table = {"p2" if difference == "table" else "p1": "b" if difference == "descriptors" else "a"}
    options = {"short": "zero"} if difference == "options" else {}
    shard = (2, 3 if difference == "number of shards" else 2)
    encode_file(fasta, parts[1], Annotations(table), shard=shard, **options)
    with pytest.raises(InputError, match=f"differ in .*{difference}"):
        merge(parts, tmp_path / "out.npy")


def test_a_cut_part_is_refused(fasta, tmp_path):
    parts = write_parts(fasta, tmp_path / "parts", 2, "csv")
    parts[1].write_text("".join(parts[1].read_text().splitlines(True)[:-1]))
    before = contents(tmp_path / "parts")
    with pytest.raises(InputError, match=r"part2\.csv: changed"):
        merge(parts, tmp_path / "parts" / "out.csv")
    assert contents(tmp_path / "parts") == before
