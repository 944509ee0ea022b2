"""Holding a query to the schema. A database answers a misspelt label or a reversed arrow with a zero.

`Guard` walks the query's tree, with one method for each rule of the grammar, and works out what each
expression can be. On the way it gathers the texts that the query looks for, which matches.py then tries.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from lark import Tree

from helpers.fixes.graph.cypher import FUNCTIONS, aggregates, lift, parse, variables
from helpers.fixes.graph.limits import MAX_CHARACTERS, check_size
from helpers.fixes.graph.schema import QueryError, Schema
from helpers.fixes.graph.values import (
    NUMBERS,
    Source,
    Value,
    joins,
    one_of,
    patterns,
    properties,
    read,
    unknown,
)

Scope = dict[str, Value]
BOOLEAN = Value("boolean")
OF_TEXT = ("tolower", "toupper", "trim", "ltrim", "rtrim", "left", "right", "substring", "replace", "split")
NOT_NULL = re.compile(r"^\w+\s+IS\s+NOT\s+NULL$", re.IGNORECASE)
CROSSED = (
    "Parts of the pattern are not joined, so each row of one is paired with every row of the other. "
    "If one should filter the other, join them with a relationship."
)
DIVIDED = "Dividing whole numbers drops the fraction. To keep it, use toFloat()."


@dataclass(frozen=True)
class Filter:
    stored: tuple[Source, ...]
    operator: str
    wanted: Source


class Guard:
    def __init__(self, schema: Schema, cypher: str) -> None:
        if len(cypher) > MAX_CHARACTERS:
            raise QueryError(f"The query is over the limit of {MAX_CHARACTERS:,} characters.")
        self.schema = schema
        self.code, self.texts = lift(cypher)
        self.notes: list[str] = []
        self.filters: list[Filter] = []
        self.together: list[list[Filter]] = []  # filters that one value must pass at once
        self.scopes: dict[int, tuple[Scope, Scope]] = {}  # before and after a part of the tree, by its id
        try:
            self.tree = parse(self.code).children[0]
            check_size(self.tree, self.code)
            self.columns = self.visit(self.tree, {})
        except RecursionError:
            raise QueryError("The query is nested too deeply.") from None

    def visit(self, tree: Any, scope: Scope) -> Any:
        """A clause gives the variables that follow it. An expression gives a Value."""
        return tree and getattr(self, f"_{tree.data}")(tree, scope, *tree.children)

    def text(self, tree: Any) -> str:
        return self.code[tree.meta.start_pos : tree.meta.end_pos]

    def spelling(self, tree: Any) -> str:
        """Equal for count(h) and COUNT( h )."""
        return re.sub(r"\s+|\w+(?=\()", lambda match: match[0].strip().lower(), self.text(tree))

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
        given = (
            set(scope) if imports and imports.children == ["*"] else set(imports.children if imports else ())
        )
        for query in body.children:  # or a first WITH names what it takes from outside
            if query.children[0].data == "with":
                columns = query.children[0].children[0].children[0]
                given |= set(scope) if columns.children[0] == "*" else variables(columns)
        return scope | self.visit(body, {name: value for name, value in scope.items() if name in given})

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
        visible = after if grouped else scope | after
        for key in (key.children[0] for key in order.children) if order else ():
            is_column = self.spelling(key) in map(self.spelling, expressions)
            if key.data == "literal" or (aggregates(key) and not is_column):
                raise QueryError("ORDER BY cannot sort by that. Make it a column, and use the column's name.")
            self.visit(key, scope if is_column and key.data != "variable" else visible)
        self.scopes[id(columns)] = scope, after
        self.require(where, visible, {})
        names = [self.text(part.children[0]) for part in _and_parts(where) if NOT_NULL.match(self.text(part))]
        return {n: replace(value, optional=False) if n in names else value for n, value in after.items()}

    _result = _with

    def _match(self, tree: Any, outer: Scope, paths: Any, where: Tree | None) -> Scope:
        scope = dict(outer)
        parts = []
        for named in paths.children:
            name, path = named.children
            parts += self.bind(path, scope)
            scope |= {name: Value()} if name else {}
        for part in _and_parts(where):  # WHERE n:Hotel says as much as (n:Hotel)
            if part.data == "has_label" and part.children[0].data == "variable":
                self.node(part.children[0].children[0], part.children[1:], scope)
        self.conditions(parts, where, scope)
        if self.text(tree).upper().startswith("OPTIONAL"):
            scope = {name: replace(value, optional=True) for name, value in scope.items()} | outer
        return {name: value for name, value in scope.items() if not name.startswith(" ")}

    # Patterns

    def bind(self, path: Any, scope: Scope) -> list[tuple[str, Any, Any]]:
        """Add a path's variables to `scope`. Gives (variable, property map, WHERE) for each of its parts."""
        parts, links = [], []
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

    def require(self, where: Tree | None, scope: Scope, together: dict[str, list[Filter]]) -> None:
        for part in _and_parts(where):
            start = len(self.filters)
            self.visit(part, scope).expect("boolean")
            used = list(part.find_data("property"))
            if part.data == "compare" and len(used) == len(variables(part)) == len(self.filters) - start == 1:
                together.setdefault(self.text(used[0]), []).append(self.filters[-1])
        self.together += [filters for filters in together.values() if len(filters) > 1]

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

    # Comparisons

    def compare(self, left: Value, operator: str, right: Value) -> list[Filter]:
        """Values of different kinds are never equal, and a database does not say so."""
        kinds = {left.kind, right.kind}
        if "null" in kinds:
            raise QueryError("A comparison with null is never true. Use IS NULL or IS NOT NULL.")
        if len(kinds) > 1 and "any" not in kinds and kinds != set(NUMBERS):
            dates = " Write a date as date('2030-01-15'), and a time as datetime('2030-01-15T09:00')."
            advice = dates if kinds & {"date", "datetime"} else ""
            raise QueryError(f"The query compares {left} with {right}, which never match.{advice}")
        if operator in ("<", "<=", ">", ">="):
            if "duration" in kinds:
                raise QueryError("Durations have no order. Compare duration.inDays(a, b).days with a number.")
            return []
        if operator not in ("=", "<>"):
            left.expect("text")
        elif right.names or any(source.owner for source in right.sources):
            left, right = right, left
        wanted = [source for source in right.sources if not source.owner and source not in left.sources]
        if left.kind == "text" and left.names and operator in ("=", "<>"):  # from labels() or type()
            for source in wanted:
                if not source.steps and self.texts[source.name] not in left.names:
                    raise unknown("label or type", self.texts[source.name], sorted(left.names))
        stored = tuple(source for source in left.sources if source.owner)
        found = [Filter(stored, operator, source) for source in wanted if stored]
        self.filters += found
        return found

    def _compare(self, tree: Tree, scope: Scope, *parts: Any) -> Value:
        values = [self.visit(part, scope) for part in parts[::2]]
        for left, operator, right in zip(values, parts[1::2], values[1:], strict=False):
            self.compare(left, " ".join(operator.upper().split()), right)
        return BOOLEAN

    def _member(self, tree: Tree, scope: Scope, item: Tree, items: Tree) -> Value:
        self.compare(self.visit(item, scope), "=", self.item_of(items, scope))
        return BOOLEAN

    def _both(self, tree: Tree, scope: Scope, *parts: Tree) -> Value:
        for part in parts:
            self.visit(part, scope).expect("boolean")
        return BOOLEAN

    _either = _negation = _both

    def _is_null(self, tree: Tree, scope: Scope, value: Tree) -> Value:
        self.visit(value, scope)
        return BOOLEAN

    def _has_label(self, tree: Tree, scope: Scope, value: Tree, label: str) -> Value:
        self.visit(value, scope).expect("node")
        self.node("", [label], {})
        return BOOLEAN

    def _case(self, tree: Tree, scope: Scope, subject: Tree | None, *parts: Any) -> Value:
        *branches, otherwise = parts
        results = [self.visit(otherwise, scope) or Value("null")]
        compared = self.visit(subject, scope)
        for test, result in (branch.children for branch in branches):
            self.compare(compared or BOOLEAN, "=", self.visit(test, scope))
            results.append(self.visit(result, scope))
        return one_of(results)

    # Values

    def _literal(self, tree: Tree, scope: Scope, token: Any) -> Value:
        if token.type == "PARAMETER":
            if token[1:] not in self.texts:
                raise QueryError(f"{token} has no value. Write the value into the query.")
            return Value("text", sources=(Source("", token[1:]),))
        if token.type == "NUMBER":
            if len(token) > 30:
                raise QueryError("A number in the query is too long.")
            return Value("integer" if token.isdecimal() else "float")
        return Value("null") if token.upper() == "NULL" else BOOLEAN

    def _variable(self, tree: Tree, scope: Scope, name: str) -> Value:
        if name not in scope:
            raise unknown("variable", name, [known for known in scope if not known.startswith(" ")])
        return scope[name]

    def _group(self, tree: Tree, scope: Scope, inner: Tree) -> Value:
        return self.visit(inner, scope)

    def _minus(self, tree: Tree, scope: Scope, sign: str, inner: Tree) -> Value:
        return Value(self.visit(inner, scope).kind)

    def _property(self, tree: Tree, scope: Scope, owner: Tree, name: str) -> Value:
        return read(self.schema, self.visit(owner, scope), name)

    def _index(self, tree: Tree, scope: Scope, owner: Tree, key: Tree) -> Value:
        value, index = self.visit(owner, scope), self.visit(key, scope)
        if index.kind == "text" and self.text(key)[1:] in self.texts:
            return read(self.schema, value, self.texts[self.text(key)[1:]])
        return replace(value.item, optional=True)

    def _slice(self, tree: Tree, scope: Scope, owner: Tree, *ends: Tree) -> Value:
        for end in filter(None, ends):
            self.visit(end, scope).expect("integer")
        return Value("list", inner=self.item_of(owner, scope))

    def _items(self, tree: Tree, scope: Scope, *items: Tree) -> Value:
        return Value("list", inner=one_of([self.visit(item, scope) for item in items]))

    def _map(self, tree: Tree, scope: Scope, *entries: Any) -> Value:
        fields = {entry.children[0]: self.visit(entry.children[1], scope) for entry in entries}
        return Value("map", fields=fields)

    def _pick(self, tree: Tree, scope: Scope, name: str, *picked: Any) -> Value:
        owner, fields = self._variable(tree, scope, name), {}
        for part in picked:
            if isinstance(part, Tree):
                fields[part.children[0]] = self.visit(
                    part.children[1] if part.data == "entry" else part, scope
                )
            else:
                fields |= (
                    properties(self.schema, owner) if part == "*" else {part: read(self.schema, owner, part)}
                )
        return Value("map", fields=fields) if owner.kind != "any" else Value()

    def item_of(self, items: Tree, scope: Scope) -> Value:
        value = self.visit(items, scope)
        value.expect("list")
        return value.item

    def _loop(self, tree: Tree, scope: Scope, name: str, items: Tree, where: Any, result: Any) -> Value:
        scope = scope | {name: self.item_of(items, scope)}
        self.require(where, scope, {})
        return Value("list", inner=self.visit(result, scope) or scope[name])

    def _quantifier(self, tree: Tree, scope: Scope, name: str, items: Tree, where: Tree) -> Value:
        self._loop(tree, scope, name, items, where, None)
        return BOOLEAN

    def _reduce(self, tree: Tree, scope: Scope, total: str, first: Tree, *loop: Any) -> Value:
        self.visit(first, scope)
        self._loop(tree, scope | {total: Value()}, loop[0], loop[1], None, loop[2])
        return Value()

    def _arithmetic(self, tree: Tree, scope: Scope, first: Tree, operator: str, second: Tree) -> Value:
        left, right = self.visit(first, scope), self.visit(second, scope)
        kinds = {left.kind, right.kind}
        if kinds == {"integer"} and operator == "/":
            self.notes.append(DIVIDED)
        if kinds <= set(NUMBERS):
            return Value("integer" if kinds == {"integer"} and operator != "^" else "float")
        if operator == "+" and "list" in kinds:
            return Value("list", inner=one_of(v.item if v.kind == "list" else v for v in (left, right)))
        if operator == "+" and "text" in kinds and kinds <= {"text", *NUMBERS}:
            return self.derived(tree, first, left)
        if not kinds & {"any", "null", "duration"} or ("text" in kinds and operator != "+"):
            raise QueryError(f"Cypher has no {operator} between {left} and {right}.")
        return Value(left.kind if left.kind in ("date", "datetime") else "any")

    def _function(self, tree: Tree, scope: Scope, name: str, *arguments: Any) -> Value:
        name, kind = name.lower(), FUNCTIONS[name.lower()]
        values = [self.visit(argument, scope) for argument in arguments if argument != "*"] or [Value()]
        first = values[0]
        if name == "sum" or (kind == "float" and name != "tofloat"):
            first.expect("float", "integer", "duration")
        if name == "exists" and not any(tree.find_data("predicate")):
            raise QueryError("exists() takes a pattern. For a property, use IS NOT NULL.")
        if name in OF_TEXT:
            first.expect("text")
            text = self.derived(tree, arguments[0], first) if arguments else first
            return Value("list", inner=text) if name == "split" else text
        if name == "properties":
            return Value("map", fields=properties(self.schema, first)) if first.names else first
        if kind == "its argument":
            return (
                one_of(values)
                if name == "coalesce"
                else Value("text")
                if name == "reverse" and first.kind == "text"
                else first
            )
        if kind == "an item":
            return replace(first.item, optional=True)
        named = Value("text", first.names)
        node = Value("node", frozenset(self.schema.nodes))
        items = {
            "collect": replace(first, optional=False),
            "range": Value("integer"),
            "labels": named,
            "nodes": node,
        }
        return named if name == "type" else Value(kind, inner=items.get(name))

    def derived(self, tree: Any, operand: Any, value: Value) -> Value:
        """A text made from `operand` and constants can be made again, from the same sources."""
        if any(variables(part) for part in tree.children if isinstance(part, Tree) and part is not operand):
            return Value("text")
        before = self.code[tree.meta.start_pos : operand.meta.start_pos]
        step = f"{before}v{self.code[operand.meta.end_pos : tree.meta.end_pos]}"
        return Value("text", sources=tuple(replace(s, steps=(*s.steps, step)) for s in value.sources))


def _and_parts(tree: Any) -> list[Any]:
    if tree and tree.data in ("both", "group"):
        return [part for child in tree.children for part in _and_parts(child)]
    return [tree] if tree else []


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
        bridges += map(variables, _and_parts(where))
    reached = set(pieces[0]) if pieces else set()
    for _ in pieces + bridges:
        for names in pieces + bridges:
            reached |= names if names & reached else set()
    return not all(piece & reached for piece in pieces[1:])
