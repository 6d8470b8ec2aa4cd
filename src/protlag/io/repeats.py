"""Find ids that occur more than once."""

import numpy as np

from ..batches import Names, Texts
from ..kernels import _texts
from ..report import Report, WarningKind

MAX_REMEMBERED_IDS = 1 << 22
DUPLICATE = WarningKind("duplicate", "with a duplicate id, kept under that id")
UNCHECKED = WarningKind(
    "unchecked ids", "at which the check for duplicate ids stopped, after four million"
)


class SeenIds:
    """Hashes of the first few million ids, so that memory has a bound."""

    def __init__(self) -> None:
        self.slots, self.count = np.zeros(1 << 11, np.int64), 0
        self.has_stopped = False  # later ids are then compared only with those before

    def add(self, names: Names, report: Report) -> None:
        if isinstance(names, range):
            return
        if has_room := not self.has_stopped and self.count + len(names) <= MAX_REMEMBERED_IDS:
            self.count += len(names)
            while 2 * self.count > len(self.slots):
                full, self.slots = self.slots, np.zeros(4 * len(self.slots), np.int64)
                _texts.find_repeats(full, self.slots, True)
        elif not self.has_stopped:
            self.has_stopped = True
            report.add(UNCHECKED, names[:1])
        ids = Texts.of(names)
        hashes = _texts.hash_each(ids.data, ids.offsets)
        found = _texts.find_repeats(hashes, self.slots, has_room).nonzero()[0]
        report.add(DUPLICATE, (ids[index] for index in found), len(found))
