# Mass, charge, pI and the like.

# Uses sums/records.pxi: output_of, records_of, Output, Records, UNDEFINED
# Uses counts/lanes.pxi: if_positive, lane_total, quotient, repeat, Lanes
# Uses letters.pxi: known_part, letters_of, Letters
# Uses groups.pxi: for_each_group, mark_short, start_group, weigh_counts, widen_counts, write_lanes,
#     Group, GROUP, GROUP_VECTORS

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

# Of a vector of records
cdef struct Ions:
    Lanes amounts[IONS]
    Lanes constants[IONS]

# A net charge is top / bottom, and grows with the concentration of protons by slope / bottom^2.
cdef struct Charge:
    Lanes top, bottom, slope


cdef inline Charge charge_of(const Ions* ions, const double* acids, Lanes protons) noexcept nogil:
    """Over a common denominator, which spares a division for each ion."""
    cdef Charge net = Charge(repeat(0), repeat(1), repeat(0))
    cdef Lanes bottom, top
    cdef int i
    for i in range(IONS):
        bottom, top = protons + ions.constants[i], ions.amounts[i] * ions.constants[i]
        net.slope = net.slope * (bottom * bottom) + top * (net.bottom * net.bottom)
        top = -top if acids[i] else ions.amounts[i] * protons
        net.top, net.bottom = net.top * bottom + top * net.bottom, net.bottom * bottom
    return net


cdef inline void neutral_protons(
    const Ions* ions, const double* acids, Lanes* moving, Lanes* protons
) noexcept nogil:
    """Where the charge is zero, in the lanes that are `moving`. No lane affects another."""
    cdef Charge net
    cdef Lanes step, any_moving
    cdef int i, v
    for v in range(GROUP_VECTORS):
        protons[v] = repeat(1e-7)
    for i in range(HALVINGS):
        for v in range(GROUP_VECTORS):
            step = charge_of(ions + v, acids, protons[v]).top
            protons[v] *= if_positive(step, repeat(halved_steps[i][1]), repeat(halved_steps[i][0]))
    # The charge is concave in the concentration, so Newton's steps from below never overshoot.
    for v in range(GROUP_VECTORS):
        protons[v] *= repeat(halved_steps[HALVINGS - 1][1])
    for i in range(50):
        any_moving = repeat(0)
        for v in range(GROUP_VECTORS):
            net = charge_of(ions + v, acids, protons[v])
            step = if_positive(moving[v], -net.top * net.bottom / net.slope, repeat(0))
            protons[v] += step
            # The step after a small one would be about its square.
            moving[v] = if_positive(step - repeat(1e-8) * protons[v], repeat(1), repeat(0))
            any_moving += moving[v]
        if lane_total(any_moving) == 0:
            break


cdef inline double log_of(Py_ssize_t count) noexcept nogil:
    return logs[count] if count < LOGS else log2(count)


cdef inline double count_residues(
    const ChemistryTask* task, const uint8_t* text, Py_ssize_t length, Group* group, Py_ssize_t lane
) noexcept nogil:
    """Count the 21 codes, and return the instability index."""
    cdef Py_ssize_t i, code, pairs = length - 1, earlier = 20
    cdef double total = 0
    for i in range(length):
        code = task.letters.classes[text[i]]
        group.counts[code][lane] += 1
        total += task.instability[earlier][code]
        earlier = code
    for i in range(length - 1 if group.counts[20][lane] else 0):
        pairs -= max(task.letters.classes[text[i]], task.letters.classes[text[i + 1]]) == 20
    group.totals[lane] = length - group.counts[20][lane]
    return 10 * total / (pairs + 1)


cdef inline double entropy_sum(const Group* group, Py_ssize_t lane) noexcept nogil:
    """The entropy times the length."""
    cdef double total = 0, whole = log_of(group.totals[lane])
    cdef int32_t count
    cdef int i
    for i in range(20):
        count = group.counts[i][lane]
        total += count * (whole - log_of(count))
    return total


cdef inline double* lanes_of(Lanes* vectors) noexcept nogil:
    return <double*>vectors


cdef void write_chemistry(const void* context, Py_ssize_t index, char* _scratch) noexcept nogil:
    """Each record is counted alone. All the rest is done with a lane for each."""
    cdef const ChemistryTask* task = <const ChemistryTask*>context
    cdef Group group
    cdef Lanes values[COLUMNS][GROUP_VECTORS]
    cdef Lanes ends[2][GROUP_VECTORS]
    cdef Lanes has_both[GROUP_VECTORS]
    cdef Lanes protons[GROUP_VECTORS]
    cdef Ions ions[GROUP_VECTORS]
    cdef Lanes acids, bases, inverse
    cdef Charge net
    cdef Py_ssize_t i, v, lane, length
    cdef const uint8_t* text
    start_group(&group, &task.records, index, 20)
    memset(ends, 0, sizeof(ends))
    for v in range(GROUP_VECTORS):
        values[INSTABILITY][v] = values[ENTROPY][v] = values[CHARGE_DENSITY][v] = repeat(0)
    for lane in range(group.size):
        text = known_part(&task.letters, &task.records, group.first + lane, &length)
        lanes_of(values[INSTABILITY])[lane] = count_residues(task, text, length, &group, lane)
        for i in range(2 if length else 0):
            lanes_of(ends[i])[lane] = (
                task.constants[1 + i][task.letters.classes[text[i * (length - 1)]]]
            )
    for lane in range(group.size):
        lanes_of(values[ENTROPY])[lane] = entropy_sum(&group, lane)
    widen_counts(&group, 20)
    for i in range(COLUMNS):
        if i not in (CHARGE, PI, INSTABILITY, CHARGE_DENSITY, ENTROPY):
            weigh_counts(&group, task.weights + 20 * i, 20, values[i])
    for lane in range(group.size):
        lanes_of(values[EXTINCTION_CYSTINES])[lane] += 125 * (group.counts[CYSTEINE][lane] // 2)
    for v in range(GROUP_VECTORS):
        inverse = 1 / values[LENGTH][v]
        for i in range(GRAVY, ENTROPY + 1):
            if i != INSTABILITY:
                values[i][v] = quotient(values[i][v], values[LENGTH][v], inverse)
        values[MASS][v] += repeat(task.ends_mass)
        for i in range(SIDES):
            ions[v].amounts[i] = group.amounts[task.sides[i]][v]
            ions[v].constants[i] = repeat(task.constants[0][task.sides[i]])
        for i in range(2):
            ions[v].amounts[SIDES + i] = if_positive(ends[i][v], repeat(1), repeat(0))
            ions[v].constants[SIDES + i] = ends[i][v]
        acids = bases = repeat(0)
        for i in range(IONS):
            acids += ions[v].amounts[i] * repeat(task.acids[i])
            bases += ions[v].amounts[i] * repeat(1 - task.acids[i])
        net = charge_of(ions + v, task.acids, repeat(task.protons))
        values[CHARGE][v] = net.top / net.bottom
        values[CHARGE_DENSITY][v] = values[CHARGE][v] / values[MASS][v]
        values[PI][v] = has_both[v] = acids * bases
    neutral_protons(ions, task.acids, has_both, protons)
    for lane in range(group.size):
        if lanes_of(values[PI])[lane]:
            lanes_of(values[PI])[lane] = -log10(lanes_of(protons)[lane])
        elif group.totals[lane]:
            lanes_of(values[PI])[lane] = NAN
            task.records.flags[group.first + lane] |= UNDEFINED
    write_lanes(&group, values[0], 0, COLUMNS, &task.out)
    mark_short(&group, &task.records, &task.out)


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
    for_each_group(write_chemistry, &task, &task.records, GROUP, 0)
