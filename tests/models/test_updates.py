"""Mutants and windows update their parent's sums, and give what the records themselves give."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.every import DESCRIPTORS
from support.generate import RESIDUES, random_profile, random_sequence, sequences
from support.recorded import EXAMPLES
from support.runs import fasta_text

import protlag
from protlag import mutants, windows
from protlag.batches.views import View
from protlag.cli import main
from protlag.core import encoding, routes
from protlag.scans import expansion

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

RANDOM = np.random.default_rng(0)
FRACTIONS = {"odd": dict(zip(RESIDUES, RANDOM.normal(size=20), strict=True))}
OF_PROTEINS = [
    protlag.PseAAC(lag=4),
    protlag.PseAAC(lag=0),
    protlag.PseAAC(lag=3, properties=FRACTIONS),
    protlag.AmphiphilicPseAAC(lag=4),
    protlag.DistancePseAAC(lag=4),
    protlag.DistancePseAAC(lag=3, matrix=RANDOM.random((20, 20))),
    protlag.QSO(lag=4, matrix="grantham"),
    protlag.SOCN(lag=4),
    protlag.AAC(),
    protlag.Kmer(k=2),
    protlag.Kmer(k=3, groups="chemical5", counts=True),
    protlag.CKSAAP(lag=3, groups="chemical5"),
    protlag.DDE(),
    protlag.ConjointTriad(),
    protlag.MoreauBroto(lag=4),
    protlag.Moran(lag=4),
    protlag.Geary(lag=4),
    protlag.AutoCovariance(lag=4),
    protlag.CrossCovariance(lag=2),
]
OF_GENES = [
    protlag.Kmer(k=3, alphabet="dna", reverse_complement=True),
    protlag.PseKNC(),
    protlag.PseKNC(mode="series", word=3),
    protlag.Moran(lag=3, alphabet="dna"),
]
OF_PROFILES = [
    protlag.PSSMDT(lag=3),
    protlag.PSSMSDT(),
    protlag.PSSMDDT(lag=2),
    protlag.PSSMAC(),
    protlag.PSSMCC(lag=2),
]
NOT_EXACT = [
    protlag.SOCN(matrix=RANDOM.random((20, 20)) ** 9),
    protlag.Moran(lag=4, properties=FRACTIONS),
    protlag.Kmer(k=2, mismatches=1),
    protlag.PSSMDT(normalize="sigmoid"),
    protlag.PSSMDT(normalize="zscore"),
]


@pytest.fixture
def _always_update(monkeypatch):
    """However short the records."""
    monkeypatch.setattr(routes, "LEAST_REUSE", {"sequences": 0, "profiles": 0})


@pytest.fixture
def _never_copy(monkeypatch):
    monkeypatch.setattr(View, "track", lambda *_: pytest.fail("the records were copied"))


def outcome(descriptor, records, **options):
    """The values and the warnings, or the error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            values = descriptor(records, **options)
        except protlag.InputError as error:
            return np.empty(0), str(error)
    return values, sorted(str(warning.message) for warning in caught)


def assert_as_copies(descriptor, views, **options):
    copies = views.select(slice(None), slice(None), views.offsets, views.names)
    found, said = outcome(descriptor, views, **options)
    expected, said_of_copies = outcome(descriptor, copies, **options)
    assert said == said_of_copies
    assert found.dtype == expected.dtype
    tolerance = 1e-12 if found.dtype == np.float64 else 1e-6
    np.testing.assert_allclose(found, expected, tolerance, tolerance)


def awkward_proteins():
    """Unknown letters at the ends and inside, no variance, and too few residues."""
    plain = random_sequence(14)
    texts = [plain, f"X{plain[:3]}XX{plain[3:9]}B", "AAAAAAAA", "AAAWAAA", "KXAXC", "MK", "X", ""]
    return protlag.as_sequences(texts, alphabet="protein")


@pytest.mark.usefixtures("_always_update")
@pytest.mark.parametrize("descriptor", OF_PROTEINS, ids=repr)
def test_awkward_proteins_on_each_backend(descriptor, backend):
    assert_as_copies(descriptor, mutants(awkward_proteins())[::5], backend=backend)
    assert_as_copies(descriptor, windows(awkward_proteins(), 7), backend=backend)


@pytest.mark.usefixtures("_always_update")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"unknown": "drop"},
        {"unknown": "error"},
        {"short": "zero", "dtype": "float32"},
        {"short": "error"},
        {"fill": -1},
    ],
    ids=str,
)
def test_each_option(options):
    proteins = awkward_proteins()
    padded = windows(proteins[:2], 9, residues="ACDEFG")
    for views in (mutants(proteins), windows(proteins, 8, 2, tail=True), padded, mutants(padded)):
        for descriptor in OF_PROTEINS:
            assert_as_copies(descriptor, views, **options)


@given(sequences(longest=60), st.sampled_from(OF_PROTEINS), st.integers(1, 30), st.randoms())
def test_any_windows_and_listed_mutants_in_any_order(texts, descriptor, size, random):
    proteins = protlag.as_sequences(texts, alphabet="protein")
    listed = {
        name: [
            ":".join(
                f"{text[place]}{place + 1}{random.choice(RESIDUES)}"
                for place in random.sample(range(len(text)), min(count, len(text)))
            )
            or "WT"
            for count in (1, 3, 0, 2, 9, 1)
        ]
        for name, text in zip(proteins.ids, proteins, strict=True)
    }
    size = max(size, descriptor.min_length)
    scans = [windows(proteins, size, random.randint(1, 3), tail=True, pad=random.random() < 0.5)]
    scans += [mutants(proteins, listed)] if listed else []
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(routes.LEAST_REUSE, "sequences", 0)
        for views in scans:
            shuffled = views[np.array(random.choices(range(len(views)), k=len(views)), int)]
            assert_as_copies(descriptor, shuffled, unknown=random.choice(["mask", "drop"]))


@pytest.mark.usefixtures("_always_update")
@pytest.mark.parametrize("descriptor", OF_GENES, ids=repr)
@pytest.mark.parametrize("unknown", ["mask", "drop"])
def test_windows_of_genes(descriptor, unknown, backend):
    genes = [random_sequence(60, 1, "ACGT" * 5 + "N"), "ACGT", "A", random_sequence(30, 2, "ACGT")]
    views = windows(protlag.as_sequences(genes, alphabet="dna"), 20)
    assert_as_copies(descriptor, views, unknown=unknown, backend=backend)


@pytest.mark.usefixtures("_always_update")
@pytest.mark.parametrize("descriptor", OF_PROFILES, ids=repr)
@pytest.mark.parametrize("pad", [False, True])
def test_windows_of_profiles(descriptor, pad, backend):
    profiles = [random_profile(length, length, -128, 127) for length in (40, 3, 0, 1, 25)]
    assert_as_copies(descriptor, windows(profiles, 12, tail=True, pad=pad), backend=backend)
    centred = windows(profiles[0], 15, sites=[40, 1, 2, 3, 20, 19, 21], pad=pad)
    assert_as_copies(descriptor, centred, backend=backend)
    assert_as_copies(descriptor, windows(profiles[0] / 3, 12), backend=backend)


@pytest.mark.parametrize("descriptor", DESCRIPTORS + NOT_EXACT, ids=repr)
def test_every_descriptor_takes_views(descriptor):
    profiles = protlag.read_profiles(EXAMPLES / "pssm")[:2]
    is_of_genes = descriptor.symbols and descriptor.symbols.kind == "nucleotide"
    parents = random_sequence(300, 0, "ACGT") if is_of_genes else profiles
    assert_as_copies(descriptor, windows(parents, 101)[::20])
    if descriptor.takes == "sequences" and not is_of_genes:
        assert_as_copies(descriptor, mutants(profiles.sequences)[::500])


@pytest.mark.parametrize("descriptor", [protlag.Moran(), protlag.Geary()], ids=repr)
def test_a_mutant_of_a_long_repeat_keeps_its_digits(descriptor):
    every = mutants("L" * 3000 + "W" + "L" * 2000)
    assert_as_copies(descriptor, every[19 * 3000 - 3 : 19 * 3001])
    assert np.isnan(descriptor(every[[every.ids.index("W3001L")]])).all()


def test_only_records_whose_sums_stay_whole_are_updated():
    wide = {"wide": dict(zip(RESIDUES, [*range(19), 4_000_001], strict=True))}
    moran = protlag.Moran(lag=2, properties=wide)
    every = mutants([random_sequence(200), random_sequence(400)])
    assert_as_copies(moran, every)
    assert np.array_equal(moran(every)[:3800], moran(every[:3800]))


@pytest.mark.usefixtures("_never_copy")
@pytest.mark.parametrize("unknown", ["mask", "drop"])
def test_sums_need_no_copy_of_a_record(unknown):
    protein = random_sequence(300) + "X"
    profiles = protlag.read_profiles(EXAMPLES / "pssm")
    profiles = profiles[profiles.lengths > 250]
    for views, descriptors in [
        (mutants(protein)[:-20], OF_PROTEINS),
        (windows(random_sequence(1500) + "X", 501), OF_PROTEINS),
        (windows(random_sequence(1500, 0, "ACGT"), 501), OF_GENES),
        (windows(profiles, 101), OF_PROFILES),
    ]:
        assert len(protlag.encode(views, descriptors, unknown=unknown)) == len(views)


@pytest.mark.usefixtures("_always_update", "_never_copy")
def test_the_sequences_of_profiles_need_no_copy():
    views = windows(protlag.read_profiles(EXAMPLES / "pssm"), 101)
    assert len(protlag.encode(views, ["pseaac", "aac"])) == len(views)


@pytest.mark.parametrize("size", [101, 501])
def test_windows_keep_their_bits_when_few_are_left(size, backend):
    profile = random_profile(1500, 0, -128, 127)
    protein, gene = random_sequence(1500, 0, RESIDUES + "X"), random_sequence(1500, 0, "ACGT")
    few = RANDOM.permutation(1000)[:12]
    for parent, descriptors in (protein, OF_PROTEINS), (gene, OF_GENES), (profile, OF_PROFILES):
        views = windows(parent, size)
        for descriptor in descriptors:
            expected = descriptor(views, backend=backend)[few]
            np.testing.assert_array_equal(descriptor(views[few], backend=backend), expected)


def test_windows_that_lie_far_apart_are_not_walked_through(monkeypatch):
    monkeypatch.setattr(routes, "update", lambda *_: pytest.fail("the sums were updated"))
    protein, profile = random_sequence(3000), random_profile(600)
    for descriptor, views in [
        (protlag.PseAAC(), windows(protein, 101)),
        (protlag.Kmer(), windows(protein, 1001)),
        (protlag.PSSMDT(), windows(profile, 101)),
    ]:
        assert_as_copies(descriptor, views[RANDOM.permutation(len(views))[:20]])


def test_sparse_rows_of_long_mutants_are_updated(monkeypatch):
    pytest.importorskip("scipy")
    every, dipeptides = mutants(random_sequence(450))[::50], protlag.Kmer(k=2)
    expected = dipeptides(list(every))
    monkeypatch.setattr(View, "track", lambda *_: pytest.fail("the records were copied"))
    assert np.array_equal(dipeptides(every, sparse=True).toarray(), expected)


def test_all_mutants_of_titin_fit_in_the_memory_of_their_rows():
    protein = random_sequence(35_000)
    tracemalloc.start()
    every = mutants(protein)
    values = protlag.PseAAC(lag=5)(every)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * values.nbytes
    assert repr(every) == "<Sequences: 665,000 records, 23,275,000,000 residues>"
    for row in (0, 333_333, 664_999):
        name = every.names[row]
        text = protein[: row // 19] + name[-1] + protein[row // 19 + 1 :]
        assert every[row] == text
        np.testing.assert_allclose(values[row], protlag.PseAAC(lag=5)(text), 1e-12)


@pytest.mark.parametrize("scan", [["mutants"], ["windows", "--size", "401"]], ids=str)
def test_no_bit_depends_on_threads_pieces_or_the_way_in(scan, tmp_path, monkeypatch):
    texts = {"long": random_sequence(1100, 0, RESIDUES + "X"), "short": random_sequence(12)}
    texts["last"] = random_sequence(300, 1)
    fasta, output = tmp_path / "in.fasta", tmp_path / "out.npy"
    fasta.write_text(fasta_text(texts))
    names = ["pseaac", "moran:lag=3", "qso:lag=5", "aac"]
    views = mutants(texts) if scan == ["mutants"] else windows(texts, 401)
    expected = protlag.encode(views, names, threads=1).values
    order = RANDOM.permutation(len(views))
    np.testing.assert_array_equal(protlag.encode(views[order], names, threads=3), expected[order])
    np.testing.assert_array_equal(
        protlag.encode(pickle.loads(pickle.dumps(views)), names), expected
    )
    monkeypatch.setattr(encoding, "SLAB_VALUES", 20_000)
    monkeypatch.setattr(expansion, "PIECE_BYTES", 250_000)
    np.testing.assert_array_equal(protlag.encode(views, names, threads=2), expected)
    flags = [flag for name in names for flag in ("-d", name)]
    assert main([*scan, str(fasta), *flags, "--threads", "3", "-q", "-o", str(output)]) == 0
    np.testing.assert_array_equal(np.load(output), expected)
    pytest.importorskip("sklearn")
    encoder = pytest.importorskip("protlag.sklearn").Encoder(names)
    np.testing.assert_array_equal(encoder.fit_transform(views), expected)


def test_a_subclass_sees_the_records_themselves():
    class Ends(protlag.AAC):
        def compute(self, batch, out, job):
            out[:] = batch.letters[batch.offsets[:-1], None]

    assert Ends()(mutants("M" * 200))[:2, 0].tolist() == [ord("A"), ord("C")]


def test_views_do_not_follow_later_changes_to_their_parent():
    profile = random_profile(60) / 2
    cut, first = windows(profile, 30), profile[:30].copy()
    profile[:] = 0
    assert np.array_equal(cut[0], first)
    with pytest.raises(ValueError, match="read-only"):
        cut.scores[0] = 0


def test_ids_of_any_text():
    assert windows({"é\udc80": "MKV", "": "MKV"}, 3).ids[1] == "/1-3"
    assert mutants({"βé": "M"}).ids[0] == "βé/M1A"
