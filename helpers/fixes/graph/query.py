"""Running a model's Cypher: guard it, check what it looks for, run it, and say what the answer leaves out."""

import json
import math
import re
from datetime import date
from typing import Any

from helpers.fixes.graph.cypher import rewritten
from helpers.fixes.graph.guard import Guard
from helpers.fixes.graph.matches import try_filters
from helpers.fixes.graph.schema import QueryError
from helpers.fixes.graph.store import Store

MAX_ROWS = 100
MAX_CHARACTERS = 12_000
TIED = "Rows tie in the ORDER BY, and others could as well have been chosen. To see them, ask for more rows."
NULLS = "DESC put rows with no value to sort by first. Filter with IS NOT NULL."


def guarded_query(store: Store, cypher: str) -> dict[str, Any]:
    """{"rows": [{column: value}]}, and a "note" if they could mislead. A faulty query raises QueryError."""
    guard = Guard(store.schema, cypher)
    return _answer(store, guard, try_filters(store, guard))


def check_values(store: Store, cypher: str) -> list[str]:
    """Raises QueryError for a text that the data spells otherwise, and gives a note on each true miss."""
    return try_filters(store, Guard(store.schema, cypher))


def run_query(store: Store, cypher: str) -> dict[str, Any]:
    """Safe for any text, but a filter on a value that does not exist gives a silent zero."""
    return _answer(store, Guard(store.schema, cypher), [])


def _answer(store: Store, guard: Guard, notes: list[str]) -> dict[str, Any]:
    last_return = guard.tree.children[-1].children[-1]
    _, last_order, skip, last_limit = last_return.children[0].children
    is_plain = last_limit and len(guard.tree.children) == 1 and last_limit.children[0].isdecimal()
    limit = int(last_limit.children[0]) if is_plain else None
    headings = {
        name: re.sub(r"\$(text\d+_)", lambda match: repr(guard.texts.get(match[1], "")), written)
        for written, name in guard.unnamed.items()
    }

    def run(ties: str = "ASC", nulls_last: bool = False) -> list[dict[str, Any]]:
        code = with_fixed_order(guard, ties, nulls_last)
        if limit is not None:  # One row more shows whether it left any out.
            code = re.sub(r"\d+[\s;]*$", str(limit + 1), code)
        found = store.run(code, guard.texts, MAX_ROWS + 1)
        return [{headings.get(name, name): tidy(row.get(name)) for name in guard.columns} for row in found]

    found = run()
    asked = found[:limit]
    rows = _as_many_as_fit(asked)
    notes = [*notes, *guard.notes]
    if len(rows) < len(asked):
        notes.append(f"Cut off: these are only the first {len(rows)} rows. For a total, use count().")
    elif len(found) > len(rows):
        notes.append(f"LIMIT {limit} left rows out.")
    # A sort may decide what is in the answer. If ties or nulls sorted the other way change that, say so.
    only_orders = last_order and len(guard.sorted_rows) == 1 and not (skip or last_limit)
    if guard.sorted_rows and not only_orders and len(asked) <= MAX_ROWS:
        as_asked = _unordered(asked)
        both_moved = _unordered(run("DESC", nulls_last=True)[:limit])
        nulls_moved = as_asked if both_moved == as_asked else _unordered(run(nulls_last=True)[:limit])
        if nulls_moved != as_asked:
            notes.append(NULLS)
        if both_moved != nulls_moved:
            notes.append(TIED)
    return {"rows": rows} | ({"note": " ".join(dict.fromkeys(notes))} if notes else {})


def _as_many_as_fit(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rows = rows[:MAX_ROWS]
    while len(json.dumps(rows, ensure_ascii=False)) > MAX_CHARACTERS:
        rows = rows[: len(rows) * 9 // 10]
        if not rows:
            raise QueryError(f"One row is over {MAX_CHARACTERS:,} characters. Return less, or count.")
    return rows


def with_fixed_order(guard: Guard, ties: str = "ASC", nulls_last: bool = False) -> str:
    """The query with a name for every column, and with rows that tie sorted by their own values."""

    def rule(tree: Any, text: str, parts: list[str]) -> str:
        place = tree.meta.start_pos
        match tree.data, *parts:
            case "column", _, "" if name := guard.unnamed.get(guard.text(tree)):
                return f"{text} AS {name} "
            case "key", key:
                descending = "DESC" in text[len(key) :].upper()
                key = f" `{guard.sorted_by[place]}`" if place in guard.sorted_by else key
                nulls = f"({key}) IS NULL, " if nulls_last and descending else ""
                return f"{nulls}{key} {'DESC' if descending else 'ASC'} "
            case "order", *_:
                keys = []
                for name, value in guard.sorted_rows[place].items():  # A node's id differs between databases.
                    keys += [*(f"`{name}`.`{field}`" for field in value.fields), f"`{name}`"]
                return text + "".join(f", {key} {ties} " for key in keys)
            case "function", name, number, *rest if name.lower() == "round":
                # An average of 3.925 must round the same way when its sum came out as 3.92499999999999.
                return f"round({', '.join([f'round({number}, 10)', *rest])})"
        return text

    return rewritten(guard.code, rule)


def tidy(value: Any) -> Any:
    """As JSON can hold it, and floats without the noise that the order of adding makes."""
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value)
        value = float(f"{value:.12g}") if abs(value) < 1e10 else round(value, 2)
        return int(value) if value.is_integer() and abs(value) < 1e12 else value  # engines differ on 4 or 4.0
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, dict):
        return {key: tidy(item) for key, item in value.items()}
    return [tidy(item) for item in value] if isinstance(value, list) else value


def _unordered(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unordered(item) for key, item in value.items()}
    return sorted(map(_unordered, value), key=repr) if isinstance(value, list) else value
