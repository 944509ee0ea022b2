"""A spreadsheet's totals row, which would count as one more record and double every sum."""

import math
import re
from typing import Any

from helpers.errors import CourseError
from helpers.fixes.graph.tables.cells import read_cell
from helpers.fixes.graph.tables.rows import ID, Table

WORDS = r"(?:grand |sub[ -]?)?totals?|sum|average|mean"
LABEL = re.compile(rf"(?i)(?:(?P<before>.+) )??(?:{WORDS})(?:\W+(?:for )?(?P<after>.*?)\W*)?")


def refuse_totals(table: Table) -> None:
    """A word is not enough, since a firm may be called Total Wine. The row must also be made like a total."""
    rows = list(zip(*table.columns.values(), strict=True))
    labels = {}
    for index, row in enumerate(rows):
        first = next((cell for cell in row if isinstance(cell, str) and not cell.isdigit()), "")
        if found := LABEL.fullmatch(first[:100]):
            labels[index] = found
    records = [row for index, row in enumerate(rows) if index not in labels]
    always_filled = [None not in cells for cells in zip(*records, strict=True)]
    texts = {str(cell).casefold() for row in records for cell in row} if labels else set()
    start = 0
    for index, found in labels.items():
        row, group = rows[index], (found["before"] or found["after"] or "").casefold()
        has_gaps = any(filled and cell is None for filled, cell in zip(always_filled, row, strict=False))
        is_last = index == len(rows) - 1
        if group:  # Lyon Total
            is_total = group in texts or (has_gaps and _words(row) == 1)
        else:
            is_total = has_gaps or (is_last and row[0] == found[0] and _words(row) == 1)
        if is_total or (_words(row) == 1 and _adds_up(table, start, index, at_least=2)):
            raise _summary(table, index)
        start = index + 1
    # The last row may be a total in another language, or have no label at all.
    is_bare = rows and _words(rows[-1]) <= 1 and not _numbers(rows[-1][0])
    if is_bare and _adds_up(table, 0, len(rows) - 1, at_least=2 if rows[-1][0] is None else 3):
        raise _summary(table, len(rows) - 1)


def _summary(table: Table, index: int) -> CourseError:
    first = next(cells[index] for cells in table.columns.values() if cells[index] is not None)
    return CourseError(
        f"{table.places[index]}: {str(first)[:40]!r} looks like a summary row, and would count as "
        "one more record. Remove it, or pass check_totals=False if it is a record."
    )


def _adds_up(table: Table, start: int, index: int, at_least: int) -> bool:
    """Whether a number in this row is the sum of those above it."""
    for name, cells in table.columns.items():
        if not ID.search(name) and (totals := _numbers(cells[index])):
            above = [_numbers(cell) for cell in cells[start:index]]
            for style, total in totals.items():
                parts = [numbers[style] for numbers in above if numbers.get(style)]
                if total and len(parts) >= at_least and math.isclose(sum(parts), total, abs_tol=0.005):
                    return True
    return False


def _numbers(cell: Any) -> dict[str, float]:
    reading = None if isinstance(cell, list | dict) else read_cell(cell)
    return reading.values if reading and reading.kind == "number" else {}


def _words(row: tuple[Any, ...]) -> int:
    return sum(cell is not None and not _numbers(cell) for cell in row)
