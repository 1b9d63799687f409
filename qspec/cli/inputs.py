"""The options of the commands that read tables."""

from typing import Annotated

from typer import Option

Sheet = Annotated[
    str | None, Option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number.")
]
