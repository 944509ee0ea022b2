"""Reading a filter. Its value is given the field's type, and a text is looked up before it is used.

Code settles spelling, such as case and accents. Among the few values that the model was shown, it also takes
"pool" for "Swimming Pool". Anywhere else "York" is not "New York", and a near miss gets no figure.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import Any

from helpers.fixes.graph.schema import QueryError
from helpers.fixes.graph.spelling import is_code, spelling
from helpers.fixes.graph.store import Store
from helpers.fixes.graph.typed.fields import Field, NotInData, all_fields, find_field, title_of

OPERATORS = ("=", "!=", "<", "<=", ">", ">=", "contains")
FILTER = re.compile(
    r"(?P<field>[\w., ]+?)(?: is missing| is null|= ?null|(?P<op>[!<>]=|[=<>]| contains )(?P<value>.*))",
    re.I | re.S,
)
QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
CHOICES = re.compile(rf"\s*(?:{QUOTED}\s*(?=\||$)|[^|]+)")  # a bar inside quotes is part of the value
MOST_ROWS = 100_000
LONGEST = 300  # characters
OTHERWISE = "Otherwise there is none."


@dataclass(frozen=True)
class Filter:
    field: Field
    op: str
    values: tuple[Any, ...] = ()  # any one of them will do
    notes: tuple[str, ...] = ()  # on a text that was read otherwise, or that no record has

    @property
    def is_negative(self) -> bool:
        return self.op in ("!=", "is missing")


@dataclass(frozen=True)
class Period:
    """A date as it was written. 2030-03 lasts a month."""

    text: str
    start: date
    end: date  # the first moment after it

    def __repr__(self) -> str:
        return self.text


def rejoined(where: Sequence[str]) -> list[str]:
    """A model may send one filter in pieces, as ["Room.price", "<", "120"]."""
    whole: list[str] = []
    for before, piece in pairwise(["", *where]):
        if whole and (piece in OPERATORS or before in OPERATORS):
            whole[-1] += f" {piece}"
        else:
            whole.append(piece)
    return whole


def read_filter(store: Store, written: str, shown: Collection[str]) -> Filter:
    """From a text such as "Room.price < 120", "City.name = Paris | Rome" or "Order is missing"."""
    parts = FILTER.fullmatch(written.strip()) if len(written) <= LONGEST else None
    if not parts and written.strip() in map(str, all_fields(store.schema)):
        return Filter(find_field(store.schema, written), "is known")
    if not parts:
        raise QueryError(
            f"Write each filter as a field, one of {' '.join(OPERATORS)}, and a value, "
            f"or as a field and 'is missing', in at most {LONGEST} characters."
        )
    field = find_field(store.schema, parts["field"])
    if not parts["op"]:
        return Filter(field, "is missing")
    field, op = named(store, field), parts["op"].strip().lower()
    texts = [_unquoted(choice.strip()) for choice in CHOICES.findall(parts["value"])]
    if not texts or not all(texts):
        raise QueryError(f"The filter on {field} needs a value.")
    if re.search(r"[=<>]|\w\.name\b|\S +(AND|OR) ", re.sub(QUOTED, "_", parts["value"])):
        raise QueryError(
            "A filter tests one field against one fixed value, or several with | between them. "
            "Give each condition its own filter, and put quotes round a value that looks like one."
        )
    if field.kind in ("text", "list"):
        return _text_filter(store, field, op, texts, shown)
    if op == "contains" or (field.kind == "boolean" and op not in ("=", "!=")):
        raise QueryError(f"{field} cannot be tested with {op}. Call again with =.")
    return Filter(field, op, tuple(_typed(field, text) for text in texts))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def named(store: Store, field: Field) -> Field:
    """Where a value is needed, City stands for City.name."""
    if field.name:
        return field
    if title := title_of(store.schema, field.owner):
        return replace(title, via=field.via)
    own = [str(other) for other in all_fields(store.schema) if other.owner == field.owner]
    raise QueryError(f"Call again with a field in place of {field.owner}: {', '.join(own)}.")


def _typed(field: Field, text: str) -> Any:
    if field.kind == "boolean":
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        raise QueryError(f"{field} is true or false, not {text!r}.")
    if field.kind in ("date", "datetime"):
        try:
            return _period(text, field.kind)
        except ValueError, OverflowError:
            raise QueryError(f"{field} is a date. Write it as YYYY-MM-DD, YYYY-MM or YYYY.") from None
    if number := re.fullmatch(r"[$€£]?(-?(?:[1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,18}))(\.\d+)?", text):
        whole = number[1].replace(",", "")
        return float(whole + number[2]) if number[2] else int(whole)
    raise QueryError(f"{field} is a number, and {text!r} is not. For the top value, compute the highest.")


def _period(text: str, kind: str) -> Period:
    if re.fullmatch(r"\d{4}", text):
        start = datetime(int(text), 1, 1)
        end = start.replace(year=start.year + 1)
    elif re.fullmatch(r"\d{4}-\d\d", text):
        start = datetime.fromisoformat(f"{text}-01")
        end = (start + timedelta(days=31)).replace(day=1)
    else:
        start = datetime.fromisoformat(text)
        is_moment = kind == "datetime" and ":" in text
        end = start + (timedelta(seconds=1) if is_moment else timedelta(days=1))
    if kind == "date":
        return Period(text if ":" not in text else str(start.date()), start.date(), end.date())
    return Period(text, *(moment.replace(tzinfo=moment.tzinfo or UTC) for moment in (start, end)))


def _text_filter(store: Store, field: Field, op: str, texts: list[str], shown: Collection[str]) -> Filter:
    if op not in ("=", "!=", "contains"):
        raise QueryError(f"{field} is a text, so it cannot be tested with {op}.")
    if op == "contains" and all(stored_values(store, field, "CONTAINS", text, 1) for text in texts):
        return Filter(field, op, tuple(text.lower() for text in texts))
    is_shown = f"{field.owner}.{field.name}" in shown
    values, notes = [], []
    for text in texts:
        found = stored_values(store, field, "=", text)
        if not found or op == "contains":
            stored = stored_values(store, field)
            found = _holding(stored, text) if op == "contains" else _respelt(stored, text, is_shown)
            found = found or _respelt(stored, _without_its_kind(field, text), is_shown)
        if not found and len(texts) == 1 and (other := _name_elsewhere(store, field, text, shown)):
            moved = _text_filter(store, other, op, texts, shown)
            return replace(moved, notes=(f"{text!r} is read as the {other.words}.",))
        if not found and is_shown and len(longer := _holding(stored, text)) == 1:
            found = longer
            notes.append(f"{text!r} is read as {longer[0]!r}.")
        if not found:
            if op != "!=" or is_shown:
                _ask_about_near_values(store, field, text, stored, is_shown)
            notes.append(f"The data has no {field.words} {text!r}.")
        values += found or [text]
    return Filter(field, "=" if op == "contains" else op, tuple(values), tuple(notes))


def _without_its_kind(field: Field, text: str) -> str:
    """New York City is the City New York, and a double room is the Room type Double."""
    rest, _, last = text.rpartition(" ")
    return rest if rest and _stems(last) in (_stems(field.owner), _stems(field.name)) else text


def _name_elsewhere(store: Store, field: Field, text: str, shown: Collection[str]) -> Field | None:
    """Madrid is no Hotel's name, but a City is nothing but its name. Gym is no room type, but was shown."""
    bare = [label for label, properties in store.schema.nodes.items() if list(properties) == ["name"]]
    found = []
    for other in all_fields(store.schema):
        both_shown = str(other) in shown and f"{field.owner}.{field.name}" in shown
        both_names = other.name == field.name == "name"
        is_plainer = str(other) in shown or (other.owner in bare and field.owner not in bare)
        if (both_shown or (both_names and is_plainer)) and _respelt(stored_values(store, other), text):
            found.append(other)
    return replace(found[0], via=field.via) if len(found) == 1 else None


def _ask_about_near_values(store: Store, field: Field, text: str, stored: list[Any], is_shown: bool) -> None:
    """Raise if a zero could be false. Only a value that the model was shown anyway is ever named."""
    if is_code(text) and not is_shown:
        return
    fact = f"The data has no {field.words} {text!r}."
    for other in all_fields(store.schema):
        if other.kind in ("text", "list") and stored_values(store, other, "=", text, 1):
            raise NotInData(f"{fact} If the user means {other}, call again with that field. {OTHERWISE}")
    parts = [value for value in stored if _stems(value) in _stems(text)]
    if is_shown and parts:  # A small model calls again only if it is not offered a way to give up.
        choices = ", ".join(parts)
        raise NotInData(f"{fact} Call query_records again with the one that means the same: {choices}.")
    if is_shown:
        choices = ", ".join(map(str, stored))
        raise NotInData(f"{fact} If one of these means the same, call again with it: {choices}. {OTHERWISE}")
    if _holding(stored, text):
        raise NotInData(f"{fact} If it is only a part, call again with contains in place of =. {OTHERWISE}")
    if parts:
        advice = "If it has a word to spare, call again without it. Several values need | between them."
        raise NotInData(f"{fact} {advice} {OTHERWISE}")


def stored_values(
    store: Store, field: Field, test: str = "", text: str = "", most: int = MOST_ROWS
) -> list[Any]:
    """The field's different values, or those that pass a test in any case. A list gives its items."""
    is_node = field.owner in store.schema.nodes
    records = f"(n:`{field.owner}`)" if is_node else f"()-[n:`{field.owner}`]->()"
    only = f"WITH v WHERE toLower(toString(v)) {test} $text" if test else ""
    cypher = f"MATCH {records} UNWIND n.`{field.name}` AS v {only} WITH DISTINCT v LIMIT {most}"
    found = store.run(f"{cypher} RETURN collect(v) AS found", {"text": text.lower()})[0]["found"]
    return sorted(found, key=str)


def _respelt(values: list[Any], text: str, plurals: bool = False) -> list[Any]:
    """Suites are the Suite. But William is not Williams, so plurals count only among shown values."""
    wanted = spelling(text, plurals).replace(" ", "")
    return [value for value in values if spelling(value, plurals).replace(" ", "") == wanted]


def _holding(values: list[Any], text: str) -> list[Any]:
    wanted = _stems(text)
    return [value for value in values if wanted in _stems(value)]


def _stems(value: Any) -> str:
    return spelling(value, singular=True)
