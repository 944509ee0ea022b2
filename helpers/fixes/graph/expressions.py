"""Working out what each expression in a query can be, with one method for each rule of the grammar.

A text remembers where it came from. So when a stored text meets one from the query, however far apart
they were written, that comparison is noted as a Filter, which matches.py then tries.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

from lark import Tree

from helpers.fixes.graph.cypher import FUNCTIONS, lift, variables
from helpers.fixes.graph.schema import QueryError, Schema
from helpers.fixes.graph.values import NUMBERS, Source, Value, one_of, properties, read, unknown

Scope = dict[str, Value]
BOOLEAN = Value("boolean")
OF_TEXT = ("tolower", "toupper", "trim", "ltrim", "rtrim", "left", "right", "substring", "replace", "split")
DIVIDED = "Dividing whole numbers drops the fraction. To keep it, use toFloat()."


@dataclass(frozen=True)
class Filter:
    stored: tuple[Source, ...]
    operator: str
    wanted: Source


class Expressions:
    def __init__(self, schema: Schema, cypher: str) -> None:
        self.schema = schema
        self.code, self.texts = lift(cypher)
        self.notes: list[str] = []
        self.filters: list[Filter] = []
        self.together: list[list[Filter]] = []  # filters that one value must pass at once

    def visit(self, tree: Any, scope: Scope) -> Any:
        """A clause gives the variables that follow it. An expression gives a Value."""
        return tree and getattr(self, f"_{tree.data}")(tree, scope, *tree.children)

    def text(self, tree: Any) -> str:
        return self.code[tree.meta.start_pos : tree.meta.end_pos]

    def spelling(self, tree: Any) -> str:
        """Equal for count(h) and COUNT( h )."""
        return re.sub(r"\s+|\w+(?=\()", lambda match: match[0].strip().lower(), self.text(tree))

    def require(self, where: Tree | None, scope: Scope, together: dict[str, list[Filter]]) -> None:
        for part in and_parts(where):
            start = len(self.filters)
            self.visit(part, scope).expect("boolean")
            used = list(part.find_data("property"))
            if part.data == "compare" and len(used) == len(variables(part)) == len(self.filters) - start == 1:
                together.setdefault(self.text(used[0]), []).append(self.filters[-1])
        self.together += [filters for filters in together.values() if len(filters) > 1]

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
        owner = self._variable(tree, scope, name)
        fields: Scope = {}
        for part in picked:
            if part == "*":
                fields |= properties(self.schema, owner)
            elif isinstance(part, Tree):  # key: value, or a variable
                value = part.children[1] if part.data == "entry" else part
                fields[str(part.children[0])] = self.visit(value, scope)
            else:
                fields[part] = read(self.schema, owner, part)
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
        if name == "reverse" and first.kind == "text":
            return Value("text")
        if kind == "its argument":
            return one_of(values) if name == "coalesce" else first
        if kind == "an item":
            return replace(first.item, optional=True)
        if name == "collect":
            return Value("list", inner=replace(first, optional=False))
        if name == "nodes":
            return Value("list", inner=Value("node", frozenset(self.schema.nodes)))
        if name in ("type", "labels"):
            named = Value("text", first.names)
            return named if name == "type" else Value("list", inner=named)
        return Value(kind)

    def derived(self, tree: Any, operand: Any, value: Value) -> Value:
        """A text made from `operand` and constants can be made again, from the same sources."""
        if any(variables(part) for part in tree.children if isinstance(part, Tree) and part is not operand):
            return Value("text")
        before = self.code[tree.meta.start_pos : operand.meta.start_pos]
        step = f"{before}v{self.code[operand.meta.end_pos : tree.meta.end_pos]}"
        return Value("text", sources=tuple(replace(s, steps=(*s.steps, step)) for s in value.sources))


def and_parts(tree: Any) -> list[Any]:
    if tree and tree.data in ("both", "group"):
        return [part for child in tree.children for part in and_parts(child)]
    return [tree] if tree else []
