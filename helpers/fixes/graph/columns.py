"""One type for each column. A column that looks like numbers or dates becomes them, or is an error."""

import ast
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Any

from inflection import singularize

from helpers.errors import CourseError
from helpers.fixes.graph.cells import CURRENCY, STYLES, Reading, clean, read_cell
from helpers.fixes.graph.rows import ID, Table

CHOICES = ("text", "list", *STYLES, *STYLES["number"], *STYLES["date"])
UNKNOWN = {"na", "n.a.", "n/a", "none", "null", "nan", "unknown", "tbd", "?", "--"}  # but NA is also Namibia
CODE = re.compile(r"(^|_)(zip|post_?code|postal|(tele)?phone|tel|fax|version)(_?(code|number|no))?$")


@dataclass(frozen=True)
class Column:
    values: list[Any]
    kind: str  # in words, for the report
    style: str = ""  # a way to write numbers or dates that this column's cells prove


class Ambiguous(CourseError):
    """A cell that can be read two ways."""


def read_columns(table: Table, types: Mapping[str, str]) -> dict[str, Column]:
    """`types` overrules by column name. A style that one column proves settles the file's other columns."""
    for name, choice in types.items():
        if choice not in CHOICES:
            raise CourseError(f"The type of {name} is {choice!r}, and must be one of: {', '.join(CHOICES)}.")
    columns = {}
    for name, cells in table.columns.items():
        with suppress(Ambiguous):
            columns[name] = read_column(name, cells, table.places, types.get(name, ""))
    proven = [column.style for column in columns.values()]
    return {
        name: columns.get(name) or read_column(name, cells, table.places, types.get(name, ""), proven)
        for name, cells in table.columns.items()
    }


def read_column(
    name: str, cells: Sequence[Any], places: Sequence[str], choice: str = "", proven: Sequence[str] = ()
) -> Column:
    if choice != "list" and (choice == "text" or not _holds_lists(name, cells)):
        return _read_values(name, cells, places, choice, proven)
    lists = [split(cell) for cell in cells]
    item_places = [place for place, items in zip(places, lists, strict=True) for _ in items]
    column = _read_values(name, [item for items in lists for item in items], item_places, choice, proven)
    values = iter(column.values)
    lists = [[next(values) for _ in items] for items in lists]
    known = [[item for item in items if item is not None] or None for items in lists]
    return replace(column, values=known, kind=f"list of {column.kind}")


def split(cell: Any, comma: str = r",(?![^()]*\))") -> list[Any]:
    """The items in a cell. A comma separates them only where nothing else does, and not inside brackets."""
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):  # pandas writes lists as Python does
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return split(list(parse(cell)))
        cell = cell[1:-1]
    if isinstance(cell, str):
        cell = re.split(r"[|;\n]" if re.search(r"[|;\n]", cell) else comma, cell)
    items = map(clean, cell if isinstance(cell, list) else [cell])
    return [item for item in items if item is not None]


def _holds_lists(name: str, cells: Sequence[Any]) -> bool:
    """JSON lists, or short items between bars, or between commas or semicolons under a plural heading."""
    if any(isinstance(cell, list) for cell in cells):
        return True
    texts = {cell for cell in cells if isinstance(cell, str)}
    if texts and all(text.startswith("[") and text.endswith("]") for text in texts):
        return True
    separator = re.compile(r"[|;,\n]" if singularize(name) != name else r"\|")
    several = [text for text in texts if separator.search(text)]
    if not several or (any(map(read_cell, several)) and not name.endswith("ids")):  # "1,200" views
        return False
    return all(len(str(item).split()) <= 4 for text in texts for item in split(text))


def _read_values(
    name: str, cells: Sequence[Any], places: Sequence[str], choice: str, proven: Sequence[str]
) -> Column:
    cells = [cell if type(cell) in (str, int, float) or cell is None else _text(cell) for cell in cells]
    counts = Counter(cell for cell in cells if cell is not None and str(cell).casefold() not in UNKNOWN)
    if choice == "text" or not (counts or choice):
        return Column([_text(cell) for cell in cells], "text")
    if not choice and all(str(cell).casefold() in ("true", "false") for cell in counts):
        return Column([cell.casefold() == "true" if cell in counts else None for cell in cells], "boolean")
    readings = {cell: read_cell(cell) for cell in counts}
    kind = next((kind for kind in STYLES if choice in (kind, *STYLES[kind])), None) or _kind(
        name, readings, counts
    )
    if kind is None:
        return _texts(name, cells)

    def problem(cell: Any, what: str, choices: Sequence[str] = ("text",)) -> str:
        options = " or ".join(f'types={{"{name}": "{option}"}}' for option in choices)
        return f"{places[cells.index(cell)]}: the {name} {str(cell)[:40]!r} {what}, or pass {options}."

    example = "1200.5" if kind == "number" else "2020-03-01"
    read: dict[Any, Reading] = {}
    for cell, reading in readings.items():
        if reading is None or reading.kind != kind or not reading.values:
            raise CourseError(
                problem(cell, f"is not a plain {kind}. Write it like {example}, leave it empty")
            )
        if reading.short_year and choice not in STYLES[kind]:
            raise CourseError(problem(cell, f"has no century. Write it like {example}", STYLES[kind]))
        read[cell] = reading
    units = {_unit(reading): cell for cell, reading in reversed(read.items())}
    if any(re.search(CURRENCY, unit) for unit in units):
        units.pop("", None)  # 95 beside $120 is dollars, but 95 beside 45% or 12o may be anything
    if len(units) > 1:
        one, other = sorted(units.values(), key=cells.index)[:2]
        raise CourseError(problem(other, f"does not compare with {one!r}. Use one unit or time zone"))
    fitting = [style for style in STYLES[kind] if all(style in each.values for each in read.values())]
    styles = (
        [choice] if choice in STYLES[kind] else [style for style in fitting if style in proven] or fitting
    )
    values = {}
    for cell, reading in read.items():
        meanings = {reading.values[style] for style in styles if style in reading.values}
        meanings = meanings or set(reading.values.values())
        if len(meanings) > 1:
            both = " or ".join(str(meaning).removesuffix(" 00:00:00") for meaning in sorted(meanings))
            what = f"could be read two ways, as {both}. Write it like {example}"
            raise Ambiguous(problem(cell, what, STYLES[kind]))
        values[cell] = meanings.pop()
    kind, values = _narrowest(kind, values)
    style = styles[0] if len(styles) == 1 else ""
    remarks = ", ".join(filter(None, [*units, style.replace("decimal point", "")]))
    return Column([values.get(cell) for cell in cells], f"{kind} ({remarks})" if remarks else kind, style)


def _kind(name: str, readings: Mapping[Any, Reading | None], counts: Counter[Any]) -> str | None:
    """What at least half of the cells, or of the different cells, look like. Codes are not numbers."""
    texts = [str(cell) for cell in readings]
    padded = any(re.fullmatch(r"0[0-9]+|\+[0-9 ]{9,}|[0-9]{19,}", text) for text in texts)
    if CODE.search(name) or (padded and not any(re.search(r"[.,$€£]", text) for text in texts)):
        return None
    if ID.search(name) or name in ("name", "title"):  # a film called 1917, or room 12a
        if all(re.fullmatch(r"-?[0-9]+(\.0+)?", text) for text in texts):
            return "number"
        if not all(reading and reading.values and not reading.unit for reading in readings.values()):
            return None
    for kind in STYLES:
        alike = [cell for cell, reading in readings.items() if reading and reading.kind == kind]
        if 2 * len(alike) >= len(counts) or 2 * sum(counts[cell] for cell in alike) >= counts.total():
            return kind
    return None


def _unit(reading: Reading) -> str:
    value = next(iter(reading.values.values()))
    return "with time zone" if isinstance(value, datetime) and value.tzinfo else reading.unit


def _narrowest(kind: str, values: dict[Any, Any]) -> tuple[str, dict[Any, Any]]:
    if kind == "number" and all(value == int(value) for value in values.values()):
        return "integer", {cell: int(value) for cell, value in values.items()}
    if kind == "number":
        return "float", {cell: float(value) for cell, value in values.items()}
    if all(value.time() == time() and not value.tzinfo for value in values.values()):
        return "date", {cell: value.date() for cell, value in values.items()}
    return "datetime", values


def _texts(name: str, cells: Sequence[Any]) -> Column:
    """In a column of categories, paris and Paris are one value, or a count for either would be too low."""
    texts = [_text(cell) for cell in cells]
    counts = Counter(text for text in texts if text)
    usual: dict[str, str] = {}
    for text, _ in counts.most_common():
        usual.setdefault(text.casefold(), text)
    if len(usual) == len(counts) or len(usual) > counts.total() / 2 + 1 or ID.search(name):
        return Column(texts, "text")
    return Column([text and usual[text.casefold()] for text in texts], "text (letter case unified)")


def _text(cell: Any) -> str | None:
    if cell is None:
        return None
    return (
        cell.replace("\n", " ")
        if isinstance(cell, str)
        else json.dumps(cell, ensure_ascii=False, default=str)
    )
