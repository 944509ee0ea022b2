"""Which column refers to which table. Its name proposes a link, and its values confirm it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from inflection import singularize

from helpers.errors import CourseError
from helpers.fixes.graph.columns import Column
from helpers.fixes.graph.rows import ID, Table

OWN_TABLE = re.compile(r"(^|_)(parent|manager|supervisor|boss|mentor|reports_?to|referred_?by|referrer)")


@dataclass(eq=False)
class Entity:
    """A table whose columns have their types."""

    table: Table
    columns: dict[str, Column]
    _indexes: dict[str, dict[str, list[int]]] = field(default_factory=dict)

    @property
    def noun(self) -> str:
        return singular(self.table.name)

    @property
    def key(self) -> str | None:
        """The column that tells rows apart: `id`, `order_id`, or a first column such as `sku`."""
        for name in self.columns:
            stem = ID.sub("", name).replace("_", "")
            if name.endswith("id") and (stem in ("", self.noun.replace("_", "")) or self._squashed(name)):
                return name
        first = next(iter(self.columns))
        values = self.columns[first].values
        single = all(isinstance(value, str | int) for value in values)
        return first if single and len(set(values)) == len(values) else None

    def _squashed(self, name: str) -> bool:
        return name == self.noun.replace("_", "") + "id"

    def rows(self, column: str, value: Any) -> list[int]:
        """The rows with this value. With no exact match, c-1 finds C-1, and 7 finds 007."""
        if column not in self._indexes:
            self._indexes[column] = {}
            for row, held in enumerate(self.columns[column].values):
                if held is not None:
                    self._indexes[column].setdefault(_loosely(held), []).append(row)
        rows = self._indexes[column].get(_loosely(value), [])
        return rows if len(rows) < 2 else [r for r in rows if self.columns[column].values[r] == value] or rows

    def references(self, column: str) -> Iterator[tuple[int, Any]]:
        for row, cell in enumerate(self.columns[column].values):
            for value in cell if isinstance(cell, list) else [cell]:
                if value is not None:
                    yield row, value


@dataclass(frozen=True)
class Link:
    source: Entity
    column: str
    target: Entity
    key: str

    @property
    def type(self) -> str:
        """OF_CUSTOMER for `customer_id`, HAS_MANAGER for `manager_id`, and SOLD_BY for `sold_by`."""
        role = ID.sub("", self.column)
        if self.column == self.key or _names_table(self.column, self.target, self.key, exactly=True):
            many = self.source.columns[self.column].kind.startswith("list")
            return f"{'HAS' if many else 'OF'}_{self.target.noun.upper()}"
        return (
            role.upper() if role.endswith(("_by", "_to")) else f"HAS_{singular(role or self.column).upper()}"
        )

    def follow(self) -> tuple[list[tuple[int, int]], list[tuple[int, Any]]]:
        """The pairs of rows that it joins, and the references that lead nowhere."""
        pairs, dangling = [], []
        for row, value in self.source.references(self.column):
            rows = self.target.rows(self.key, value)
            if len(rows) > 1:
                first, second = (self.target.table.places[twin] for twin in rows[:2])
                raise CourseError(
                    f"{second}: the {self.key} {value!r} is also at {first.rpartition(', ')[2]}, so "
                    f"{self.source.table.places[row]} could mean either. Give each row its own {self.key}, "
                    f'or pass links={{"{self.source.table.name}.{self.column}": None}}.'
                )
            if rows:
                pairs.append((row, rows[0]))
            else:
                dangling.append((row, value))
        return pairs, dangling


def singular(name: str) -> str:
    return name if name.endswith("a") else singularize(name) or name  # data, not datum


def find_link(source: Entity, column: str, keys: Mapping[Entity, str | None]) -> Link | None:
    """Whole numbers overlap by chance, so they link only by name. Ids such as C-17 speak for themselves."""
    values = {value for _, value in source.references(column)}
    if not values or not all(type(value) in (str, int) for value in values):
        return None
    named, alike = [], []
    for target, key in keys.items():
        for name in target.columns:
            if (target, name) != (source, column) and _names_table(column, target, name):
                unique = name == key or _is_unique(target, name)
                if unique and (target is not source or (name == key and column != keys[source])):
                    named.append(Link(source, column, target, name))
        if key is None or column == keys[source]:
            continue
        link = Link(source, column, target, key)
        if target is source and OWN_TABLE.search(column) and not re.search(r"_(count|level|age)$", column):
            alike.append(link)
        elif target is not source and column == key and ID.search(key) and key not in ("id", "code", "no"):
            named.append(link)
        elif ID.search(key) and not any(str(value).isdigit() or len(str(value)) < 2 for value in values):
            alike.append(link)
    return _confirmed(named, values) or _confirmed(alike, values)


def _confirmed(links: Sequence[Link], values: set[Any]) -> Link | None:
    """The one link that finds the most values, if that is at least half of them."""
    scores = []
    for link in dict.fromkeys(links):
        found = sum(bool(link.target.rows(link.key, value)) for value in values)
        if 2 * found >= len(values):
            closeness = len(link.target.noun) if _names_table(link.column, link.target, link.key) else 0
            scores.append(((closeness, found, link.key == link.target.key), link))
    best = [link for score, link in scores if score == max(score for score, _ in scores)]
    return best[0] if len(best) == 1 else None


def _names_table(column: str, target: Entity, key: str, exactly: bool = False) -> bool:
    """Whether `billing_customer_id`, `customer` or `customer_email` can mean this column of customers."""
    noun = "_?".join(map(re.escape, target.noun.split("_")))
    part = re.sub(f"^{noun}_?", "", key)
    if ID.search(key) or part == "id":  # but `customers` alone may be a count
        ending = f"(_?({re.escape(part)}|ids?))?" if ID.search(column) or "_" not in column else "_?id"
    else:
        ending = f"(_{re.escape(part)})?" if part in ("name", "title", "") else f"_{re.escape(part)}"
    return bool(re.fullmatch(f"{'' if exactly else '(.*_)?'}{noun}{ending}", column))


def _is_unique(entity: Entity, column: str) -> bool:
    values = [str(value) for value in entity.columns[column].values if value is not None]
    return len(set(values)) == len(values)


def _loosely(value: Any) -> str:
    text = str(value).casefold()
    return text.lstrip("0") or "0" if text.isdigit() else text
