"""The patterns and conditions of a typed query's Cypher. No text from a model is written into it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from helpers.fixes.graph.schema import Schema
from helpers.fixes.graph.typed.fields import Field, Path, hops_from, starts, title_of
from helpers.fixes.graph.typed.filters import Filter, Period

Scope = dict[Path, tuple[str, str]]  # the variables of the node and the relationship that each path ends at


class Writer:
    def __init__(self, schema: Schema, subject: str) -> None:
        self.schema, self.subject = schema, subject
        self.parameters: dict[str, Any] = {}
        self.letters: Counter[str] = Counter()
        self.record = self._new(subject)
        self.scope: Scope = {(): (self.record, self.record)}
        self.start = f"MATCH ({self.record}:`{subject}`)"
        if subject not in schema.nodes:
            ends = {path: self._new(path[0].label) for path in starts(schema, subject)}
            self.scope |= {path: (node, self.record) for path, node in ends.items()}
            end, start = (f"({node}:`{path[0].label}`)" for path, node in ends.items())
            self.start = f"MATCH {start}-[{self.record}:`{subject}`]->{end}"

    def match(self, group: Field | None, tests: Sequence[Sequence[Filter]]) -> str:
        """The records that pass every test. The nodes on the way to their group are shared with the tests."""
        clauses = [self.start, *self._follow(group.path if group else (), self.scope)]
        if tests:
            clauses.append("WHERE " + " AND ".join(self._test(test) for test in tests))
        return " ".join(clauses)

    def variable(self, field: Field, scope: Scope | None = None) -> str:
        node, relationship = (scope or self.scope)[field.path]
        return node if field.owner in self.schema.nodes else relationship

    def value(self, field: Field, scope: Scope | None = None) -> str:
        return f"{self.variable(field, scope)}.`{field.name}`"

    def description(self) -> str:
        """Columns for a record. One with no name, such as a room, also gets the names next to it."""
        names = []
        if self.subject not in self.schema.nodes:
            for (hop,) in starts(self.schema, self.subject):
                if title := title_of(self.schema, hop.label):
                    names.append(f"[{'endNode' if hop.forward else 'startNode'}({self.record}).{title.name}]")
        elif not title_of(self.schema, self.subject):
            for hop in hops_from(self.schema.relationships, self.subject):
                if title := title_of(self.schema, hop.label):
                    scope: dict[Path, tuple[str, str]] = {(): self.scope[()]}
                    (match,) = self._follow((hop,), scope)
                    names.append(f"COLLECT {{ {match} RETURN {scope[hop,][0]}.{title.name} LIMIT 2 }}")
        return f"{self.record} AS record" + (f", [{', '.join(names)}] AS names" if names else "")

    def _test(self, filters: Sequence[Filter]) -> str:
        scope = dict(self.scope)
        clauses = [clause for one in filters for clause in self._follow(one.field.path, scope)]
        conditions = " AND ".join(self._condition(one, scope) for one in filters if one.field.name)
        if clauses:
            test = f"EXISTS {{ {' '.join(clauses)}{' WHERE ' if conditions else ''}{conditions} }}"
            return f"NOT {test}" if filters[0].is_negative else test
        return f"NOT coalesce({conditions or 'true'}, false)" if filters[0].is_negative else conditions

    def _follow(self, path: Path, scope: Scope) -> list[str]:
        """A MATCH for each hop that `scope` has not taken yet."""
        clauses = []
        for length, hop in enumerate(path, 1):
            if path[:length] not in scope:
                here, there, kind = scope[path[: length - 1]][0], self._new(hop.label), hop.link[1]
                link = self._new(kind) if kind in self.schema.relationship_properties else ""
                arrow = f"-[{link}:`{kind}`]->" if hop.forward else f"<-[{link}:`{kind}`]-"
                clauses.append(f"MATCH ({here}){arrow}({there}:`{hop.label}`)")
                scope[path[:length]] = there, link
        return clauses

    def _condition(self, one: Filter, scope: Scope) -> str:
        """For a negative filter, this is what must not be found."""
        stored = self.value(one.field, scope)
        if one.op in ("is missing", "is known"):
            return f"size({stored}) > 0" if one.field.kind == "list" else f"{stored} IS NOT NULL"
        item, op = "item" if one.field.kind == "list" else stored, one.op.replace("!=", "=")
        choices = [self._comparison(item, op, value) for value in one.values]
        either = choices[0] if len(choices) == 1 else f"({' OR '.join(choices)})"
        return f"any(item IN {stored} WHERE {either})" if one.field.kind == "list" else either

    def _comparison(self, stored: str, op: str, value: Any) -> str:
        if op == "contains":
            return f"toLower(toString({stored})) CONTAINS {self._parameter(value)}"
        if not isinstance(value, Period):
            return f"{stored} {op} {self._parameter(value)}"
        if op == "=":
            return f"({stored} >= {self._parameter(value.start)} AND {stored} < {self._parameter(value.end)})"
        edge = value.start if op in ("<", ">=") else value.end
        return f"{stored} {'<' if '<' in op else '>='} {self._parameter(edge)}"

    def _parameter(self, value: Any) -> str:
        name = f"p{len(self.parameters) + 1}"
        self.parameters[name] = value
        return f"${name}"

    def _new(self, owner: str) -> str:
        """A variable that is not in use yet: a, and then a2."""
        letter = owner[0].lower() if owner[0].isascii() else "n"
        self.letters[letter] += 1
        return letter if self.letters[letter] == 1 else f"{letter}{self.letters[letter]}"
