"""What every table offers: a sample in which to find the header, and then its rows in blocks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from qspec.diagnostics import SpecError, suggest
from qspec.tables.cells import tidy_cell

ROWS_SAMPLED = 100
ROWS_AT_ONCE = 2_048

RowTest = Callable[[Sequence[str]], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def places_of(self, header: str) -> list[int]:
        wanted = tidy_cell(header).casefold()
        return [
            k for k, cell in enumerate(self.cells) if cell and tidy_cell(cell).casefold() == wanted
        ]


class Block(NamedTuple):
    """Some rows as they were read, blank ones too. Millions are too many to tidy one by one."""

    lines: Sequence[int]
    rows: Sequence[list[str]]

    def tidied(self) -> Iterator[Row]:
        """The rows that are not blank, with their cells stripped."""
        for line, cells in zip(self.lines, self.rows, strict=True):
            if any(map(tidy_cell, cells)):
                yield Row(line, list(map(str.strip, cells)))


class Table(ABC):
    unit = "line"  # what its rows' numbers are called

    def __init__(self, name: str, sample: Sequence[Row]) -> None:
        self.name = name
        self.sample = sample

    @abstractmethod
    def blocks(self, after: int, width: int, is_row: RowTest) -> Iterator[Block]:
        """The rows below a line. They can be read only once.

        Quotes may join lines into one row of that width, unless several of them are rows already.
        """

    def place(self, line: int) -> str:
        return f"{self.unit} {line} of `{self.name}`"

    def header(self, names: Collection[str]) -> Row:
        """The row that has these columns, each once."""

        def fit(row: Row) -> tuple[int, int]:
            """A title above the header may hold the same word, but fills fewer cells."""
            return sum(bool(row.places_of(name)) for name in names), len(row.filled)

        if not self.sample:
            raise SpecError(f"`{self.name}` is empty", help="give it a header, and rows below that")
        header = max(self.sample, key=fit)
        header = header if fit(header)[0] else max(self.sample[:10], key=fit)
        for name in names:
            self.place_in(header, name)
        return header

    def place_in(self, header: Row, name: str) -> int:
        """Letter case matters only to tell a single letter from its capital, as in `a` and `A`."""
        places = header.places_of(name)
        if not places:
            message = f"{self.place(header.line)} has no column `{name}`"
            raise SpecError(message, help=suggest(name, header.filled))
        if len(name) == 1 and header.cells.count(name) == 1:
            return header.cells.index(name)
        if places[1:]:
            numbers = " and ".join(str(place + 1) for place in places)
            raise SpecError(
                f"{self.place(header.line)} has several columns called `{name}`",
                help=f"keep that name for only one of columns {numbers}",
            )
        return places[0]

    def note_on_titles(self, header: Row) -> list[str]:
        """That the rows above the header, if there are any, were not read."""
        if not (above := [row.line for row in self.sample if row.line < header.line]):
            return []
        span = f"s {above[0]} to {above[-1]}" if above[1:] else f" {above[0]}"
        return [f"Skipped, as a title above the header: {self.unit}{span}."]


def usual_width(rows: Sequence[Row]) -> int:
    widths = [len(row.cells) for row in reversed(rows)]
    return max(widths, key=widths.count, default=0)


def sample_of(blocks: Iterable[Block]) -> list[Row]:
    return list(islice((row for block in blocks for row in block.tidied()), ROWS_SAMPLED))
