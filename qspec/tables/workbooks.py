"""One sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from qspec.diagnostics import SpecError, listing, suggest
from qspec.tables.cells import as_text
from qspec.tables.table import ROWS_AT_ONCE, Block, RowTest, Table, sample_of


class SheetTable(Table):
    """`wanted` is a sheet's name, or its number from 1. It is needed if several have cells."""

    unit = "row"

    def __init__(self, name: str, file: BinaryIO, wanted: str | None) -> None:
        try:
            self._rows = _sheet(CalamineWorkbook.from_filelike(file), name, wanted).to_python(
                skip_empty_area=False
            )
        except CalamineError as error:
            raise SpecError(
                f"`{name}` is an archive or a workbook that cannot be read: {error}",
                help="save the sheet as .xlsx or CSV, with no password",
            ) from None
        super().__init__(name, sample_of(self._blocks(0)))

    def blocks(self, after: int, width: int, is_row: RowTest) -> Iterator[Block]:
        return self._blocks(after)

    def _blocks(self, after: int) -> Iterator[Block]:
        for start in range(after, len(self._rows), ROWS_AT_ONCE):
            rows = [list(map(as_text, row)) for row in self._rows[start : start + ROWS_AT_ONCE]]
            yield Block(range(start + 1, start + 1 + len(rows)), rows)


def _sheet(workbook: CalamineWorkbook, name: str, wanted: str | None) -> CalamineSheet:
    names = workbook.sheet_names
    if wanted is None:
        filled = [sheet for sheet in map(workbook.get_sheet_by_name, names) if sheet.height]
        if filled[1:]:
            raise SpecError(
                f"`{name}` has several sheets: {listing(sheet.name for sheet in filled)}",
                help="choose one with `--sheet NAME`",
            )
        return filled[0] if filled else workbook.get_sheet_by_index(0)
    by_number = {str(number): sheet for number, sheet in enumerate(names, start=1)}
    found = (by_number | {sheet.casefold(): sheet for sheet in names}).get(wanted.casefold())
    if found is None:
        raise SpecError(f"`{name}` has no sheet `{wanted}`", help=suggest(wanted, names))
    return workbook.get_sheet_by_name(found)
