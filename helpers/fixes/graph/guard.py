"""Holding a query to the schema. A database answers a misspelt label or a reversed arrow with a zero.

`Guard` walks the query and works out what each variable can be. A text remembers where it came from, so
when a stored text meets one from the query, however far apart they were written, that is noted as a Filter.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from lark import Tree

from helpers.fixes.graph.cypher import FUNCTIONS, lift, parse, variables
from helpers.fixes.graph.limits import MAX_CHARACTERS, check_size
from helpers.fixes.graph.schema import QueryError, Schema
from helpers.fixes.graph.shapes import aggregates, and_parts, crossed, joins
from helpers.fixes.graph.values import NUMBERS, Source, Value, one_of, stored, unknown

Scope = dict[str, Value]
OF_TEXT = ("tolower", "toupper", "trim", "ltrim", "rtrim", "left", "right", "substring", "replace", "split")
DIVIDED = "Dividing whole numbers drops the fraction. To keep it, use toFloat()."
CROSSED = (
    "Parts of the pattern are not joined, so each row of one is paired with every row of the other. "
    "If one should filter the other, join them with a relationship."
)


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
        self.unnamed: dict[str, str] = {}  # a name for each column that has none, by its expression
        self.sorted_by: dict[int, str] = {}  # the column that a key of an ORDER BY repeats, by its place
        self.sorted_rows: dict[int, Scope] = {}  # the columns that an ORDER BY sorts, by its place
        self.tree = parse(self.code).children[0]
        try:
            check_size(self.tree, self.code)
            self.columns = self.clause(self.tree, {})
        except RecursionError:
            raise QueryError("The query is nested too deeply.") from None

    def text(self, tree: Any) -> str:
        return self.code[tree.meta.start_pos : tree.meta.end_pos]

    # Clauses. Each gives the variables that follow it.

    def query(self, clauses: list[Any], outer: Scope, scope: Scope) -> Scope:
        """Every clause sees `outer`. Only a first WITH, as in a CALL, can take from `scope`."""
        scope = scope if clauses[0].data == "with" else {}
        for is_match, group in groupby(clauses, key=lambda clause: clause.data == "match"):
            run = list(group)
            if is_match and crossed(run, scope, set(outer | scope)):
                self.notes.append(CROSSED)
            for clause in run:
                scope = self.clause(clause, outer | scope)
        return scope

    def union(self, queries: list[Any], outer: Scope, scope: Scope) -> Scope:
        parts = [self.query(query.children, outer, scope) for query in queries]
        return {name: one_of(part.get(name, Value()) for part in parts) for name in parts[0]}

    def clause(self, tree: Any, scope: Scope) -> Scope:
        match tree.data, *tree.children:
            case "union", *queries:
                return self.union(queries, scope, {})
            case "call", imports, body:
                given = set(imports.children if imports else ())
                outer = {name: value for name, value in scope.items() if given & {name, "*"}}
                return scope | self.union(body.children, outer, scope)
            case "unwind", items, name:
                value = self.value(items, scope)
                return scope | {name: value.item if value.kind == "list" else value}
            case "match", paths, where:
                names = {named.children[0]: Value() for named in paths.children if named.children[0]}
                after = self.match([named.children[1] for named in paths.children], where, scope | names)
                if self.text(tree).upper().startswith("OPTIONAL"):
                    return {name: replace(value, optional=True) for name, value in after.items()} | scope
                return after
        return self.projection(scope, *tree.children)

    def projection(self, scope: Scope, projection: Any, where: Any = None) -> Scope:
        columns, order, _, _ = projection.children
        after = dict(sorted(scope.items())) if columns.children[0] == "*" else {}
        if after and aggregates(columns):
            raise QueryError("Beside an aggregate, name the variables to group by in place of *.")
        names = {}
        for expression, name in (column.children for column in columns.children if column != "*"):
            if expression.data == "variable":
                name = name or expression.children[0]
            name = str(name or self.unnamed.setdefault(self.text(expression), f"column{len(self.unnamed)}_"))
            after[name] = self.value(expression, scope)
            names[self.spelling(expression)] = name
        grouped = aggregates(columns) or re.match(r"(?i)DISTINCT\b", self.text(columns))
        visible = after if grouped else scope | after
        for key in (key.children[0] for key in order.children) if order else ():
            self.sorted_rows[order.meta.start_pos] = after
            if self.spelling(key) in names and not (key.data == "variable" and key.children[0] in after):
                self.sorted_by[key.meta.start_pos] = names[self.spelling(key)]
            elif key.data == "literal" or aggregates(key):
                raise QueryError("ORDER BY cannot sort by that. Make it a column, and use the column's name.")
            else:
                self.value(key, visible)
        self.require(and_parts(where), visible, {})
        tested = [self.text(part.children[0]) for part in and_parts(where) if part.data == "not_null"]
        return after | {name: replace(after[name], optional=False) for name in tested if name in after}

    def spelling(self, tree: Any) -> str:
        """Equal for count(h) and COUNT( h )."""
        return re.sub(r"\s+|\w+(?=\()", lambda match: match[0].strip().lower(), self.text(tree))

    # Patterns

    def match(self, paths: list[Any], where: Any, outer: Scope) -> Scope:
        scope, conditions = dict(outer), and_parts(where)
        elements = [element for path in paths for element in self.bind(path, scope)]
        for part in conditions:  # WHERE n:Hotel says as much as (n:Hotel)
            if part.data == "has_label" and part.children[0].data == "variable":
                name, label = part.children[0].children[0], part.children[1]
                scope[name] = self.node(self.value(part.children[0], scope), [label])
        together: dict[str, list[Filter]] = {}
        for name, entries, condition in elements:
            conditions += and_parts(condition)
            for key, wanted in (entry.children for entry in entries.children) if entries else ():
                held = (scope[name].inner or scope[name]).read(key)
                found = self.compare(held, "=", self.value(wanted, scope))
                together.setdefault(f"{name}.{key}", []).extend(found if wanted.data == "literal" else [])
        self.require(conditions, scope, together)
        return {name: value for name, value in scope.items() if isinstance(name, str)}

    def bind(self, path: Any, scope: dict[Any, Value]) -> list[tuple[Any, Any, Any]]:
        """Add a path's variables to `scope`. Gives (variable, property map, WHERE) for each of its parts."""
        elements: list[tuple[Any, Any, Any]] = []
        links: list[tuple[Any, ...]] = []
        for place, part in enumerate(path.children):
            detail = part if part.data == "node" else part.children[1]
            name, labels, *hops, entries, where = detail.children if detail else [None] * 5
            name, labels = name or part.meta.start_pos, labels.children if labels else []
            if scope.get(name, Value()).optional and (place or len(path.children) == 1):
                raise QueryError(  # ArcadeDB would take a null for a new variable, and match anything.
                    f"{name} may be null here. Start the pattern from it, or first keep only the rows that "
                    f"have it: WITH * WHERE {name} IS NOT NULL."
                )
            elements.append((name, entries, where))
            if part.data == "node":
                scope[name] = self.node(scope.get(name, Value()), labels)
                continue
            types = {kind for _, kind, _ in self.schema.relationships}
            if strange := sorted(set(labels) - types):
                raise unknown("relationship", strange[0], self.schema.patterns)
            link = stored(self.schema, "relationship", labels or types)
            scope[name] = Value("list", inner=link) if hops[0] else link
            links.append((place, link, part.children[0], part.children[2], hops[0]))
        for place, *step in [*links, *reversed(links)]:  # Each end narrows the labels of the other.
            left, right = elements[place - 1][0], elements[place + 1][0]
            starts, ends = zip(*joins(self.schema, scope[left], scope[right], *step), strict=True)
            scope[left], scope[right] = (stored(self.schema, "node", set(end)) for end in (starts, ends))
        return elements

    def node(self, before: Value, labels: list[str]) -> Value:
        if strange := [label for label in labels if label not in self.schema.nodes]:
            raise unknown("label", strange[0], self.schema.nodes)
        possible = set(before.expect("node").names or self.schema.nodes)
        if labels and not possible & set(labels):
            raise QueryError(f"A {' or '.join(sorted(possible))} cannot also be a {labels[0]}.")
        return stored(self.schema, "node", possible & set(labels or possible))

    # Conditions

    def require(self, conditions: list[Any], scope: Scope, together: dict[str, list[Filter]]) -> None:
        """Conditions that must all hold. Those on one property of one variable are kept together."""
        for part in conditions:
            start = len(self.filters)
            self.value(part, scope).expect("boolean")
            used = list(part.find_data("property"))
            if part.data == "compare" and len(used) == len(variables(part)) == len(self.filters) - start == 1:
                together.setdefault(self.text(used[0]), []).append(self.filters[-1])
        self.together += [filters for filters in together.values() if len(filters) > 1]

    def compare(self, left: Value, operator: str, right: Value) -> list[Filter]:
        """Values of different kinds are never equal, and a database does not say so."""
        kinds = {left.kind, right.kind}
        if "null" in kinds:
            raise QueryError("A comparison with null is never true. Use IS NULL or IS NOT NULL.")
        if len(kinds) > 1 and "any" not in kinds and kinds != NUMBERS:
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
        held = tuple(source for source in left.sources if source.owner)
        found = [Filter(held, operator, source) for source in wanted if held]
        self.filters += found
        return found

    # Expressions

    def value(self, tree: Any, scope: Scope) -> Value:
        """One case for each rule of the grammar that holds names of its own. `operation` has the rest."""
        match tree.data, *tree.children:
            case "literal", token if token.type == "PARAMETER":
                if token[1:] not in self.texts:
                    raise QueryError(f"{token} has no value. Write the value into the query.")
                return Value("text", sources=(Source("", token[1:]),))
            case "literal", token if token.type == "NUMBER":
                return Value("integer" if token.isdecimal() else "float")
            case "literal", token:
                return Value("null" if token.upper() == "NULL" else "boolean")
            case "variable", name:
                if name not in scope:
                    raise unknown("variable", name, [known for known in scope if isinstance(known, str)])
                return scope[name]
            case "map", *entries:
                return Value("map", fields={e.children[0]: self.value(e.children[1], scope) for e in entries})
            case "pick", name, *picked:  # h {.name, .*, city: c.name, rooms}
                owner, fields = self.value(Tree("variable", [name]), scope), {}
                for part in picked:
                    if isinstance(part, Tree):
                        value = part.children[1] if part.data == "entry" else part
                        fields[str(part.children[0])] = self.value(value, scope)
                    else:
                        fields |= owner.fields if part == "*" else {part: owner.read(part)}
                return Value("map", fields=fields) if owner.kind != "any" else Value()
            case "loop" | "quantifier", name, items, where, *result:
                scope = scope | {name: self.value(items, scope).expect("list").item}
                self.require(and_parts(where), scope, {})
                if tree.data == "quantifier":
                    return Value("boolean")
                return Value("list", inner=self.value(result[0], scope) if result[0] else scope[name])
            case "reduce", total, first, name, items, step:
                self.value(first, scope)
                self.value(Tree("loop", [name, items, None, step]), scope | {total: Value()})
                return Value()
            case "gather", path, where, item:
                return Value("list", inner=self.value(item, self.match([path], where, scope)))
            case "predicate", path:
                if new := sorted(set(self.match([path], None, scope)) - set(scope)):
                    raise QueryError(f"A bare pattern cannot name {new[0]}. Use EXISTS {{ MATCH … }}.")
                return Value()
            case "subquery", word, *clauses:
                columns = self.query(clauses, scope, {})
                if word.upper().startswith("COLLECT"):
                    return Value("list", inner=one_of(columns.values()))
                return Value("integer" if word.upper().startswith("COUNT") else "boolean")
            case "case", subject, *branches, otherwise:
                results = [self.value(otherwise, scope) if otherwise else Value("null")]
                compared = self.value(subject, scope) if subject else Value("boolean")
                for test, result in (branch.children for branch in branches):
                    self.compare(compared, "=", self.value(test, scope))
                    results.append(self.value(result, scope))
                return one_of(results)
        parts = [self.value(part, scope) if isinstance(part, Tree) else part for part in tree.children]
        return self.operation(tree, *parts)

    def operation(self, tree: Any, *parts: Any) -> Value:
        """An expression whose operands are already Values."""
        match tree.data, *parts:
            case ("group", value) | ("minus", _, value) | ("slice", value, _, _):
                return value
            case "property", owner, name:
                return owner.read(name)
            case "index", owner, _ if key := self.texts.get(self.text(tree.children[1])[1:]):
                return owner.read(key)
            case "index", owner, _:
                return replace(owner.item, optional=True)
            case "items", *items:
                return Value("list", inner=one_of(items))
            case "arithmetic", *_:
                return self.arithmetic(tree, *parts)
            case "function", name, *arguments:
                values = [argument for argument in arguments if argument != "*"]
                return self.function(tree, name.lower(), *values or [Value()])
            case "compare", *_:
                for left, operator, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                    self.compare(left, " ".join(operator.upper().split()), right)
            case "member", item, items:
                self.compare(item, "=", items.expect("list").item)
            case "has_label", value, label:
                self.node(replace(value, names=frozenset()), [label])
            case "both" | "either" | "negation", *_:
                for part in parts:
                    part.expect("boolean")
        return Value("boolean")

    def arithmetic(self, tree: Any, left: Value, operator: str, right: Value) -> Value:
        kinds = {left.kind, right.kind}
        if kinds == {"integer"} and operator == "/":
            self.notes.append(DIVIDED)
        if kinds <= NUMBERS:
            return Value("integer" if kinds == {"integer"} and operator != "^" else "float")
        if "list" in kinds:
            return Value("list", inner=one_of(v.item if v.kind == "list" else v for v in (left, right)))
        if "text" in kinds and "any" not in kinds:
            return self.derived(tree, tree.children[0], left)
        return Value(left.kind if left.kind in ("date", "datetime") else "any")

    def function(self, tree: Any, name: str, first: Value, *others: Value) -> Value:
        match name:
            case "exists" if not any(tree.find_data("predicate")):
                raise QueryError("exists() takes a pattern. For a property, use IS NOT NULL.")
            case _ if name in OF_TEXT and first.sources:
                text = self.derived(tree, tree.children[1], first)
                return Value("list", inner=text) if name == "split" else text
            case "properties" if first.names:
                return Value("map", fields=first.fields)
            case "reverse" if first.kind == "text":
                return Value("text")
            case "coalesce":
                return one_of([first, *others])
            case "head" | "last":
                return replace(first.item, optional=True)
            case "collect":
                return Value("list", inner=replace(first, optional=False))
            case "nodes":
                return Value("list", inner=self.node(Value(), []))
            case "type":
                return Value("text", first.names)
            case "labels":
                return Value("list", inner=Value("text", first.names))
        return first if FUNCTIONS[name] == "its argument" else Value(FUNCTIONS[name])

    def derived(self, tree: Any, operand: Any, value: Value) -> Value:
        """A text made from `operand` and constants can be made again, from the same sources."""
        if any(variables(part) for part in tree.children if isinstance(part, Tree) and part is not operand):
            return Value("text")
        before = self.code[tree.meta.start_pos : operand.meta.start_pos]
        step = f"{before}v{self.code[operand.meta.end_pos : tree.meta.end_pos]}"
        return Value("text", sources=tuple(replace(s, steps=(*s.steps, step)) for s in value.sources))
