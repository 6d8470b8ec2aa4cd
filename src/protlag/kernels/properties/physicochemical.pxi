# Mass, charge, pI and the like.

# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records,
#     SHORT, UNDEFINED
# Uses letters.pxi: known_part, letters_of, Letters
# Uses means.pxi: multiply_row

from libc.math cimport NAN, log2, log10
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

cdef enum:  # chemistry.Physchem
    LENGTH = 0
    MASS = 1
    CHARGE = 2
    PI = 3
    GRAVY = 4
    INSTABILITY = 6
    CHARGE_DENSITY = 13
    ENTROPY = 14
    EXTINCTION_CYSTINES = 16
    COLUMNS = 17

cdef enum:
    CYSTEINE = 1
    SIDES = 7
    IONS = 9  # the side chains, the N terminus and the C terminus
    HALVINGS = 6
    LOGS = 512

cdef double logs[LOGS]
logs[:] = [0] + [log2(count) for count in range(1, LOGS)]
cdef double halved_steps[HALVINGS][2]  # the factors of 8, 4, 2, ... units of pH, down and up
halved_steps[:] = [[10 ** (8 / 2**n), 10 ** (-8 / 2**n)] for n in map(float, range(HALVINGS))]

cdef struct ChemistryTask:
    Records records
    Letters letters
    Output out
    const double* weights
    double instability[21][32]
    double constants[3][20]
    int sides[SIDES]
    double acids[IONS]  # 1 for an acid, and 0 for a base
    double ends_mass, protons

cdef struct Ions:
    double amounts[IONS]
    double constants[IONS]
    const double* acids


cdef inline double sum_of_nine(const double* x) noexcept nogil:
    """In pairs, because each step of the search for the pI waits for this sum."""
    return ((x[0] + x[2]) + (x[4] + x[6])) + ((x[1] + x[3]) + (x[5] + x[7])) + x[8]


cdef inline double charge_of(const Ions* ions, double protons, double* slope) noexcept nogil:
    """The net charge, and how it grows with the concentration of protons."""
    cdef double charges[IONS]
    cdef double slopes[IONS]
    cdef double inverse
    cdef int i
    for i in range(IONS):
        inverse = 1 / (protons + ions.constants[i])
        charges[i] = (1 - ions.acids[i]) * protons - ions.acids[i] * ions.constants[i]
        charges[i] *= ions.amounts[i] * inverse
        slopes[i] = ions.amounts[i] * ions.constants[i] * inverse * inverse
    slope[0] = sum_of_nine(slopes)
    return sum_of_nine(charges)


cdef inline double isoelectric_point(const Ions* ions) noexcept nogil:
    cdef double slope, step, protons = 1e-7
    cdef int i
    for i in range(HALVINGS):
        protons *= halved_steps[i][charge_of(ions, protons, &slope) > 0]
    # The charge is concave in the concentration, so Newton's steps from below never overshoot.
    protons *= halved_steps[HALVINGS - 1][1]
    for i in range(50):
        step = -charge_of(ions, protons, &slope)
        step /= slope
        protons += step
        if step < 1e-8 * protons:  # and the next would be about its square
            break
    return -log10(protons)


cdef inline double log_of(Py_ssize_t count) noexcept nogil:
    return logs[count] if count < LOGS else log2(count)


cdef inline double count_residues(
    const ChemistryTask* task, const uint8_t* text, Py_ssize_t length, int32_t* counts
) noexcept nogil:
    """Count the 21 codes, and return the instability index."""
    cdef Py_ssize_t i, code, pairs = length - 1, earlier = 20
    cdef double total = 0
    memset(counts, 0, 21 * sizeof(int32_t))
    for i in range(length):
        code = task.letters.classes[text[i]]
        counts[code] += 1
        total += task.instability[earlier][code]
        earlier = code
    for i in range(length - 1 if counts[20] else 0):
        pairs -= max(task.letters.classes[text[i]], task.letters.classes[text[i + 1]]) == 20
    return 10 * total / (pairs + 1)


cdef void write_chemistry(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const ChemistryTask* task = <const ChemistryTask*>context
    cdef Py_ssize_t i, end, length
    cdef const uint8_t* text = known_part(&task.letters, &task.records, record, &length)
    cdef double* row = row_of(&task.out, record)
    if not length:
        task.records.flags[record] |= SHORT
        fill(row, COLUMNS, task.records.missing)
        return
    cdef int32_t counts[21]
    cdef double amounts[20]
    cdef double instability = count_residues(task, text, length, counts)
    cdef double slope, entropy = 0, acids = 0, bases = 0, whole = log_of(length - counts[20])
    for i in range(20):
        amounts[i] = counts[i]
        entropy += counts[i] * (whole - log_of(counts[i]))
    multiply_row(amounts, task.weights, 20, row, COLUMNS)
    for i in range(GRAVY, CHARGE_DENSITY):
        row[i] /= row[LENGTH]
    row[MASS] += task.ends_mass
    row[INSTABILITY], row[ENTROPY] = instability, entropy / row[LENGTH]
    row[EXTINCTION_CYSTINES] += 125 * (counts[CYSTEINE] // 2)

    cdef Ions ions
    ions.acids = &task.acids[0]
    for i in range(SIDES):
        ions.amounts[i] = amounts[task.sides[i]]
        ions.constants[i] = task.constants[0][task.sides[i]]
    for i in range(2):
        end = task.letters.classes[text[i * (length - 1)]]
        ions.constants[SIDES + i] = task.constants[1 + i][end]
        ions.amounts[SIDES + i] = ions.constants[SIDES + i] > 0
    for i in range(IONS):
        acids += ions.amounts[i] * task.acids[i]
        bases += ions.amounts[i] * (1 - task.acids[i])
    row[CHARGE] = charge_of(&ions, task.protons, &slope)
    row[CHARGE_DENSITY] = row[CHARGE] / row[MASS]
    if acids and bases:
        row[PI] = isoelectric_point(&ions)
    else:
        row[PI] = NAN
        task.records.flags[record] |= UNDEFINED


def physicochemical(job, const uint8_t[::1] letters, coding, chemistry, double[:, :] out):
    cdef ChemistryTask task
    cdef const double[:, ::1] weights = chemistry.weights, constants = chemistry.constants
    cdef const double[:, ::1] instability = chemistry.instability
    cdef const uint8_t[::1] is_acid = chemistry.is_acid
    cdef int a, b, sides = 0
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    shapes = [array.shape for array in chemistry if hasattr(array, "shape")]
    if task.letters.mask != 20 or shapes != [(COLUMNS, 20), (20, 20), (3, 20), (20,)]:
        raise ValueError("the constants must be those of 20 residues")
    memset(task.instability, 0, sizeof(task.instability))
    for a in range(20):
        for b in range(20):
            task.instability[a][b] = instability[a, b]
        for b in range(3):
            task.constants[b][a] = constants[b, a]
        if constants[0, a] > 0:
            task.sides[sides % SIDES], task.acids[sides % SIDES] = a, is_acid[a]
            sides += 1
    if sides != SIDES:
        raise ValueError("seven side chains need a constant")
    task.acids[SIDES], task.acids[SIDES + 1] = 0, 1
    task.out, task.weights = output_of(out, &task.records, COLUMNS), &weights[0, 0]
    task.ends_mass, task.protons = chemistry.ends_mass, chemistry.protons
    for_each_record(write_chemistry, &task, &task.records, 0)
