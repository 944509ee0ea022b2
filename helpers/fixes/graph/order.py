"""Making a query's answer the same on any engine, by settling each order that Cypher leaves open.

Rows that tie, rows with no ORDER BY, and rows that go into a list are sorted by their own values.
"""

from typing import Any

from helpers.fixes.graph.cypher import Edit, aggregates, around, edited, variables
from helpers.fixes.graph.expressions import Scope
from helpers.fixes.graph.guard import Guard
from helpers.fixes.graph.schema import KINDS
from helpers.fixes.graph.values import properties

SORTS = (*KINDS.values(), "list", "any")


class Settled:
    """With `backwards`, ties fall the other way. With `nulls_last`, DESC no longer puts nulls first."""

    def __init__(self, guard: Guard, backwards: bool = False, nulls_last: bool = False) -> None:
        self.guard, self.backwards, self.nulls_last = guard, backwards, nulls_last
        self.edits: list[Edit] = []
        self.chooses = False  # whether a sort decides what is in the answer, and not only its order
        self.limit: int | None = None
        self.columns = {name: name for name in guard.columns}  # each one's name in `code`
        self._union(guard.tree, "answer")
        for tree in guard.tree.iter_subtrees():
            first, second = (tree.children + [None, None])[:2]
            if tree.data == "call":
                self._union(second, "rows")
            elif tree.data == "subquery" and second.data == "union":
                self._union(second, "list" if first.upper().startswith("COLLECT") else "rows")
            elif tree.data == "gather":
                self._gather(tree)
            elif tree.data == "function" and first.lower() == "round" and second not in (None, "*"):
                # An average of 3.925 must round the same way when its sum came out as 3.92499999999999.
                self.edits += around(second, "round(", ", 10)")
        self.code = edited(guard.code, self.edits)

    def _union(self, union: Any, gives: str) -> None:
        for query in union.children:
            order = ""  # why the rows so far are in order: "sorted", "listed" or not at all
            for clause in query.children:
                if clause.data in ("with", "result"):
                    order = self._projection(clause, order, gives if clause.data == "result" else "rows")
                elif clause.data == "unwind" and not order:
                    scope, order = self.guard.scopes[id(clause)][0], "listed"
                    self._insert(clause.meta.start_pos, self._sort(scope, set(scope)))
                elif clause.data == "call" and any(clause.find_data("order")):
                    order = "sorted"
                elif clause.data != "unwind" and order == "listed":
                    order = ""

    def _projection(self, clause: Any, order: str, gives: str) -> str:
        """Settle a WITH or a RETURN whose rows come in `order`, and give the order that they leave in."""
        columns, order_by, skip, limit = clause.children[0].children
        before, after = self.guard.scopes[id(columns)]
        names = self._names(columns, gives)
        keys = self._keys({names.get(name, name): value for name, value in after.items()})
        collected = variables(columns) if gives == "list" and not order_by else set()
        for call in columns.find_data("function"):
            collected |= variables(call) if call.children[0].lower() == "collect" else set()
        if not order:
            self._insert(clause.meta.start_pos, self._sort(before, collected))
        if order == "listed" and aggregates(columns):
            order = ""
        if order_by:
            self.chooses = self.chooses or bool(skip or limit or gives != "answer")
            for key in order_by.children:
                self._key(key, names)
            direction = " DESC" if self.backwards else ""
            self._insert(order_by.meta.end_pos, "".join(f", {key}{direction}" for key in keys))
        elif keys and not order and (skip or limit or gives == "answer"):
            self._insert(columns.meta.end_pos, f" ORDER BY {', '.join(keys)} ")
        count = limit.children[0] if limit else ""
        if gives == "answer" and count.isdecimal() and len(self.guard.tree.children) == 1:
            self.limit = int(count)  # One row more shows whether it left any out.
            self.edits.append((limit.children[0].start_pos, limit.meta.end_pos, str(self.limit + 1)))
        return "" if count == "1" else "sorted" if order_by else order

    def _names(self, columns: Any, gives: str) -> dict[str, str]:
        """Each column's name by its expression. One that has none gets one, to sort rows by."""
        names = {}
        for place, column in enumerate(columns.children):
            if column == "*" or column.children[0].data == "variable":
                continue
            expression, alias = column.children
            names[self.guard.spelling(expression)] = name = str(alias or f"column{place}_")
            if not alias:
                names[self.guard.text(expression)] = name
                self._insert(column.meta.end_pos, f" AS {name} ")
                if gives == "answer" and self.guard.text(expression) in self.columns:
                    self.columns[self.guard.text(expression)] = name
        return names

    def _key(self, key: Any, names: dict[str, str]) -> None:
        expression = key.children[0]
        text = self.guard.text(expression)
        descending = "DESC" in self.guard.text(key)[len(text) :].upper()
        if name := names.get(self.guard.spelling(expression)):
            text = f"`{name}`"
            self.edits.append((expression.meta.start_pos, expression.meta.end_pos, f"{text} "))
        if self.nulls_last and descending:
            self._insert(key.meta.start_pos, f"({text}) IS NULL, ")

    def _gather(self, tree: Any) -> None:
        """[(a)-->(b) | b.name] cannot be sorted, but the same as a subquery can."""
        path, where, item = tree.children
        bar = self.guard.code.rindex("|", 0, item.meta.start_pos)
        sort = self._sort(self.guard.scopes[id(tree)][1], variables(item))
        self.edits.append((tree.meta.start_pos, path.meta.start_pos, "COLLECT { MATCH "))
        self.edits.append((bar, bar + 1, f" {sort} RETURN "))
        self.edits.append((tree.meta.end_pos - 1, tree.meta.end_pos, " }"))

    def _sort(self, scope: Scope, names: set[str]) -> str:
        """By variables and not by what is made of them, so that two lists from the same rows line up."""
        keys = self._keys({name: value for name, value in scope.items() if name in names})
        return f"WITH * ORDER BY {', '.join(keys)} " if keys else ""

    def _keys(self, scope: Scope) -> list[str]:
        keys = []
        for name, value in scope.items():
            parts = {f"`{name}`.`{key}`": part for key, part in properties(self.guard.schema, value).items()}
            keys += [key for key, part in {f"`{name}`": value, **parts}.items() if part.kind in SORTS]
        return keys

    def _insert(self, place: int, text: str) -> None:
        self.edits.append((place, place, text))
