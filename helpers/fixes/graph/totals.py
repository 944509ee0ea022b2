"""A spreadsheet's totals row, which would count as one more record and double every sum."""

import math
import re
from typing import Any

from helpers.errors import CourseError
from helpers.fixes.graph.cells import read_cell
from helpers.fixes.graph.rows import ID, Table

WORDS = r"(?:grand |sub[ -]?)?totals?|sum|average|mean"
LABEL = re.compile(rf"(?i)(?:(?P<before>.+) )??(?:{WORDS})(?:\W+(?:for )?(?P<after>.*?)\W*)?")


def refuse_totals(table: Table) -> None:
    """A word is not enough, since a firm may be called Total Wine. The row must also be made like a total."""
    rows = list(zip(*table.columns.values(), strict=True))
    firsts = [str(next((cell for cell in row if cell is not None), "")) for row in rows]
    labels = {index: found for index, first in enumerate(firsts) if (found := LABEL.fullmatch(first[:100]))}
    suspects = sorted({*labels, len(rows) - 1}) if rows else []
    others = [row for index, row in enumerate(rows) if index not in labels]
    needed = [all(cell is not None for cell in cells) for cells in zip(*others[:-1] or others, strict=True)]
    texts = {cell.casefold() for row in others for cell in row if isinstance(cell, str)} if labels else set()
    for previous, index in zip([-1, *suspects], suspects, strict=False):
        row = rows[index]
        gaps = any(need and cell is None for need, cell in zip(needed, row, strict=False))
        if found := labels.get(index):
            group = (found["before"] or found["after"] or "").casefold()
            alone = not group and index == len(rows) - 1 and _words(row) == 1
            total = gaps or alone or group in texts or _adds_up(table, previous + 1, index, at_least=2)
        else:  # in any language, or with no label
            total = _words(row) <= 1 and _adds_up(table, 0, index, at_least=2 if gaps else 4)
        if total:
            raise CourseError(
                f"{table.places[index]}: {firsts[index][:40]!r} looks like a summary row, and would count as "
                "one more record. Remove it, or pass check_totals=False if it is a record."
            )


def _adds_up(table: Table, start: int, index: int, at_least: int) -> bool:
    """Whether a number in this row is the sum of those above it."""
    for name, cells in table.columns.items():
        if not ID.search(name) and (totals := _numbers(cells[index])):
            above = [numbers for cell in cells[start:index] if (numbers := _numbers(cell))]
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
