"""A numba loop for each counting family. None handles masks or short records."""

import numpy as np
from rivals import compiled

import protlag
from protlag.tables import PROFILE_COLUMNS, PROTEIN, raw_scales


@compiled
def _words(codes, radix, k, spacing, row):
    count = len(codes) - (k - 1) * spacing
    for i in range(count):
        word = 0
        for place in range(k):
            word = word * radix + codes[i + place * spacing]
        row[word] += 1 / count


@compiled
def kmer(codes, row, radix, k):
    _words(codes, radix, k, 1, row)


@compiled
def cksaap(codes, row, radix, lags):
    for lag in range(lags):
        _words(codes, radix, 2, lag + 1, row[lag * radix**2 :])


@compiled
def mismatch(codes, row, near, radix, k):
    """Counts first, and then each word's neighbours from a table."""
    exact = np.zeros(len(row))
    _words(codes, radix, k, 1, exact)
    for word in range(len(row)):
        if exact[word]:
            for other in near[word]:
                row[other] += exact[word]


@compiled
def asdc(codes, row, radix):
    later = np.zeros(radix)
    for code in codes[::-1]:
        target = row[code * radix : (code + 1) * radix]
        for letter in range(radix):
            target[letter] += later[letter]
        later[code] += 1
    row *= 2 / (len(codes) * (len(codes) - 1))


@compiled
def subsequence(codes, row, radix, decay):
    """Of three letters, read backwards so that every loop is contiguous."""
    ones, twos = np.zeros(radix), np.zeros(radix**2)
    for code in codes[::-1]:
        target = row[code * len(twos) : (code + 1) * len(twos)]
        for word in range(len(twos)):
            twos[word] *= decay
            target[word] += twos[word]
        target = twos[code * radix : (code + 1) * radix]
        for letter in range(radix):
            ones[letter] *= decay
            target[letter] += ones[letter]
        ones[code] += decay
    for i in range(len(codes) - 2):
        row[(codes[i] * radix + codes[i + 1]) * radix + codes[i + 2]] += 1 - decay**3


@compiled
def pseeiip(codes, row, weights):
    _words(codes, 4, 3, 1, row)
    row *= weights


@compiled
def z_curve(codes, row):
    counts = np.zeros(16)
    _words(codes, 4, 2, 1, counts)
    for prefix in range(4):
        a, c, g, t = counts[4 * prefix : 4 * prefix + 4]
        row[3 * prefix], row[3 * prefix + 1] = a + g - c - t, a + c - g - t
        row[3 * prefix + 2] = a + t - c - g


@compiled
def anf(codes, row):
    counts = np.zeros(4)
    for i, code in enumerate(codes):
        counts[code] += 1
        row[i] = counts[code] / (i + 1)


@compiled
def pdt(codes, row, scales, lags):
    """The properties are innermost, so that the loop is vectorised."""
    for lag in range(1, lags + 1):
        sums = np.zeros(scales.shape[1])
        for i in range(len(codes) - lag):
            first, second = scales[codes[i]], scales[codes[i + lag]]
            for p in range(len(sums)):
                sums[p] += (first[p] - second[p]) ** 2
        for p in range(len(sums)):
            row[p * lags + lag - 1] = sums[p] / (len(codes) - lag)


@compiled
def each_sequence(loop, letters, offsets, classes, width, arguments):
    out, codes = np.zeros((len(offsets) - 1, width)), np.empty(np.diff(offsets).max(), np.intp)
    for record in range(len(out)):
        own = letters[offsets[record] : offsets[record + 1]]
        for i in range(len(own)):
            codes[i] = classes[own[i] & 31]
        loop(codes[: len(own)], out[record], *arguments)
    return out


@compiled
def top_2_grams(percentages, offsets, codes):
    out = np.zeros((len(offsets) - 1, 400))
    for record in range(len(out)):
        for row in percentages[offsets[record] : offsets[record + 1]]:
            first, second = (0, 1) if row[0] >= row[1] else (1, 0)
            for column in range(2, 20):
                if row[column] > row[first]:
                    first, second = column, first
                elif row[column] > row[second]:
                    second = column
            out[record, 20 * codes[first] + codes[second]] += 1 / (
                offsets[record + 1] - offsets[record]
            )
    return out


def _near(radix, k):
    words = np.indices([radix] * k).reshape(k, -1).T
    return np.array([np.flatnonzero((words != word).sum(axis=1) <= 1) for word in words])


def _standardised(names):
    raw = raw_scales(names)
    return np.ascontiguousarray((raw.T - raw.mean(axis=1)) / raw.std(axis=1))


EIIP = np.array([0.126, 0.134, 0.0806, 0.1335])
# For the text of each descriptor, its loop and a function that gives the loop's other arguments
RIVALS = {
    "gaac": (kmer, lambda: (5, 1)),
    "gtpc": (kmer, lambda: (5, 3)),
    "cksaagp": (cksaap, lambda: (5, 6)),
    "cksnap": (cksaap, lambda: (4, 4)),
    "kmer:k=3,alphabet=dna,mismatches=1": (mismatch, lambda: (_near(4, 3), 4, 3)),
    "kmer:k=3,mismatches=1": (mismatch, lambda: (_near(20, 3), 20, 3)),
    "asdc": (asdc, lambda: (20,)),
    "asdc:alphabet=dna": (asdc, lambda: (4,)),
    "subsequence": (subsequence, lambda: (20, 0.5)),
    "subsequence:alphabet=dna": (subsequence, lambda: (4, 0.5)),
    "pseeiip": (pseeiip, lambda: ((EIIP[:, None, None] + EIIP[:, None] + EIIP).ravel(),)),
    "z-curve": (z_curve, tuple),
    "anf:length=500": (anf, tuple),
    "pdt": (pdt, lambda: (_standardised(protlag.PDT().properties), 3)),
    "top-n-gram": (
        top_2_grams,
        lambda: (np.array(list(map(PROTEIN.letters.index, PROFILE_COLUMNS))),),
    ),
}


def rival(spec, descriptor, batch):
    """A call that gives the descriptor's rows."""
    loop, arguments = RIVALS[spec][0], RIVALS[spec][1]()
    if descriptor.takes == "profiles":
        return lambda: loop(batch.percentages, batch.offsets, *arguments)
    coding = getattr(descriptor, "coding", None) or descriptor.symbols.coding()
    classes, width = np.frombuffer(coding.classes, np.uint8), descriptor.width
    return lambda: each_sequence(loop, batch.letters, batch.offsets, classes, width, arguments)
