"""The cells of a CSV or JSON table, each row with its place in the file for error messages."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from inflection import underscore

from helpers.errors import CourseError
from helpers.files import read_json, read_jsonl, read_text
from helpers.fixes.graph.tables.cells import clean, read_cell

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
WORKBOOKS = (".xls", ".xlsx", ".ods", ".numbers")
MAX_ROWS, MAX_COLUMNS = 100_000, 100
ID = re.compile(r"(^|_)(ids?|uuid|key|code|no|nr|number|ref|sku|isbn)$")

Namer = Callable[[str], str]


@dataclass(frozen=True)
class Table:
    name: str
    source: str
    places: list[str]  # such as "orders.csv, line 7"
    columns: dict[str, list[Any]]  # an empty cell is None
    title_rows: int = 0


def snake_case(heading: str) -> str:
    """`Order Date`, `OrderDate` and `ORDER-DATE` are all `order_date`."""
    heading = unicodedata.normalize("NFC", heading).replace("IDs", "Ids").replace("#", " no")
    name = "_".join(re.findall(r"[^\W_]+", underscore(heading)))
    return f"column_{name}" if name[:1].isdigit() else name


def read_file(path: Path, namer: Namer = snake_case) -> list[Table]:
    """The table in a file. A JSON object with several lists of records holds one table for each."""
    name, suffix = snake_case(path.stem), path.suffix.lower()
    if suffix in WORKBOOKS:
        raise CourseError(f"{path} is a workbook. Save each sheet as CSV UTF-8.")
    if suffix in (".jsonl", ".ndjson"):
        lines = ((f"{path}, line {number}", record) for number, record in read_jsonl(path))
        return [from_records(name, str(path), lines, namer)]
    if suffix != ".json":
        return [_read_csv(name, path, namer)]
    lists = _record_lists(read_json(path))
    if not lists:
        raise CourseError(f"{path}: expected a list with one object for each row.")
    tables = []
    for key, records in lists.items():
        title, source = (snake_case(key), f"{path}, {key}") if len(lists) > 1 else (name, str(path))
        placed = ((f"{source}, record {number}", record) for number, record in enumerate(records, 1))
        tables.append(from_records(title, source, placed, namer))
    return tables


def _record_lists(data: Any) -> dict[str, list[Any]]:
    if not isinstance(data, dict):
        return {"": data} if isinstance(data, list) else {}
    lists = {key: v for key, v in data.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    return {"": records} if not lists and isinstance(records := _by_id(data), list) else lists


def _by_id(data: dict[str, Any]) -> Any:
    """{"7": {"name": "Ana"}} is a list of records that are filed under their ids."""
    if all(isinstance(value, dict) for value in data.values()):
        return [{"id": key} | record for key, record in data.items()]
    return data


def from_records(
    name: str, source: str, records: Iterable[tuple[str, Any]], namer: Namer = snake_case
) -> Table:
    places, rows = [], []
    names: dict[tuple[str, ...], list[str]] = {}
    for place, record in _within_limit(records, source):
        if not isinstance(record, dict):
            raise CourseError(f"{place}: expected an object.")
        if (keys := tuple(record)) not in names:
            names[keys] = _names([namer(key) or "unnamed" for key in keys], place)
        row = dict(zip(names[keys], map(clean, record.values()), strict=True))
        if any(value is not None for value in row.values()):
            places.append(place)
            rows.append(row)
    columns = _names(list(dict.fromkeys(column for row in rows for column in row)), source)
    return Table(name, source, places, {column: [row.get(column) for row in rows] for column in columns})


def flatten(table: Table, depth: int = 10) -> Table:
    """A `price` that holds {"amount": 95, "currency": "USD"} becomes `price_amount` and `price_currency`."""
    if depth < 0:
        raise CourseError(f"{table.source} is nested too deeply.")
    columns = []
    for name, cells in table.columns.items():
        cells = [
            _by_id(cell) if isinstance(cell, dict) and "".join(cell).isdigit() else cell for cell in cells
        ]
        if not any(isinstance(cell, dict) for cell in cells):
            columns.append((name, cells))
            continue
        for place, cell in zip(table.places, cells, strict=True):
            if not isinstance(cell, dict | None):
                raise CourseError(f"{place}: the {name} is {str(cell)[:40]!r}, but in other rows an object.")
        keys = _names(list(dict.fromkeys(key for cell in cells for key in cell or ())), table.source)
        inner = _names([snake_case(f"{name}_{key}") for key in keys], table.source)
        values = [[clean((cell or {}).get(key)) for cell in cells] for key in keys]
        nested = Table(name, table.source, table.places, dict(zip(inner, values, strict=True)))
        columns.extend(flatten(nested, depth - 1).columns.items())
    _names([name for name, _ in columns], table.source)
    return Table(table.name, table.source, table.places, dict(columns), table.title_rows)


def _read_csv(name: str, path: Path, namer: Namer) -> Table:
    text = read_text(path)
    separator = max("\t;,|", key=lambda separator: _evenness(text, separator))
    if _evenness(text, separator) == (0, 0):
        separator = ","
    lines = list(_within_limit(_lines(text, separator, path), path, spare=50))
    if not lines:
        raise CourseError(f"{path} has no header row.")
    start = _header_row(lines[:50])
    line, header = lines[start]
    if any(read_cell(cell) and not re.match(r"(19|20)\d\d\b|.*[a-z]", cell) for cell in header):
        raise CourseError(
            f"{path}, line {line}: this looks like data. Add a header row that names the columns."
        )
    names = _names([namer(cell) for cell in header], f"{path}, line {line}")
    places, rows = [], []
    for (above, _), (line, cells) in zip(lines[start:], lines[start + 1 :], strict=False):
        lone = len(names) > 1 and sum(map(bool, cells)) == 1
        sentence = ": " in cells[0] or (" " in cells[0] and ID.search(names[0]))
        note = lone and (len(cells) == 1 or line > above + 1 or sentence)
        if note:
            raise CourseError(
                f"{path}, line {line}: {max(cells)[:40]!r} looks like a note, not a row. Remove it."
            )
        if any(cells[len(names) :]):
            raise CourseError(
                f"{path}, line {line}: found {len(cells)} cells under {len(names)} columns. "
                f"Put quotes around a cell that holds {separator!r}."
            )
        if cells != header:
            places.append(f"{path}, line {line}")
            rows.append([*map(clean, cells), *[None] * (len(names) - len(cells))])
    _within_limit(rows, path)
    columns = {}
    for index, column in enumerate(names):
        cells = [row[index] for row in rows]
        row_numbers = index == 0 and all(str(cell).isdigit() for cell in cells)  # as pandas writes them
        if column:
            columns[column] = cells
        elif any(cells) and not row_numbers:
            raise CourseError(f"{path}, line {lines[start][0]}: column {index + 1} needs a heading.")
    return Table(name, str(path), places, columns, title_rows=start)


def _lines(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise CourseError(f"{path}, line {line}: a quote is not closed properly ({error}).") from None


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows a separator splits, and how many of them into the same number of cells."""
    rows = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in rows if "".join(row).strip()][:50]
    split = Counter(width for width in widths if width > 1)
    return (split.total(), max(split.values())) if 4 * split.total() > len(widths) else (0, 0)


def _header_row(lines: Sequence[tuple[int, list[str]]]) -> int:
    """The first row that is not a title: narrower than the table, or a label beside a value."""
    filled = [sum(map(bool, row[1:])) + 1 for _, row in lines]  # the first heading may be empty
    lengths = Counter(len(row) for _, row in lines)
    width = min(max(filled), max(lengths, key=lambda length: (length > 1, lengths[length])))
    for index, ((line, row), (next_line, below)) in enumerate(pairwise(lines)):
        has_value, stands_apart = any(map(read_cell, row)), next_line > line + 1
        is_title = (
            2 * filled[index] <= width
            or (filled[index] < width and (has_value or stands_apart))
            or (has_value and stands_apart and not any(map(read_cell, below)))
            or (row[0].endswith(":") and not row[-1].endswith(":"))
            or row[0].startswith("# ")
        )
        if not is_title:
            return index
    return 0


def _within_limit(rows: Iterable[Any], source: str | Path, spare: int = 0) -> list[Any]:
    rows = list(islice(rows, MAX_ROWS + spare + 1))
    if len(rows) > MAX_ROWS + spare:
        raise CourseError(f"{source} is over the limit of {MAX_ROWS:,} rows.")
    return rows


def _names(names: list[str], place: str) -> list[str]:
    named = [name for name in names if name]
    if len(named) > MAX_COLUMNS:
        raise CourseError(f"{place}: over the limit of {MAX_COLUMNS} columns.")
    if len(set(named)) < len(named):
        raise CourseError(f"{place}: two columns are both read as {max(named, key=named.count)!r}.")
    return names
