"""Write the workbook fixture beside this file, with openpyxl."""

from datetime import date
from pathlib import Path

from openpyxl import Workbook

SHEETS: dict[str, list[list[object]]] = {
    "plain": [["id", "x", "y"], ["007", 0.123456, None], ["Zoë", "#N/A", 1.234]],
    "report": [["Results"], [], [None, "id", "x"], [None, "a", 1], [], [None, "b", 2]],
    "formats": [["id", "day", "share"], [7, date(2024, 1, 2), 0.256]],
    "typed": [["id", "x"], ["a", 1.5], ["b", "2,25"], ["c", "2"]],
    "doubtful": [["id", "x"], ["a", "0,5"], ["b", "1.234"], ["c", 2]],
    "empty": [],
    "hidden": [["id", "x"], ["a", 1]],
}


def workbook() -> Workbook:
    """Return SHEETS, with the formats that a reader must heed or ignore."""
    book = Workbook()
    del book["Sheet"]
    for name, rows in SHEETS.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["plain"]["B2"].number_format = "0.0"
    book["formats"]["A2"].number_format = "000"
    book["formats"]["C2"].number_format = "0%"
    book["hidden"].sheet_state = "hidden"
    return book


if __name__ == "__main__":
    workbook().save(Path(__file__).with_name("book.xlsx"))
