"""Reads a file of inputs: one to a line, or one column of a table."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO, NamedTuple

from qspec.diagnostics import LimitError, SpecError, listing, plural, suggest
from qspec.validation.entries import SPREADSHEET_NUMBER, Entry, tidy

MOST_BYTES = 100_000_000
MOST_LINES = 1_000_000
_LINES_SAMPLED = 100
_DELIMITERS = ",;\t|"
_SIGNATURES = {b"PK\x03\x04": "a workbook or an archive", b"\xd0\xcf\x11\xe0": "a workbook"}


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def places_of(self, header: str) -> list[int]:
        wanted = tidy(header).casefold()
        return [k for k, cell in enumerate(self.cells) if cell and tidy(cell).casefold() == wanted]


def read_text(file: BinaryIO, name: str) -> str:
    """Bytes that are not Unicode become U+FFFD, which harms only an input that holds one."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise LimitError(f"`{name}` is over the limit of {MOST_BYTES:,} bytes", help="split it")
    if kind := _SIGNATURES.get(data[:4]):
        raise SpecError(f"`{name}` is {kind}, not text", help="save the sheet as CSV")
    return data.decode(json.detect_encoding(data), errors="replace")


def read_entries(text: str, *, name: str = "the text", column: str | None = None) -> list[Entry]:
    """The inputs in order. `column` is a header, or else a number that counts from 1."""
    lines = list(islice(io.StringIO(text, newline=None), MOST_LINES + 1))
    if len(lines) > MOST_LINES:
        raise LimitError(f"`{name}` is over the limit of {MOST_LINES:,} lines", help="split it")
    sample = {mark: list(islice(_rows(lines, mark), _LINES_SAMPLED)) for mark in _DELIMITERS}
    delimiter = max(sample, key=lambda mark: _fitness(sample[mark], column))
    if not sample[delimiter]:
        return []
    if column is None:
        return _doubting_a_header(list(_listed(lines, delimiter, sample[delimiter], name)))
    header, place = _find_column(sample[delimiter], column, name)
    width = len(header.cells) if header else _usual_width(sample[delimiter])
    rows = _rows(lines, delimiter, start=header.line if header else 0, width=width)
    entries = [
        _cell(row, place, width)
        for row in rows
        if not header or row.cells != header.cells  # joined exports repeat their header
    ]
    return entries if header else _doubting_a_header(entries)


def _rows(
    lines: Sequence[str], delimiter: str, *, start: int = 0, width: int | None = None
) -> Iterator[_Row]:
    """The rows that are not blank. A stray quote spoils no line but its own."""
    while start < len(lines):
        line, used = lines[start], 1
        is_one_number = delimiter == "," and SPREADSHEET_NUMBER.fullmatch(line.strip())
        cells = [line] if is_one_number else line.split(delimiter)
        if '"' in line:
            following = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                quoted = next(reader)
                if reader.line_num == 1 or width in (None, len(quoted)):
                    cells, used = quoted, reader.line_num
            except csv.Error:
                cells = [cell.strip().strip('"') for cell in cells]
        cells = list(map(str.strip, cells))
        if any(map(tidy, cells)):
            yield _Row(start + 1, cells)
        start += used


def _usual_width(rows: Sequence[_Row]) -> int:
    widths = [len(row.cells) for row in reversed(rows)]
    return max(widths, key=widths.count, default=0)


def _fitness(rows: Sequence[_Row], column: str | None) -> tuple[bool, int, int]:
    """A delimiter should set the header apart, and split rows into equally many cells."""
    width = _usual_width(rows)
    has_header = column is not None and any(row.places_of(column) for row in rows)
    return has_header, sum(len(row.cells) == width > 1 for row in rows), width


def _listed(
    lines: Sequence[str], delimiter: str, sample: Sequence[_Row], name: str
) -> Iterator[Entry]:
    tabular = [row for row in sample if len(row.filled) > 1]
    if 2 * len(tabular) > len(sample):
        raise SpecError(
            f"`{name}` has several cells to a line, such as {listing(tabular[0].filled, 8)} "
            f"on line {tabular[0].line}",
            help="choose one with `--column NAME` or `--column NUMBER`, or put one code on a line",
        )
    for number, line in enumerate(lines, start=1):
        text = line.strip()
        if text.isalnum():
            yield Entry(text, number)
            continue
        for row in _rows([text.strip(_DELIMITERS)], delimiter):
            if len(row.filled) == 1:
                yield Entry(row.filled[0], number)
            else:
                yield Entry(text, number, "there are several cells on this line")


def _find_column(sample: Sequence[_Row], column: str, name: str) -> tuple[_Row | None, int]:
    """The header's row, if the column has one, and the column's place."""
    width = _usual_width(sample)
    if column.isdecimal() and len(column) < 4:
        if not 1 <= int(column) <= width:
            remedy = f"it has {plural(width, 'column')}, counted from 1"
            raise SpecError(f"`{name}` has no column {column}", help=remedy)
        return None, int(column) - 1
    # A title above the header may hold the same word, but fills fewer cells.
    headers = (row for row in sample if row.places_of(column))
    header = max(headers, key=lambda row: len(row.filled), default=None)
    if header is None:
        likely = max(sample[:10], key=lambda row: len(row.filled))
        raise SpecError(f"`{name}` has no column `{column}`", help=suggest(column, likely.filled))
    places = header.places_of(column)
    if len(places) > 1:
        numbers = " or ".join(f"`--column {place + 1}`" for place in places)
        raise SpecError(
            f"line {header.line} of `{name}` has several columns called `{column}`",
            help=f"choose one with {numbers}",
        )
    return header, places[0]


def _cell(row: _Row, place: int, width: int) -> Entry:
    text = row.cells[place] if place < len(row.cells) else ""
    if place >= len(row.cells) or ((place or width == 1) and any(row.cells[width:])):
        problem = f"this row has {plural(len(row.cells), 'cell')}, where others have {width}"
        return Entry(text, row.line, problem)
    return Entry(text, row.line)


def _doubting_a_header(entries: list[Entry]) -> list[Entry]:
    """A first line of words above lines of numbers is neither dropped nor called invalid."""
    sample = entries[:_LINES_SAMPLED]
    numbered = [any(map(str.isdigit, entry.text)) for entry in sample]
    if len(sample) > 1 and not numbered[0] and sum(numbered) >= 0.9 * (len(sample) - 1):
        entries[0] = entries[0]._replace(
            problem="this looks like a header; name it with `--column`"
        )
    return entries
