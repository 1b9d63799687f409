"""Codes and files as people really have them."""

import io

import pytest

import qspec
from qspec.api import validate
from qspec.validation import tables
from qspec.validation.tables import read_entries, read_text
from tests.validation.codes import verdicts

A, B, C = CODES = ["0306406152", "9781492039684", "080442957X"]


def texts(text, column=None, encoding="utf-8"):
    entries = read_entries(read_text(io.BytesIO(text.encode(encoding)), "file"), column=column)
    return [entry.text if not entry.problem else None for entry in entries]


def test_typed_and_pasted_spellings_of_one_code():
    marks = "- \t\u2010\u2011\u2012\u2013\u2014\u2212\u00a0\u202f\u2009\u00ad\u200b\u200e\ufeff"
    spellings = [mark.join(["", "0", "8044", "2957", "x", ""]) for mark in marks]
    spellings += [f"'{C}", f"'{C}'", f'="{C}"', "".join(chr(ord(c) + 0xFEE0) for c in C)]
    validation = validate("isbn", spellings, seed=1)
    assert set(verdicts(validation)) == {"valid"}
    assert [result.input for result in validation.results] == spellings


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("9.78149E+12", "a spreadsheet has turned this code into a number in scientific"),
        ("9,78149E+12", "scientific notation"),
        ("9.781492039686e12", "scientific notation"),
        ("9781492039686.0", "a spreadsheet"),
        ("9,781,492,039,686", "a spreadsheet"),
        ("97814\ufffd2039686", "UTF-8"),
        (" ", "no code"),
        ("9" * 1_001, "limit of 1,000 characters"),
        (306406152, "leading zeros"),
    ],
)
def test_a_damaged_code_is_reported_as_that_and_spares_its_neighbours(text, remark):
    validation = validate("isbn", [A, text, B], seed=1)
    assert verdicts(validation) == ["valid", "inconclusive", "invalid"]
    assert remark in validation.results[1].note
    assert validation.results[1].shots == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, newline):
    assert texts(newline.join(["", A, " ", B, C]), None, encoding) == CODES
    table = newline.join(["isbn,title", f"{A},Café", f"{B},b", f"{C},c", ""])
    assert texts(table, "isbn", encoding) == CODES


TABLES = {
    "semicolons": f"title;ISBN\na, b, c;{A}\nd;{B}\ne, f;{C}",
    "tabs": f"title\tisbn\na, b\t{A}\nc\t{B}\nd\t{C}",
    "one column": f"isbn\n{A}\n\n{B}\n{C}",
    "title row": f"Stock, spring\n\ntitle;isbn\na;{A}\n;\nb;{B}\nc;{C}",
    "title that is the header's word": f"ISBN;\ntitle;isbn\na;{A}\nb;{B}\nc;{C}",
    "title over one column": f"Stock, spring\nisbn\n{A}\n{B}\n{C}",
    "title and prices with commas": f"Stock, May\nisbn;price\n{A};1,50\n{B};2,50\n{C};3,50",
    "separator line": f"sep=;\ntitle;isbn\na;{A}\nb;{B}\nc;{C}",
    "quotes": f'"title", "isbn"\n"a, ""b""", "{A}"\n"two\nlines",{B}\n12" single,{C}',
    "quote never closed": f'title,isbn\n"a,{A}\nb,{B}\n"c",{C}',
    "repeated header": f"title,isbn\na,{A}\ntitle,isbn\nb,{B}\nc,{C}",
    "empty cells at the end": f"title,isbn,year\na,{A}\nb,{B},,,\nc,{C},1999",
}


@pytest.mark.parametrize("name", TABLES)
def test_a_column_of_a_table(name):
    assert texts(TABLES[name], "isbn") == CODES


@pytest.mark.parametrize(
    "text", [f"{A};\n{B};\n;\n{C};", f'"{A}"\n"{B}"\n"{C}"', f"{A},\n{B}\n{C}"]
)
def test_a_single_column_needs_no_option(text):
    assert texts(text) == CODES


def test_a_decimal_comma_does_not_split_a_rounded_code():
    rounded = ["9,78149E+12", "9,78047E+12"]
    assert texts("\n".join(rounded)) == texts("\n".join(["isbn", *rounded]), "isbn") == rounded


def test_a_column_by_number():
    assert texts(f"a,{A}\nb,{B}\nc,{C}", "2") == CODES


def test_a_row_of_the_wrong_shape_is_reported_with_its_line():
    text = f"title,isbn\na,{A}\nWar, Peace,{A}\n\nshort\nc,{C}"
    assert texts(text, "isbn") == [A, None, None, C]
    assert [entry.line for entry in read_entries(text, column="isbn")] == [2, 3, 5, 6]
    assert texts(f"{A}\n{B},{B}\n{C}") == [A, None, C]
    assert texts(f"isbn\n{A}\n{B},{B}\n{C}", "isbn") == [A, None, C]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (f"title,isbn\na,{A}", None, "--column NAME"),
        (f"title,isbn\na,{A}", "isnb", "did you mean `isbn`"),
        (f"title,isbn\na,{A}", "3", "it has 2 columns"),
        (f"isbn,ISBN\n{A},{B}", "isbn", "`--column 1` or `--column 2`"),
        ("PK\x03\x04", None, "save the sheet as CSV"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, column, message):
    with pytest.raises(qspec.SpecError, match=message):
        texts(text, column)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_LINES"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(qspec.SpecError, match="over the limit of 2"):
        texts("\n".join(CODES))
