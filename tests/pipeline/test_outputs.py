import csv
import gzip
import os
from contextlib import redirect_stdout
from decimal import Decimal
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support.runs import (
    EXAMPLES,
    SUFFIXES,
    assert_same,
    contents,
    no_warnings,
    output_path,
    some_proteins,
    write_fasta,
)
from support.systems import HAS_LINKS, needs_links

import protlag
from protlag import AAC, InputError, ParameterError, PseAAC, encode_file, read_features
from protlag.io.output import numbers
from protlag.io.output.destination import Destination
from protlag.io.output.rows import FIELDS, Rows, Schema
from protlag.workers import Workers

pytestmark = no_warnings

WIDE = {"descriptors": [{"name": "kmer", "parameters": {"k": 4}}], "options": {}}


@pytest.fixture
def fasta(tmp_path):
    return write_fasta(tmp_path / "in.fasta")


def write_rows(path, features):
    fields = {"label": features.labels, "filled": features.filled}
    fields = {name: values for name, values in fields.items() if values is not None}
    dtype, destination = features.dtype.name, Destination(path, None, None)
    schema = Schema(
        features.columns.__iter__, features.shape[1], dtype, {name: FIELDS[name] for name in fields}
    )
    output = {"format": destination.format.name, "rows": len(features)}
    with destination.open(schema, Workers(1)) as writer:
        writer.append(writer.render(Rows(features.ids, features.values, fields)))
        writer.finish({"recipe_version": 1, "options": {"dtype": dtype}, "output": output})
    return path


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_gives_back_what_encode_gives(fasta, tmp_path, suffix, dtype):
    options = {"dtype": dtype, "fill": -1 if "svm" in suffix else None}
    encode_file(fasta, path := output_path(tmp_path, suffix), PseAAC(), AAC(), **options)
    assert_same(read_features(path), protlag.encode(some_proteins(), PseAAC(), AAC(), **options))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_output_can_have_no_rows(fasta, tmp_path, suffix):
    encode_file(fasta, path := output_path(tmp_path, suffix), PseAAC(lag=500), short="skip")
    assert read_features(path).shape == (0, 520)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "npy", "parquet"])
@given(data=st.data())
def test_any_text_and_any_number_come_back(tmp_path, suffix, data):
    awkward = st.text("=+-@'\",;\t\r\n #1a\ufeff\x85é", max_size=5)
    texts = st.lists(awkward | st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=3)
    ids, labels, names = (data.draw(texts)[:3] for _ in range(3))
    values = data.draw(arrays(st.sampled_from([np.float64, np.float32]), (3, 3)))
    columns = [f"{name}.{number}" for number, name in enumerate(names)]
    features = protlag.Features(ids, columns, values, np.array(labels, object))
    assert_same(read_features(write_rows(output_path(tmp_path, suffix), features)), features)


@pytest.mark.parametrize(("suffix", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_formulas_stay_text(tmp_path, suffix, delimiter):
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t1", '=A("a,b")', "'=1"]
    labels = np.array([*risky, "-1", "+"], object)
    features = protlag.Features([*risky, "-1", "a=b"], risky, np.zeros((10, 8)), labels)
    with write_rows(tmp_path / f"out.{suffix}", features).open(newline="") as file:
        header, *rows = csv.reader(file, delimiter=delimiter)
    guarded = ["'" + text for text in risky]
    assert header == ["id", "label", *guarded]
    assert [row[0] for row in rows] == [*guarded, "'-1", "a=b"]
    assert [row[1] for row in rows] == [*guarded, "-1", "+"]


@given(
    arrays(float, (2, 9), elements=st.floats() | st.integers(-9999, 9999).map(lambda n: n / 1000)),
    st.integers(1, 17),
)
def test_precision_rounds_as_printf_does(values, digits):
    lines = bytes(numbers.render_lines([], values, ",", digits)).splitlines()
    found = [list(map(float, line.split(b","))) for line in lines]
    np.testing.assert_array_equal(found, [[float(f"{x:.{digits}g}") for x in r] for r in values])


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_precision_shortens_text(tmp_path, dtype):
    fasta = write_fasta(tmp_path / "in.fasta", {"a": "MEE"})
    encode_file(fasta, tmp_path / "out.csv.gz", AAC(), precision=3, dtype=dtype)
    line = gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).splitlines()[1]
    assert line == b"a,0.0,0.0,0.0,0.667" + b",0.0" * 6 + b",0.333" + b",0.0" * 9


@given(arrays(float, st.tuples(*[st.integers(1, 9)] * 2), elements=st.sampled_from([0, 0, 1.5])))
def test_libsvm_lines(tmp_path, values):
    ids, columns = (list(map(str, range(count))) for count in values.shape)
    features = protlag.Features(ids, columns, values, np.array(ids, object))
    assert write_rows(tmp_path / "out.svm", features).read_text() == "".join(
        label
        + "".join(f" {index}:{x}" for index, x in enumerate(row, 1) if x or index == len(row))
        + "\n"
        for label, row in zip(ids, values.tolist(), strict=True)
    )


def test_libsvm_indices_stay_whole_in_the_widest_rows(tmp_path, capsys):
    fasta = write_fasta(tmp_path / "in.fasta", {"a": "YYYYYY", "b": "AAAAACC"})
    encode_file(fasta, None, "kmer:k=5", output_format="libsvm", dtype="float32", precision=2)
    assert capsys.readouterr().out == "0 3200000:1.0\n0 1:0.33 2:0.33 22:0.33 3200000:0.0\n"


def test_libsvm_refuses_labels_that_are_not_numbers(tmp_path):
    fasta = write_fasta(tmp_path / "in.fasta", {"a|1": "MKLV", "b|toxin": "MKLV"})
    with pytest.raises(InputError, match=r"record 'b'.*'toxin'"):
        encode_file(fasta, tmp_path / "out.svm", AAC(), label="header")
    assert list(contents(tmp_path)) == ["in.fasta"]


def test_other_programs_read_the_outputs(tmp_path, monkeypatch):
    pandas, datasets = pytest.importorskip("pandas"), pytest.importorskip("sklearn.datasets")
    pytest.importorskip("pyarrow")
    monkeypatch.setattr("protlag.io.output.parquet.GROUP_ROWS", 7)
    proteins = {f"{name}|{len(p) % 2}": p for name, p in some_proteins().items()}
    fasta, values = write_fasta(tmp_path / "in.fasta", proteins), PseAAC()(proteins, fill=0)
    labels = [len(protein) % 2 for protein in proteins.values()]
    for suffix in ("csv", "parquet", "npy", "libsvm"):
        encode_file(fasta, tmp_path / f"out.{suffix}", label="header", fill=0)
    table = pandas.read_csv(tmp_path / "out.csv", dtype=object)
    for frame in (table, pandas.read_parquet(tmp_path / "out.parquet")):
        assert list(frame.columns) == ["id", "label", *PseAAC().columns]
        assert (list(frame["id"]), list(map(int, frame["label"]))) == ([*some_proteins()], labels)
        np.testing.assert_array_equal(frame.iloc[:, 2:].to_numpy(float), values)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), values)
    sparse, classes = datasets.load_svmlight_file(tmp_path / "out.libsvm", zero_based=False)
    np.testing.assert_array_equal(sparse.toarray(), values)
    assert classes.tolist() == labels


@pytest.mark.parametrize("library", ["pyarrow.parquet", "polars"])
@given(st.integers(0, 300), st.integers(1, 20), st.sampled_from(["float64", "float32"]))
def test_independent_readers_agree_on_parquet(tmp_path, monkeypatch, library, count, width, dtype):
    reader = pytest.importorskip(library)
    monkeypatch.setattr("protlag.io.output.parquet.GROUP_ROWS", 17)
    values = np.random.default_rng(count).random((count, width)).astype(dtype)
    ids, columns = ["é" * row for row in range(count)], [f"c.{n}" for n in range(width)]
    features = protlag.Features(
        ids, columns, values, np.array(ids[::-1], object), values[:, 0] > 0.5
    )
    path = write_rows(tmp_path / "out.parquet", features)
    if library == "polars":
        found = reader.read_parquet(path).to_dict(as_series=False)
    else:
        found = reader.read_table(path).to_pydict()
    heads = {"id": ids, "label": ids[::-1], "filled": features.filled.tolist()}
    assert found == heads | dict(zip(columns, values.T.tolist(), strict=True))


@pytest.mark.parametrize("suffix", ["tsv", "npy", "parquet", "libsvm"])
def test_labels_and_filled_rows_are_carried(tmp_path, suffix):
    known = protlag.read_profiles(EXAMPLES / "pssm" / "P47295.pssm").sequences[0]
    table = tmp_path / "in.csv"
    table.write_text(f"id,sequence,class\nnew,MKLVWEEQ,-1\ntiny,MK,0\nP47295,{known},+1\n")
    options = {"sequences": table, "label": "class", "missing": "blosum62", "short": "skip"}
    encode_file(EXAMPLES / "pssm", path := output_path(tmp_path, suffix), **options)
    found = read_features(path)
    assert found.ids == ["new", "P47295"]
    assert (found.labels.tolist(), found.filled.tolist()) == (["-1", "+1"], [True, False])


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "npy", "parquet", "libsvm"])
def test_damaged_input_leaves_the_older_output(fasta, tmp_path, suffix):
    encode_file(fasta, path := output_path(tmp_path, suffix), fill=0)
    fasta.write_text(fasta.read_text() * 1000 + ">last\nMK?LV\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="last"):
        encode_file(fasta, path, AAC())
    assert contents(tmp_path) == before


@pytest.mark.parametrize("renames", range(4))
def test_a_death_between_renames_leaves_no_set_that_passes(fasta, tmp_path, monkeypatch, renames):
    encode_file(fasta, path := tmp_path / "out.npy", AAC())
    allowed = iter(range(renames))

    def replace(source, target):
        if next(allowed, None) is None:
            raise SystemExit
        os.replace(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(SystemExit):
        encode_file(fasta, path, AAC(), unknown="drop")
    with pytest.raises(InputError, match="missing"):
        read_features(path)


def test_ctrl_c_between_renames_lets_them_finish(fasta, tmp_path, monkeypatch):
    def replace_once(source, target):
        monkeypatch.undo()
        source.replace(target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replace_once)
    with pytest.raises(KeyboardInterrupt):
        encode_file(fasta, tmp_path / "out.npy")
    assert_same(read_features(tmp_path / "out.npy"), protlag.encode(some_proteins()))


@pytest.mark.parametrize("name", ["out.npy", "out.npy.ids.tsv", "out.npy.columns.tsv"])
def test_a_file_of_another_run_is_noticed(fasta, tmp_path, name):
    (other := tmp_path / "other").mkdir()
    renamed = {name.upper(): protein for name, protein in some_proteins().items()}
    encode_file(write_fasta(other / "in.fasta", renamed), other / "out.npy", "dpseaac")
    encode_file(fasta, tmp_path / "out.npy")
    (other / name).replace(tmp_path / name)
    with pytest.raises(InputError, match="another run"):
        read_features(tmp_path / "out.npy")


def test_a_table_does_without_its_recipe(fasta, tmp_path):
    encode_file(fasta, path := tmp_path / "out.csv")
    (tmp_path / "out.csv.recipe.json").unlink()
    assert_same(read_features(path), protlag.encode(some_proteins()))
    path.write_text(path.read_text()[:-200])
    with pytest.raises(InputError, match="damaged"):
        read_features(path)


def test_an_input_is_never_replaced(tmp_path):
    (table := tmp_path / "in.csv").write_text("id,sequence\na,MKLV\n")
    (hits := tmp_path / "out.npy.ids.tsv").write_text("a\tGO:1\n")
    if HAS_LINKS:
        (tmp_path / "soft.csv").symlink_to(table)
    (tmp_path / "hard.csv").hardlink_to(table)
    before = contents(tmp_path)
    for name in ("in.csv", *["soft.csv"] * HAS_LINKS, "hard.csv", "out.npy", hits.name):
        with pytest.raises(ParameterError, match="also an input"):
            encode_file(table, tmp_path / name, f"annotations:table={hits}")
    assert contents(tmp_path) == before


@needs_links
def test_links_and_permissions_are_kept(fasta, tmp_path):
    (real := tmp_path / "real.npy").touch(0o600)
    (link := tmp_path / "link.npy").symlink_to(real)
    encode_file(fasta, link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert_same(read_features(link), read_features(real))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.xlsx", {}, "end it in .csv"),
        ("out.npy.gz", {}, "only text"),
        ("out.npy", {"precision": 3}, "applies to text"),
        ("out.csv", {"precision": 0}, "from 1 to 17"),
        ("nowhere/out.csv", {}, "no folder"),
        ("out.csv", {"shard": (0, 4)}, "count from 1"),
        ("out.parquet", {"recipe": WIDE}, "too many for Parquet"),
        (".", {}, "is a folder"),
    ],
)
def test_mistakes_are_named(fasta, tmp_path, name, options, message):
    with pytest.raises(ParameterError, match=message):
        encode_file(fasta, tmp_path / name, **options)


@given(st.sampled_from([32, 64]).flatmap(lambda bits: arrays(f"float{bits}", 50)))
def test_numbers_have_the_fewest_digits_that_read_back(values):
    texts = bytes(numbers.render_lines([], values[None], ",")).decode().strip().split(",")
    np.testing.assert_array_equal(np.array(texts, float).astype(values.dtype), values)
    for text, value in zip(texts, values, strict=True):
        if np.isfinite(value):
            assert Decimal(text) == Decimal(np.format_float_scientific(value))


def test_long_text_reaches_a_notebook_with_its_characters_whole(tmp_path):
    ids = [f"{'蛋' * 300}{number}" for number in range(2000)]
    (path := tmp_path / "in.fa").write_text("".join(f">{id}\nMKVL\n" for id in ids), "utf-8")
    with redirect_stdout(StringIO()) as printed:
        protlag.encode_file(path, None, "aac")
    assert [line.split("\t")[0] for line in printed.getvalue().splitlines()[1:]] == ids
