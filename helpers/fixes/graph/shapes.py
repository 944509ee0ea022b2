"""Questions about a query's shape, which guard.py asks as it walks the query."""

import re
from typing import Any

from lark import Tree

from helpers.fixes.graph.cypher import variables
from helpers.fixes.graph.schema import Schema
from helpers.fixes.graph.values import Value, unknown

AGGREGATE = re.compile(r"(?i)count|sum|avg|min|max|collect|stdevp?|percentile\w+")
LONGEST_WALK = 12  # hops through the schema; a longer path joins no new labels in any ordinary graph


def joins(
    schema: Schema, left: Value, right: Value, link: Value, tail: str, head: str, hops: Any
) -> set[tuple[str, str]]:
    """The pairs of labels that a relationship can join. With none, it could only ever match nothing."""
    least, most = _lengths(hops)
    forward = {(start, end) for start, kind, end in schema.relationships if kind in link.names}
    backward = {(end, start) for start, end in forward}
    step = {("-", "->"): forward, ("<-", "-"): backward}.get((tail, head), forward | backward)
    walks = [{(label, label) for label in left.names}]
    while len(walks) <= most:
        walks.append({(a, d) for a, b in walks[-1] for c, d in step if b == c})
    if pairs := {pair for walk in walks[least:] for pair in walk if pair[1] in right.names}:
        return pairs
    start, kind, end = ("|".join(sorted(value.names)) for value in (left, link, right))
    raise unknown("pattern", f"({start}){tail}[:{kind}]{head}({end})", schema.patterns)


def _lengths(hops: Any) -> tuple[int, int]:
    """The fewest and the most hops that `*2`, `*2..`, `*..3` or a plain relationship takes."""
    least, dots, most = hops.children if hops else ("1", None, None)
    if not dots:
        most = least
    return int(min(float(least or 1), LONGEST_WALK)), int(min(float(most or "inf"), LONGEST_WALK))


def crossed(matches: list[Any], scope: dict[str, Value], known: set[str]) -> bool:
    """Whether no shared variable or condition leads from one path of these MATCHes to another."""
    earlier = {name for name, value in scope.items() if value.kind in ("node", "relationship")}
    pieces, bridges = [earlier] if earlier else [], [known]
    for paths, where in (match.children for match in matches):
        pieces += map(variables, paths.children)
        bridges += map(variables, and_parts(where))
    reached = set(pieces[0])
    for _ in pieces + bridges:
        reached = reached.union(*(names for names in pieces + bridges if names & reached))
    return not all(piece & reached for piece in pieces[1:])


def and_parts(tree: Any) -> list[Any]:
    """The conditions that must each hold for this one to."""
    if tree and tree.data in ("both", "group"):
        return [part for child in tree.children for part in and_parts(child)]
    return [tree] if tree else []


def aggregates(tree: Any) -> bool:
    """Whether it sums up the rows around it, which a subquery inside it does not."""
    if not isinstance(tree, Tree) or tree.data == "subquery":
        return False
    called = tree.data == "function" and AGGREGATE.fullmatch(str(tree.children[0]))
    return bool(called) or any(map(aggregates, tree.children))
