"""Which column refers to which table. Its name proposes a link, and its values confirm it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from inflection import singularize

from helpers.errors import CourseError
from helpers.fixes.graph.tables.columns import Column
from helpers.fixes.graph.tables.rows import ID, Table

SUPERIOR = re.compile(r"(manager|supervisor|boss|mentor|referrer|referred_?by|reports_?to|^parent.*)(_?id)?$")


@dataclass(eq=False)
class Entity:
    """A table whose columns have their types."""

    table: Table
    columns: dict[str, Column]
    _indexes: dict[str, dict[str, list[int]]] = field(default_factory=dict)

    @cached_property
    def noun(self) -> str:
        return singular(self.table.name)

    @cached_property
    def keys(self) -> list[str]:
        """The columns that tell rows apart: `id`, `order_id` or `sku`, or else a unique first one."""
        own = sorted(filter(self.owns, self.columns), key=lambda name: not name.endswith("id"))
        keys = [name for name in own if name.endswith("id") or self.is_unique(name)]
        return keys or [name for name in list(self.columns)[:1] if self.is_unique(name)]

    def owns(self, column: str) -> bool:
        """Whether a heading says that it identifies this table's rows, and not another's."""
        return bool(ID.fullmatch(_squash(column).removeprefix(_squash(self.noun))))

    def is_unique(self, column: str) -> bool:
        values = [str(value) for value in self.columns[column].values if value is not None]
        return len(set(values)) == len(values)

    def rows(self, column: str, value: Any) -> list[int]:
        """The rows with this value. With no exact match, c-1 finds C-1, and 7 finds 007."""
        if column not in self._indexes:
            index = self._indexes[column] = {}
            for row, held in self.references(column):
                index.setdefault(f"={held}", []).append(row)
                index.setdefault(_loosely(held), []).append(row)
        index = self._indexes[column]
        return index.get(f"={value}") or index.get(_loosely(value), [])

    def references(self, column: str) -> Iterator[tuple[int, Any]]:
        for row, cell in enumerate(self.columns[column].values):
            for value in dict.fromkeys(cell) if isinstance(cell, list) else [cell]:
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
        role = singular(ID.sub("", self.column)) or self.target.noun
        names_target = self.column == self.key or _squash(self.column) in self.spellings()
        if names_target and not self.target.noun.startswith(f"{role}_"):  # not OF_CUSTOMER_EXPORT_2030
            role = self.target.noun
        if role.endswith(("_by", "_to")):
            return role.upper()
        is_list = self.source.columns[self.column].kind.startswith("list")
        belongs = (role == self.target.noun or self.column == self.key) and not is_list
        return f"{'OF' if belongs else 'HAS'}_{role.upper()}"

    def spellings(self) -> set[str]:
        """The headings that name this table and key: `customer_id`, `customer_email`, `customer`."""
        noun = _squash(self.target.noun)
        part = _squash(self.key).removeprefix(noun)
        if self.key in self.target.keys or part in ("name", "title"):
            return {noun + part, noun, f"{noun}id", f"{noun}ids"}
        return {noun + part}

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


def find_link(source: Entity, column: str, entities: Collection[Entity]) -> Link | None:
    """The one best link that finds at least half of the column's values."""
    values = {value for _, value in source.references(column)}
    if not values or not all(type(value) in (str, int) for value in values):
        return None
    # Whole numbers overlap by chance. Ids such as C-17 do not, so they need no help from the heading.
    telling = not any(str(value).isdigit() or len(str(value)) < 2 for value in values)
    scores = {}
    for target in entities:
        for key in target.columns:
            link = Link(source, column, target, key)
            if evidence := _evidence(link, telling):
                found = sum(bool(target.rows(key, value)) for value in values)
                if 2 * found >= len(values):
                    scores[link] = (
                        evidence,
                        found,
                        key in target.keys[:1],
                        _weight(target, key) if key == column else (),
                    )
    best = [link for link, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def _evidence(link: Link, telling: bool) -> int:
    """How strongly the headings propose a link. 0 is not at all."""
    source, column, target, key = link.source, link.column, link.target, link.key
    if target is source and (column in source.keys or key not in source.keys):
        return 0
    words = column.split("_")
    endings = {"".join(words[start:]) for start in range(len(words))}  # `billing_customer_id`
    if not telling and len(words) > 1:
        endings.discard(target.noun)  # `days_since_order` is a number
    if endings & link.spellings() and (key in target.keys or target.is_unique(key)):
        return 3 + len(target.noun)  # `order_item_id` means order items rather than items
    if key not in target.keys:
        return 0
    if column in source.keys and _weight(source, column) > _weight(target, key):
        return 0
    if column == key and (key in ("sku", "isbn") or (ID.search(key) and ID.sub("", key))):
        return 2
    if telling and ID.search(key) and not (column in source.keys and source.owns(column)):
        return 1
    return 1 if target is source and SUPERIOR.search(column) and _is_hierarchy(link) else 0


def _weight(entity: Entity, key: str) -> tuple[Any, ...]:
    """Of two tables with one key, such as products and stock, the lighter one refers to the other."""
    has_names = any(name.endswith(("name", "title")) for name in entity.columns)
    references = sum(name.endswith("_id") and name not in entity.keys for name in entity.columns)
    return entity.owns(key), has_names, -references, len(entity.table.places), entity.table.name


def _is_hierarchy(link: Link) -> bool:
    """An employee's manager is an employee, but a department's is not a department, whatever the numbers."""
    above = {row: [superior] for row, superior in link.follow()[0] if row != superior}
    try:
        TopologicalSorter(above).prepare()
    except CycleError:
        return False
    has_top = not all(link.source.columns[link.column].values)
    return has_top or not link.source.is_unique(link.column)


def _squash(name: str) -> str:
    return name.replace("_", "")


def _loosely(value: Any) -> str:
    text = str(value).casefold()
    return f"~{text.lstrip('0') if text.isdigit() else text}"
