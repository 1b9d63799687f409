"""Counts the rows of a table, in time that is linear in them and memory that is not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from qspec.diagnostics import LimitError, SpecError, listing, plural, suggest
from qspec.observed.cells import MOST_ROUNDS, in_column, read_count
from qspec.observed.columns import Columns
from qspec.tables.cells import tidy_cell
from qspec.tables.table import Block, Row, Table

COUNT = "count"
MOST_GROUPS = 1_000
_ROWS_REMEMBERED = 1 << 16

Tallies = defaultdict[int, Counter[str]]  # rounds by trial and outcome


class Rounds(NamedTuple):
    groups: Mapping[str, Tallies]  # with nothing to group by, one whose name is empty
    notes: Sequence[str]


def headers_of(columns: Columns, renamed: Mapping[str, str]) -> dict[str, str]:
    """The table's header for each name that it must have."""
    for name in renamed.keys() - {*columns.names, COUNT}:
        raise SpecError(
            f"the spec has no `{name}` to read from a column",
            help=suggest(name, [*columns.names, COUNT]) + "; write `--column NAME=HEADER`",
        )
    return {name: name for name in columns.names} | dict(renamed)


def count_rounds(
    table: Table, columns: Columns, headers: Mapping[str, str], by: str | None
) -> Rounds:
    try:
        header = table.header([*headers.values(), *filter(None, [by])])
    except SpecError as error:
        (fault,) = error.diagnostics
        remedy = f"{fault.help} (`--column NAME=HEADER` reads a name from another column)"
        raise SpecError(fault.message, help=remedy) from None
    reader = _Reader(table, columns, header, headers, by)
    for block in table.blocks(header.line, len(header.cells), reader.is_row):
        reader.add(block)
        if len(reader.groups) > MOST_GROUPS:
            raise LimitError(
                f"`{by}` has more than the limit of {MOST_GROUPS:,} values in `{table.name}`",
                help="group by a column with fewer",
            )
    total = sum(tallies.total() for group in reader.groups.values() for tallies in group.values())
    if not 0 < total < MOST_ROUNDS:
        amount = f"over {MOST_ROUNDS:,}" if total else "no"
        raise SpecError(f"`{table.name}` has {amount} rounds", help="give a row for each round")
    return Rounds(reader.groups, [*table.note_on_titles(header), *reader.notes])


class _Reader:
    def __init__(
        self,
        table: Table,
        columns: Columns,
        header: Row,
        headers: Mapping[str, str],
        by: str | None,
    ) -> None:
        self.groups: defaultdict[str, Tallies] = defaultdict(lambda: defaultdict(Counter))
        self._table, self._columns, self._header, self._by = table, columns, header, by
        wanted = [*(headers[name] for name in columns.names), *filter(None, [by])]
        # A spec may have a name `count` of its own. A row is then one round.
        counted = headers.get(COUNT, COUNT) if COUNT not in columns.names else None
        self._has_counts = bool(counted and header.places_of(counted))
        wanted += [counted] if counted and self._has_counts else []
        places = [table.place_in(header, name) for name in wanted]
        self._pick = itemgetter(*places, places[0])  # one more, so that it always gives a tuple
        self._needed = max(places) + 1
        self._meaning = lru_cache(_ROWS_REMEMBERED)(self._read)
        unread = [cell for k, cell in enumerate(header.cells) if cell and k not in places]
        self.notes = [f"Columns that were not read: {listing(unread)}."] if unread else []
        if not self._has_counts and unread:
            self.notes[0] += " Each row is one round; `--column count=HEADER` says otherwise."

    def is_row(self, cells: Sequence[str]) -> bool:
        return len(cells) == len(self._header.cells)

    def add(self, block: Block) -> None:
        """Alike rows are read once. Only a block with something odd in it is read row by row."""
        if set(map(len, block.rows)) == {len(self._header.cells)}:
            with suppress(SpecError):
                alike = Counter(map(self._pick, block.rows))
                self._tally([(*self._parsed(cells), times) for cells, times in alike.items()])
                return
        for row in block.tidied():
            try:
                self._add_row(row)
            except SpecError as error:
                raise error.prefixed(f"{self._table.place(row.line)}: ") from None

    def _add_row(self, row: Row) -> None:
        width = len(self._header.cells)
        if row.cells == self._header.cells:  # joined exports repeat their header
            return
        if len(row.cells) < self._needed or any(row.cells[width:]):
            raise SpecError(
                f"this row has {plural(len(row.cells), 'cell')}, where the header has {width}",
                help="put a cell that holds a separator in quotes, and remove any other text",
            )
        self._tally([(*self._parsed(self._pick(row.cells)), 1)])

    def _parsed(self, cells: tuple[str, ...]) -> tuple[tuple[str, int, str], int]:
        if not self._has_counts:
            return self._meaning(cells[:-1]), 1
        return self._meaning(cells[:-2]), in_column(COUNT, _count, cells[-2])

    def _read(self, cells: tuple[str, ...]) -> tuple[str, int, str]:
        """The group, the trial and the outcome."""
        group = tidy_cell(cells[-1]) if self._by else ""
        if self._by and not group:
            raise SpecError(f"`{self._by}` is empty", help="give every row its group")
        return group, *self._columns.read(dict(zip(self._columns.names, cells, strict=False)))

    def _tally(self, rows: Sequence[tuple[tuple[str, int, str], int, int]]) -> None:
        for (group, trial, outcome), count, times in rows:
            self.groups[group][trial][outcome] += count * times


_count = lru_cache(_ROWS_REMEMBERED)(read_count)
