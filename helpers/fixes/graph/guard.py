"""Holding a query to the schema. A database answers a misspelt label or a reversed arrow with a zero.

`Guard` walks the query's clauses and patterns, and keeps track of what each variable can be.
"""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

from lark import Tree

from helpers.fixes.graph.cypher import aggregates, parse, variables
from helpers.fixes.graph.expressions import BOOLEAN, Expressions, Filter, Scope, and_parts
from helpers.fixes.graph.limits import MAX_CHARACTERS, check_size
from helpers.fixes.graph.schema import QueryError, Schema
from helpers.fixes.graph.values import Value, joins, one_of, patterns, read, unknown

NOT_NULL = re.compile(r"^\w+\s+IS\s+NOT\s+NULL$", re.IGNORECASE)
CROSSED = (
    "Parts of the pattern are not joined, so each row of one is paired with every row of the other. "
    "If one should filter the other, join them with a relationship."
)


class Guard(Expressions):
    def __init__(self, schema: Schema, cypher: str) -> None:
        if len(cypher) > MAX_CHARACTERS:
            raise QueryError(f"The query is over the limit of {MAX_CHARACTERS:,} characters.")
        super().__init__(schema, cypher)
        self.scopes: dict[int, tuple[Scope, Scope]] = {}  # before and after a part of the tree, by its id
        try:
            self.tree = parse(self.code).children[0]
            check_size(self.tree, self.code)
            self.columns = self.visit(self.tree, {})
        except RecursionError:
            raise QueryError("The query is nested too deeply.") from None

    # Clauses

    def _union(self, tree: Tree, scope: Scope, *queries: Tree) -> Scope:
        parts = [self.visit(query, scope) for query in queries]
        return {name: one_of(part.get(name, Value()) for part in parts) for name in parts[0]}

    def _query(self, tree: Tree, scope: Scope, *clauses: Tree) -> Scope:
        imported, scope = scope, {}
        for is_match, group in groupby(clauses, key=lambda clause: clause.data == "match"):
            run = list(group)
            if is_match and _crossed(run, scope, set(imported | scope)):
                self.notes.append(CROSSED)
            for clause in run:
                scope = self.visit(clause, imported | scope)
        return scope

    def _call(self, tree: Tree, scope: Scope, imports: Any, body: Any) -> Scope:
        given = set(imports.children if imports else ())
        for query in body.children:  # or a first WITH names what it takes from outside
            if query.children[0].data == "with":
                columns = query.children[0].children[0].children[0]
                given |= {"*"} if columns.children[0] == "*" else variables(columns)
        return scope | self.visit(body, {name: v for name, v in scope.items() if given & {name, "*"}})

    def _unwind(self, tree: Tree, scope: Scope, items: Tree, name: str) -> Scope:
        value = self.visit(items, scope)
        self.scopes[id(tree)] = scope, scope
        return scope | {name: value.item if value.kind == "list" else value}

    def _with(self, tree: Tree, scope: Scope, projection: Any, where: Tree | None = None) -> Scope:
        columns, order, _, _ = projection.children
        after = dict(sorted(scope.items())) if columns.children[0] == "*" else {}
        expressions = []
        for expression, alias in (column.children for column in columns.children if column != "*"):
            name = expression.children[0] if expression.data == "variable" else self.text(expression)
            after[str(alias or name)] = self.visit(expression, scope)
            expressions.append(expression)
        grouped = aggregates(columns) or self.text(columns).upper().split()[0] == "DISTINCT"
        if columns.children[0] == "*" and aggregates(columns):
            raise QueryError("Beside an aggregate, name the variables to group by in place of *.")
        visible = after if grouped else scope | after
        for key in (key.children[0] for key in order.children) if order else ():
            is_column = self.spelling(key) in map(self.spelling, expressions)
            if key.data == "literal" or (aggregates(key) and not is_column):
                raise QueryError("ORDER BY cannot sort by that. Make it a column, and use the column's name.")
            self.visit(key, scope if is_column and key.data != "variable" else visible)
        self.scopes[id(columns)] = scope, after
        self.require(where, visible, {})
        names = [self.text(part.children[0]) for part in and_parts(where) if NOT_NULL.match(self.text(part))]
        return {n: replace(value, optional=False) if n in names else value for n, value in after.items()}

    _result = _with

    def _match(self, tree: Any, outer: Scope, paths: Any, where: Tree | None) -> Scope:
        scope = dict(outer)
        parts = []
        for named in paths.children:
            name, path = named.children
            parts += self.bind(path, scope)
            scope |= {name: Value()} if name else {}
        for part in and_parts(where):  # WHERE n:Hotel says as much as (n:Hotel)
            if part.data == "has_label" and part.children[0].data == "variable":
                self.node(part.children[0].children[0], part.children[1:], scope)
        self.conditions(parts, where, scope)
        if self.text(tree).upper().startswith("OPTIONAL"):
            scope = {name: replace(value, optional=True) for name, value in scope.items()} | outer
        return {name: value for name, value in scope.items() if not name.startswith(" ")}

    # Patterns

    def bind(self, path: Any, scope: Scope) -> list[tuple[str, Any, Any]]:
        """Add a path's variables to `scope`. Gives (variable, property map, WHERE) for each of its parts."""
        parts: list[tuple[str, Any, Any]] = []
        links = []
        for part in path.children:
            detail = part if part.data == "node" else part.children[1]
            name, labels, *hops, entries, where = detail.children if detail else [None] * 5
            name = name or f" {part.meta.start_pos}"
            if name in scope and scope[name].optional and (parts or len(path.children) == 1):
                # ArcadeDB would take a null for a new variable, and match anything.
                raise QueryError(
                    f"{name} may be null here. Start the pattern from it, or first keep only the rows that "
                    f"have it: WITH * WHERE {name} IS NOT NULL."
                )
            parts.append((name, entries, where))
            if part.data == "node":
                self.node(name, labels.children if labels else [], scope)
                continue
            types = frozenset(kind for _, kind, _ in self.schema.relationships)
            if labels and (strange := sorted(set(labels.children) - types)):
                raise unknown("relationship", strange[0], patterns(self.schema))
            link = Value("relationship", frozenset(labels.children) if labels else types)
            scope[name] = Value("list", inner=link) if hops[0] else link
            links.append((len(parts) - 1, link, part.children[::2], _hops(hops[0])))
        for place, link, arrows, lengths in [*links, *reversed(links)]:
            left, right = parts[place - 1][0], parts[place + 1][0]
            pairs = joins(self.schema, scope[left], link, scope[right], arrows, lengths)
            scope[left] = Value("node", frozenset(start for start, _ in pairs))
            scope[right] = Value("node", frozenset(end for _, end in pairs))
        return parts

    def node(self, name: str, labels: list[str], scope: Scope) -> None:
        if strange := [label for label in labels if label not in self.schema.nodes]:
            raise unknown("label", strange[0], self.schema.nodes)
        before = scope.get(name, Value())
        before.expect("node")
        possible = before.names or frozenset(self.schema.nodes)
        scope[name] = Value("node", possible & set(labels) if labels else possible)
        if not scope[name].names:
            raise QueryError(f"{name} is a {' or '.join(sorted(possible))}, so it cannot be a {labels[0]}.")

    def conditions(self, parts: list[tuple[str, Any, Any]], where: Tree | None, scope: Scope) -> None:
        together: dict[str, list[Filter]] = {}
        for name, entries, condition in parts:
            for key, wanted in (entry.children for entry in entries.children) if entries else ():
                stored = read(self.schema, scope[name].inner or scope[name], key)
                found = self.compare(stored, "=", self.visit(wanted, scope))
                together.setdefault(f"{name}.{key}", []).extend(found if wanted.data == "literal" else [])
            self.require(condition, scope, together)
        self.require(where, scope, together)

    def _has_label(self, tree: Tree, scope: Scope, value: Tree, label: str) -> Value:
        self.visit(value, scope).expect("node")
        self.node("", [label], {})
        return BOOLEAN

    def _gather(self, tree: Tree, outer: Scope, path: Tree, where: Tree | None, item: Tree | None) -> Value:
        scope = dict(outer)
        self.conditions(self.bind(path, scope), where, scope)
        self.scopes[id(tree)] = outer, scope
        return Value("list", inner=self.visit(item, scope))

    def _predicate(self, tree: Tree, scope: Scope, path: Tree) -> Value:
        if new := sorted(variables(path) - set(scope)):
            raise QueryError(f"A bare pattern cannot name {new[0]}. Use EXISTS {{ MATCH … }}.")
        self._gather(tree, scope, path, None, None)
        return Value()

    def _subquery(self, tree: Tree, scope: Scope, word: str, *clauses: Tree) -> Value:
        columns = self._query(tree, scope, *clauses)
        if word.upper().startswith("COLLECT"):
            return Value("list", inner=one_of(columns.values()))
        return Value("integer") if word.upper().startswith("COUNT") else BOOLEAN


def _hops(tree: Any) -> tuple[int, int]:
    least, dots, most = tree.children if tree else ("1", None, None)
    if not all(number.isdecimal() for number in (least, most) if number):
        raise QueryError("The length of a path is a whole number.")
    return int(least or 1), int((most if dots else least) or 1000)


def _crossed(matches: list[Any], scope: Scope, known: set[str]) -> bool:
    """Whether no shared variable or condition leads from one path of these MATCHes to another."""
    earlier = {name for name, value in scope.items() if value.kind in ("node", "relationship")}
    pieces, bridges = [earlier] if earlier else [], [known]
    for paths, where in (match.children for match in matches):
        pieces += map(variables, paths.children)
        bridges += map(variables, and_parts(where))
    reached = set(pieces[0]) if pieces else set()
    for _ in pieces + bridges:
        for names in pieces + bridges:
            reached |= names if names & reached else set()
    return not all(piece & reached for piece in pieces[1:])
