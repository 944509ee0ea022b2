"""Running a model's Cypher: guard it, check what it looks for, run it, and say what the answer leaves out."""

import json
import math
import re
from datetime import date
from typing import Any

from helpers.fixes.graph.guard import Guard
from helpers.fixes.graph.matches import try_filters
from helpers.fixes.graph.order import Settled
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
    query = Settled(guard)
    found = _rows(store, query)
    asked = found[: query.limit]
    rows: list[dict[str, Any]] = []
    room = MAX_CHARACTERS
    for row in asked[:MAX_ROWS]:
        if (room := room - len(json.dumps(row, ensure_ascii=False))) < 0:
            break
        rows.append(row)
    if asked and not rows:
        raise QueryError(
            f"One row is over the limit of {MAX_CHARACTERS:,} characters. Return less, or count."
        )
    notes = [*notes, *guard.notes]
    if len(rows) < len(asked):
        notes.append(f"Cut off: these are only the first {len(rows)} rows. For a total, use count().")
    elif len(found) > len(rows):
        notes.append(f"LIMIT {query.limit} left rows out.")
    if query.chooses and len(asked) <= MAX_ROWS:
        notes += _accidents(store, guard, asked)
    return {"rows": rows} | ({"note": " ".join(dict.fromkeys(notes))} if notes else {})


def _accidents(store: Store, guard: Guard, rows: list[dict[str, Any]]) -> list[str]:
    """Sort ties and nulls the other way. If the answer changes, it rested on them."""

    def answer(backwards: bool) -> Any:
        query = Settled(guard, backwards, nulls_last=True)
        return _unordered(_rows(store, query)[: query.limit])

    given, both = _unordered(rows), answer(backwards=True)
    if both == given:
        return []
    nulls = answer(backwards=False)
    return [note for note, changed in ((NULLS, nulls != given), (TIED, both != nulls)) if changed]


def _rows(store: Store, query: Settled) -> list[dict[str, Any]]:
    texts = query.guard.texts
    shown = {
        re.sub(r"\$(text\d+_)", lambda match: repr(texts.get(match[1], "")), written): name
        for written, name in query.columns.items()
    }
    found = store.run(query.code, texts, MAX_ROWS + 1)
    return [{column: tidy(row.get(name)) for column, name in shown.items()} for row in found]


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
