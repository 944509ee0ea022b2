"""A small, awkward graph, and seeded queries on it, for comparing one engine with another.

The graph has missing values, ties, loops, parallel relationships, lists and dates.
"""

import random
from datetime import date, datetime

from helpers.fixes.graph import Graph

LINKS = [
    ("Clerk", "WORKS_AT", "Firm"),
    ("Clerk", "LIKES", "Clerk"),
    ("Firm", "HOLDS", "Firm"),
    ("Firm", "TOWN", "Town"),
    ("Clerk", "TOWN", "Town"),
]
PROPERTIES = {
    "Clerk": {"text": ["name", "role"], "number": ["age", "pay"], "date": ["born"], "list": ["skills"]},
    "Firm": {"text": ["name"], "number": ["size"], "date": ["since"]},
    "Town": {"text": ["name"], "number": ["size"]},
    "WORKS_AT": {"number": ["share"], "date": ["since"]},
}
TEXTS = {"name": ["'N1'", "'N2'", "'N3'"], "role": ["'cook'", "'Émir'", "'pilot'"]}


def awkward_graph():
    rng = random.Random(1)

    def maybe(*values):
        return rng.choice([*values, None])

    days = [date(2020, 2, 29), date(2021, 1, 31), date(2021, 12, 1), date(1969, 7, 20)]
    nodes = []
    for n in range(14):
        clerk = {"name": f"N{n}", "role": maybe("cook", "Émir", "pilot"), "age": maybe(20, 35, 35, 61, 0, -4)}
        clerk |= {
            "pay": maybe(10, 9.99, 2.5, 120.25),
            "born": maybe(*days),
            "seen": datetime(2021, 1, n + 1, 9),
        }
        nodes.append(("Clerk", clerk | {"skills": maybe([], ["sql"], ["go", "sql"])}))
    nodes += [("Firm", {"name": f"N{n}", "size": maybe(3, 35, 200), "since": maybe(*days)}) for n in range(6)]
    nodes += [("Town", {"name": f"N{n}", "size": maybe(3, 20)}) for n in range(4)]
    edges = [(0, "LIKES", 0), (1, "LIKES", 2), (1, "LIKES", 2), (2, "LIKES", 1), (14, "HOLDS", 14)]
    for (start, kind, end), count in zip(LINKS, (16, 7, 5, 5, 10), strict=True):
        starts, ends = ([n for n, node in enumerate(nodes) if node[0] == label] for label in (start, end))
        for _ in range(count):
            details = {"share": maybe(1, 2, 0.5), "since": maybe(*days)} if kind == "WORKS_AT" else {}
            edges.append((rng.choice(starts), kind, rng.choice(ends), details))
    return Graph(nodes, edges)


class Writer:
    """One query. `scope` maps each variable to a label, a relationship type, or a kind of value."""

    def __init__(self, seed):
        self.rng, self.names = random.Random(seed), 0
        self.open = False  # whether Cypher leaves its answer open, as with a LIMIT over ties

    def pick(self, *options):
        option = self.rng.choice(options)
        return option() if callable(option) else option

    def chance(self, odds):
        return self.rng.random() < odds

    def fresh(self, scope, kind):
        self.names += 1
        scope[f"v{self.names}"] = kind
        return f"v{self.names}"

    def node(self, scope, label, named):
        known = [name for name, kind in scope.items() if kind == label]
        if known and self.chance(0.15):
            return f"({self.pick(*known)})"
        name = self.fresh(scope, label) if named and self.chance(0.8) else ""
        entry = f" {{name: {self.pick(*TEXTS['name'])}}}" if self.chance(0.12) else ""
        return f"({name}{f':{label}' if self.chance(0.8) else ''}{entry})"

    def path(self, scope, named=True, least=0):
        known = [name for name, kind in scope.items() if kind in ("Clerk", "Firm", "Town")]
        if known:
            name = self.pick(*known)
            text, label = f"({name})", scope[name]
        else:
            label = self.pick("Clerk", "Clerk", "Firm", "Town")
            text = f"({self.fresh(scope, label) if named else ''}:{label})"
        for _ in range(max(least, self.pick(0, 1, 1, 1, 2, 2, 3))):
            start, kind, end = self.pick(*(link for link in LINKS if label in (link[0], link[2])))
            forward = start == label and (end != label or self.chance(0.5))
            label = end if forward else start
            name = self.fresh(scope, kind) if named and kind == "WORKS_AT" and self.chance(0.4) else ""
            hops = self.pick("", "", "*1..2", "*0..1", "*2", "*") if start == end else ""
            link = f"-[{name}:{kind}{hops}]-"
            if hops == "*" or self.chance(0.85):
                link = f"{link}>" if forward else f"<{link}"
            text += link + self.node(scope, label, named).replace("()", f"(:{label})")
        return text

    def stored(self, scope, kind):
        found = [name for name, has in scope.items() if has == kind]
        for name, has in scope.items():
            found += [f"{name}.{key}" for key in PROPERTIES.get(has, {}).get(kind, [])]
        constants = {"number": "3", "text": "'N1'", "date": "date('2021-01-31')", "list": "['go']"}
        return self.pick(*found) if found else constants[kind]

    def value(self, scope, kind, depth=2):
        if not depth or self.chance(0.55):
            return self.stored(scope, kind)

        def part(of=kind):
            return self.value(scope, of, depth - 1)

        def gathered():
            inner = dict(scope)
            return f"[{self.path(inner, least=1)} | {self.stored(inner, 'text')}]"

        shared = [
            lambda: f"coalesce({part()}, {part()})",
            lambda: f"CASE WHEN {self.test(scope, depth - 1)} THEN {part()} ELSE {part()} END",
        ]
        return self.pick(
            *shared,
            *{
                "number": [
                    lambda: f"({part()} {self.pick('+', '-', '*')} {part()})",
                    lambda: f"({part()} {self.pick('/', '%')} {self.pick('2', '7', '2.5')})",
                    lambda: f"{self.pick('abs', 'round', 'floor', 'ceil', 'toInteger', 'toFloat')}({part()})",
                    lambda: f"size({part(self.pick('text', 'list'))})",
                    lambda: (
                        f"{self.stored(scope, 'date')}.{self.pick('year', 'month', 'dayOfWeek', 'quarter')}"
                    ),
                    lambda: f"duration.inDays({part('date')}, {part('date')}).days",
                    lambda: (
                        f"duration.between({part('date')}, {part('date')}).{self.pick('years', 'months')}"
                    ),
                    lambda: f"COUNT {{ {self.match(dict(scope), depth - 1)} }}",
                    lambda: f"reduce(t = 0, x IN {part('list')} | t + size(x))",
                ],
                "text": [
                    lambda: f"{self.pick('toLower', 'toUpper', 'trim')}({part()})",
                    lambda: f"({part()} + {part()})",
                    lambda: f"{self.pick('left', 'right', 'substring')}({part()}, 1)",
                    lambda: f"toString({self.stored(scope, self.pick('number', 'date'))})",
                ],
                "date": [
                    lambda: (
                        f"({part()} {self.pick('+', '-')} duration({{{self.pick('days', 'months')}: 13}}))"
                    ),
                    lambda: f"date.truncate('month', coalesce({part()}, date('2020-05-05')))",
                ],
                "list": [
                    gathered,
                    lambda: f"[x IN {part()} WHERE size(x) > 2 | toUpper(x)]",
                    lambda: f"split({part('text')}, 'o')",
                ],
            }[kind],
        )

    def test(self, scope, depth=2):
        def value(kind):
            return self.value(scope, kind, depth)

        def compare():
            return self.pick("=", "<>", "<", "<=", ">", ">=")

        simple = [
            lambda: f"{value('number')} {compare()} {self.pick('3', '10', '35', '9.99', '20.0')}",
            lambda: f"{value('number')} {compare()} {value('number')}",
            lambda: f"{value('date')} {compare()} date('2021-01-31')",
            lambda: f"{value('text')} {compare()} {value('text')}",
            lambda: f"{value('text')} {self.pick('STARTS WITH', 'ENDS WITH', 'CONTAINS')} '1'",
            lambda: f"{value('text')} =~ '.*[1o].*'",
            lambda: f"{value('number')} IN [3, 10, 35{self.pick('', ', null')}]",
            lambda: f"{value('text')} IN {value('list')}",
            lambda: f"{value(self.pick('number', 'text', 'date', 'list'))} IS {self.pick('', 'NOT ')}NULL",
            lambda: f"{self.pick('any', 'all', 'none', 'single')}(x IN {value('list')} WHERE x > 'h')",
        ]
        nested = [
            lambda: (
                f"({self.test(scope, depth - 1)} {self.pick('AND', 'OR', 'OR', 'XOR')} {self.test(scope, 0)})"
            ),
            lambda: f"NOT ({self.test(scope, depth - 1)})",
            lambda: self.pick("", "NOT ") + self.path(dict(scope), named=False, least=1),
            lambda: f"{self.pick('', 'NOT ')}EXISTS {{ {self.match(dict(scope), depth - 1)} }}",
        ]
        return self.pick(*simple, *(nested * 2 if depth else []))

    def match(self, scope, depth=2):
        paths = [self.path(scope, least=bool(scope))]
        paths += [self.path(scope, least=1)] if self.chance(0.15) else []
        return f"MATCH {', '.join(paths)}" + (f" WHERE {self.test(scope, depth)}" if self.chance(0.4) else "")

    def projection(self, scope, last):
        after, columns = {}, []
        entities = [name for name, kind in scope.items() if kind[0].isupper()]
        for name in self.rng.sample(
            entities, min(len(entities), self.pick(0, 0, 1) if last else self.pick(1, 2))
        ):
            after[name] = scope[name]
            columns.append(name)
        for _ in range(self.pick(0, 1, 1, 2)):
            kind = self.pick("number", "text", "date", "list")
            columns.append(f"{self.value(scope, kind)} AS {self.fresh(after, kind)}")
        for _ in range(self.pick(0, 1, 2) or not columns):
            distinct = self.pick("", "", "DISTINCT ")
            kind, text = self.pick(
                ("number", "count(*)"),
                ("number", f"count({distinct}{self.pick(*scope)})"),
                (
                    "number",
                    f"{self.pick('sum', 'avg', 'min', 'max')}({distinct}{self.value(scope, 'number')})",
                ),
                (
                    "number",
                    f"{self.pick('stDev(%s)', 'percentileCont(%s, 0.5)') % self.stored(scope, 'number')}",
                ),
                ("date", f"{self.pick('min', 'max')}({self.value(scope, 'date')})"),
                ("list", f"collect({distinct}{self.value(scope, 'text')})"),
            )
            columns.append(f"{text} AS {self.fresh(after, kind)}")
        text = self.pick("", "", "", "DISTINCT ") + ", ".join(columns)
        if self.chance(0.35):
            keys = [self.stored(after, kind) for kind in ("number", "text", "date")]
            if keys := [key for key in keys if key.startswith("v")]:
                text += f" ORDER BY {self.pick(*keys)}{self.pick('', ' DESC')}"
                if self.chance(0.6):
                    self.open = True
                    text += f"{self.pick('', '', ' SKIP 1')} LIMIT {self.pick(1, 3, 5)}"
        scope.clear()
        scope.update(after)
        return text

    def clause(self, scope):
        def carried():
            text = f"WITH {self.projection(scope, last=False)}"
            return text + (f" WHERE {self.test(scope, 1)}" if self.chance(0.4) else "")

        def call():
            inner = dict(scope)
            text = f"CALL {{ WITH {', '.join(scope)} {self.match(inner, 1)} RETURN "
            kind, result = self.pick(("number", "count(*)"), ("text", self.stored(inner, "text")))
            return f"{text}{result} AS {self.fresh(scope, kind)} }}"

        return self.pick(
            lambda: self.match(scope),
            lambda: f"OPTIONAL {self.match(scope)}",
            lambda: f"OPTIONAL {self.match(scope)}",
            lambda: f"UNWIND {self.value(scope, 'list', 1)} AS {self.fresh(scope, 'text')}",
            carried,
            carried,
            call,
        )

    def query(self):
        scope = {}
        clauses = [self.match(scope), *(self.clause(scope) for _ in range(self.pick(0, 1, 1, 2, 3)))]
        return f"{' '.join(clauses)} RETURN {self.projection(scope, last=True)}"
