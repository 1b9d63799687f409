"""Rows that a Python caller gives as mappings."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from qspec.diagnostics import SpecError
from qspec.tables.cells import as_text
from qspec.tables.table import ROWS_AT_ONCE, Block, Row, RowTest, Table


class MappingTable(Table):
    """The first row's keys are the header, so the rows count from 1."""

    unit = "row"

    def __init__(self, name: str, rows: Iterable[Mapping[str, object]]) -> None:
        remaining = iter(rows)
        first = list(islice(remaining, 1))
        self._rows = chain(first, remaining)
        self._keys = [key for row in first for key in _as_mapping(row)]
        super().__init__(name, [Row(0, list(map(str, self._keys)))] if first else [])

    def place(self, line: int) -> str:
        return super().place(max(1, line))

    def blocks(self, after: int, width: int, is_row: RowTest) -> Iterator[Block]:
        while rows := list(map(_as_mapping, islice(self._rows, ROWS_AT_ONCE))):
            cells = [[as_text(row.get(key)) for key in self._keys] for row in rows]
            yield Block(range(after + 1, (after := after + len(rows)) + 1), cells)


def _as_mapping(row: object) -> Mapping[str, object]:
    if not isinstance(row, Mapping):
        raise SpecError(
            f"a row is a mapping from columns to values, not a {type(row).__name__}",
            help='for a pandas table, pass `table.to_dict("records")`',
        )
    return row
