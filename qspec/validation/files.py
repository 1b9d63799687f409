"""Reads a file of inputs: one to a line, or one column of a table."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from qspec.diagnostics import LimitError, SpecError, listing, plural
from qspec.tables.cells import tidy_cell
from qspec.tables.opening import open_table
from qspec.tables.table import ROWS_SAMPLED, Row, Table, usual_width
from qspec.tables.text import DELIMITERS
from qspec.validation.entries import CROWDED, SPREADSHEET_NUMBER, Entry

MOST_BYTES = 100_000_000
MOST_LINES = 1_000_000
_CODE_LIKE = re.compile(r"(\d[- .]?){5}")


def read_entries(
    path: Path, column: str | None = None, sheet: str | None = None
) -> tuple[list[Entry], list[str]]:
    """The inputs in order, and notes. `column` is a header, or else a number that counts from 1."""
    headers = [column] if column and not (column.isdecimal() and len(column) < 4) else []
    with open_table(
        path, headers, sheet=sheet, most_bytes=MOST_BYTES, one_cell=SPREADSHEET_NUMBER
    ) as table:
        if not table.sample:
            return [], []
        if column is None:
            return _doubting_a_header(_listed(table)), []
        if not headers:
            return _doubting_a_header(_numbered(table, int(column))), []
        header = table.header(headers)
        place, width = table.place_in(header, column), len(header.cells)
        # Joined exports repeat their header.
        rows = (row for row in _rows(table, header.line, width) if row.cells != header.cells)
        return [_cell(row, place, width) for row in rows], table.note_on_titles(header)


def _rows(table: Table, after: int, width: int) -> Iterator[Row]:
    def is_row(cells: Sequence[str]) -> bool:
        """The lines of a quoted description have commas too, but seldom a code between them."""
        return (
            len(cells) >= width and any(map(_CODE_LIKE.match, map(tidy_cell, cells)))
        ) or width == 1

    for block in table.blocks(after, width, is_row):
        if block.lines[-1] > MOST_LINES:
            raise LimitError(
                f"`{table.name}` is over the limit of {MOST_LINES:,} lines", help="split it"
            )
        yield from block.tidied()


def _listed(table: Table) -> list[Entry]:
    tabular = [row for row in table.sample if len(row.filled) > 1]
    if 2 * len(tabular) > len(table.sample):
        raise SpecError(
            f"`{table.name}` has several cells to a {table.unit}, such as "
            f"{listing(tabular[0].filled, 8)} on {table.unit} {tabular[0].line}",
            help="choose one with `--column NAME` or `--column NUMBER`, or put one code on a line",
        )
    return [
        Entry(", ".join(filled), row.line, CROWDED)
        if len(filled := row.filled) > 1
        else Entry(filled[0].strip(DELIMITERS), row.line)
        for row in _rows(table, 0, 1)
    ]


def _numbered(table: Table, column: int) -> list[Entry]:
    width = usual_width(table.sample)
    if not 1 <= column <= width:
        remedy = f"it has {plural(width, 'column')}, counted from 1"
        raise SpecError(f"`{table.name}` has no column {column}", help=remedy)
    return [_cell(row, column - 1, width) for row in _rows(table, 0, width)]


def _cell(row: Row, place: int, width: int) -> Entry:
    text = row.cells[place] if place < len(row.cells) else ""
    # A row may lack its last cells, or have empty ones to spare, and still have its code in place.
    is_shifted = (place or width == 1) and any(row.cells[width:])
    is_one_code = _CODE_LIKE.search(text) and set(text).isdisjoint(DELIMITERS)
    if len(row.cells) != width and (is_shifted or not is_one_code):
        problem = f"this row has {plural(len(row.cells), 'cell')}, where others have {width}"
        return Entry(text, row.line, problem)
    return Entry(text, row.line)


def _doubting_a_header(entries: list[Entry]) -> list[Entry]:
    """A first line of words above lines of numbers is neither dropped nor called invalid."""
    sample = entries[:ROWS_SAMPLED]
    numbered = [any(map(str.isdigit, entry.text)) for entry in sample]
    if len(sample) > 1 and not numbered[0] and sum(numbered) >= 0.9 * (len(sample) - 1):
        entries[0] = entries[0]._replace(
            problem="this looks like a header; name it with `--column`"
        )
    return entries
