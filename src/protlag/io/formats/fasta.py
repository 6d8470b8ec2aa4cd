"""FASTA."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise

from ...batches import Facts, Sequences, Texts
from ...batches.cleaning import SAMPLE_RECORDS, TOO_LONG, Survey, clean, plain_kind, survey
from ...batches.lookalikes import STATES_BELOW, Fault, shorten
from ...errors import InputError
from ...kernels import Mark, Marks, _scan
from ...limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH
from ...report import Report
from .. import files
from ..files import BOM, Block, InputFile, Text, decode
from ..options import ReadOptions
from ..records import Item, Parser, split_at_errors
from .fasta_headers import LabelField, label_field, split_labels
from .fasta_layouts import STATES_ADVICE, blank_out_states, check_layout

MAX_RECORD_TEXT = 3 * MAX_RECORD_LENGTH  # leaves room for line ends, blanks and numbering
HEADER_TOO_LONG = f"the header is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
NO_HEADER = "no header line: a FASTA record starts with '>' and its name"
NO_STATES = "no line of states as long as the sequence is under it, as annotated FASTA has"

# The records, their marks, the scanner's table, and the number of lines
Scan = tuple[Sequences, Marks, Marks, int]


@dataclass(frozen=True)
class FastaLayout:
    """What the start of a file says about all of it."""

    path: str
    format: str | None  # if the user gave one
    survey: Survey
    label_field: LabelField | None
    head: bytes
    scan: Scan  # of the head, which is all of a small file


def parser(file: InputFile, options: ReadOptions) -> Parser:
    too_long = f"the record here is {TOO_LONG}, or {HEADER_TOO_LONG}"
    parse = partial(_parse_block, _find_layout(file, options))
    return Parser(parse, _last_header, MAX_RECORD_TEXT, too_long)


def is_one_record(file: InputFile) -> bool:
    """Whether this whole file of FASTA is a header and lines that `check_layout` takes."""
    text = file.head
    if text.rfind(b">") != 0 or len(text) >= min(files.HEAD_SIZE - len(BOM), MAX_HEADER_LENGTH):
        return False
    try:
        check_layout(text, file.name)
    except InputError:
        return False
    return True


def plain_records(texts: list[bytes], alphabet: str | None) -> Iterator[tuple[slice, Sequences]]:
    """Scan texts of one record as one. Gives each run that needs neither cleaning nor a warning."""
    batch, marks, _, _ = _scan_block(b"\n".join(text.removesuffix(b"\n") for text in texts), None)
    letters, start = batch.letters.tobytes(), 0
    spans = zip(marks["bits"].tolist(), pairwise(batch.offsets.tolist()), strict=True)
    kinds = (plain_kind(letters[a:b], bits, alphabet) for bits, (a, b) in spans)
    for kind, run in groupby(kinds):
        places = slice(start, start := start + len(list(run)))
        if kind:
            yield places, replace(batch[places], kind=kind)


def _parse_block(layout: FastaLayout, block: Block, report: Report) -> tuple[list[Item], int]:
    text = _without_bare_header(block.text) if block.is_last else block.text
    batch, faults, lines = _parse(text, layout, report)
    errors = {
        index: InputError(
            cause, block.path, 1 + line, str(batch.names[index])[:100] if index >= 0 else None
        )
        for index, (cause, line) in faults.items()
    }
    return list(split_at_errors(batch, errors)), lines


def _find_layout(file: InputFile, options: ReadOptions) -> FastaLayout:
    if options.keep:
        raise InputError(f"FASTA has no column {options.keep[0]!r} to keep", file.name)
    head, format_name = file.head[: files.HEAD_SIZE], options.format
    if len(head) > files.HEAD_SIZE - len(BOM) - 1 and (end := _last_header(head)):
        head = head[:end]
    if format_name == "annotated-fasta":
        head, _ = blank_out_states(head)
    elif format_name is None:
        check_layout(head, file.name)
    batch, marks, records, _ = scan = _scan_block(head, file.name)
    try:
        found = survey(batch, marks, options.alphabet)
    except InputError as error:
        line = int(records["line"][1]) + 2
        raise InputError(error.cause, file.name, line, error.record) from None
    headers = _headers(head, records[1:SAMPLE_RECORDS]) if options.label else []
    field = label_field(options.label, headers, file.name)
    return FastaLayout(file.name, format_name, found, field, head, scan)


def _headers(text: Text, records: Marks) -> list[str]:
    return list(Texts.gather(text, records["id_start"], records["body_start"]))


def _scan_block(text: Text, path: str | None) -> Scan:
    letters, records, lines = _scan.scan_fasta(text)
    ids = Texts.gather(text, records["id_start"][1:], records["id_end"][1:])
    ends = records["letters_end"]
    batch = Sequences(letters[ends[0] :], ends - ends[0], ids, path=path)
    return batch, records["marks"][1:], records, lines


def _parse(
    text: Text, layout: FastaLayout, report: Report
) -> tuple[Sequences, dict[int, Fault], int]:
    """The records, their faults, and the number of lines. Index -1 is the text before them."""
    lacking_states: list[int] = []
    if layout.format == "annotated-fasta":
        text, lacking_states = blank_out_states(bytes(text))
    is_scanned = text is layout.head
    batch, marks, table, lines = layout.scan if is_scanned else _scan_block(text, layout.path)
    preamble, records = table[0], table[1:]

    def body_of(index: int) -> bytes:
        end = records["start"][index + 1] if index + 1 < len(records) else len(text)
        return bytes(text[records["body_start"][index] : end])

    causes: dict[int, str] = {}
    if layout.label_field:
        names, labels, causes = split_labels(
            _headers(text, records), layout.label_field, layout.path
        )
        batch = replace(batch, names=names, facts=Facts(label=labels))
    batch, faults = clean(batch, marks, layout.survey, body_of, report)
    for index in [index for index, fault in faults.items() if fault.cause == STATES_BELOW]:
        faults[index] = faults[index]._replace(cause=f"{STATES_BELOW}. {STATES_ADVICE}")
        if layout.format:
            del faults[index]
    faults |= dict.fromkeys(lacking_states, Fault(NO_STATES))
    faults |= {index: Fault(cause) for index, cause in causes.items()}
    too_long = records["body_start"] - records["start"] > MAX_HEADER_LENGTH
    faults |= dict.fromkeys(too_long.nonzero()[0].tolist(), Fault(HEADER_TOO_LONG))
    faults = {
        i: Fault(cause, int(records["line"][i]) + line) for i, (cause, line) in faults.items()
    }
    if preamble["letters_end"] or preamble["marks"]["bits"] & ~Mark.DOUBTFUL:
        faults[-1] = _no_header(bytes(text[: files.HEAD_SIZE]), has_records=len(batch) > 0)
    return batch, faults, lines


def _no_header(text: bytes, has_records: bool) -> Fault:
    lines = enumerate(text.splitlines())
    line, found = next(((n, line) for n, line in lines if line.strip()[:1] not in b";#"), (0, b""))
    if has_records:
        shown = shorten(decode(found.strip()))
        return Fault(f"{NO_HEADER}, not {shown!r}. If that is a title, put # before it", line)
    advice = "If each line is one sequence, pass format='table' (--format table)"
    return Fault(f"{NO_HEADER}. {advice}", line)


def _without_bare_header(text: Text) -> Text:
    """Scripts that write '>' after each record leave one at the end of the file."""
    is_bare = text[-1000:].rstrip()[-2:] in (b">", b"\n>", b"\r>")
    return text[: text.rindex(b">")] if is_bare else text


def _last_header(text: Text) -> int:
    place = text.rfind(b"\n>")
    return max(place, text.rfind(b"\r>", max(place, 0))) + 1
