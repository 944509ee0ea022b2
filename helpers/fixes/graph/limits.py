"""Refusing a query that builds a huge value out of nothing, because Neo4j cannot stop an expression."""

import re
from typing import Any

from lark import Tree

from helpers.fixes.graph.schema import QueryError

MAX_CHARACTERS = 4000
MAX_RANGE = 1000
MAX_SIZE = 20_000  # roughly, the values that one expression may be made of
TURNS = 30  # that a loop is taken to make, which allows two loops inside each other and not three


def check_size(tree: Tree, code: str) -> None:
    sizes: dict[str, int] = {}

    def size(part: Any) -> int:
        if not isinstance(part, Tree):
            return 0
        children: list[Any] = part.children
        function = children[0].lower() if part.data == "function" else ""
        if function == "range":
            _check_range([code[c.meta.start_pos : c.meta.end_pos] for c in children[1:3] if c != "*"])
        if part.data == "reduce" and _multiplies(children[-1], children[0]):
            raise QueryError("reduce() can add to its total once a turn. Use UNWIND and an aggregate.")
        if part.data in ("variable", "pick"):
            total = sizes.get(children[0], 1) * len(children) + sum(map(size, children))
        elif part.data in ("loop", "quantifier", "reduce"):
            *first, name, items = children[: 4 if part.data == "reduce" else 2]
            outside = sum(map(size, first)) + size(items)
            sizes[name] = max(sizes.get(name, 1), outside // TURNS)
            total = outside + TURNS * sum(map(size, children[len(first) + 2 :]))
        elif function == "replace" and len(children) == 4:
            total = 10 * size(children[1]) * size(children[3]) + size(children[2])
        else:
            total = max(1, sum(map(size, children)))
        if part.data in ("column", "unwind") and children[1]:
            sizes[children[1]] = max(sizes.get(children[1], 1), total)
        if total > MAX_SIZE:
            raise QueryError("The query builds too large a value. Use UNWIND and an aggregate.")
        return total

    size(tree)


def _check_range(ends: list[str]) -> None:
    numbers = [0]
    if all(re.fullmatch(r"-?\d{1,9}", end) for end in ends):
        numbers = [int(end) for end in ends] or numbers
    elif not all(re.fullmatch(r"\d{1,3}|size\(\w+\)(\s*[-+]\s*\d{1,3})?", end) for end in ends):
        raise QueryError("The ends of a range() are whole numbers, or the size() of a variable.")
    if max(numbers) - min(numbers) > MAX_RANGE:
        raise QueryError(f"A range() can have {MAX_RANGE:,} numbers at most.")


def _multiplies(step: Any, total: str) -> bool:
    """Whether a turn of reduce() could hold its running total twice, and so double it."""
    for part in step.iter_subtrees():
        uses = len(list(part.scan_values(lambda token: token == total)))
        kind = part.children[0].lower() if part.data == "function" else part.data
        if uses > 0 and kind in ("loop", "gather", "subquery", "reduce", "replace"):
            return True
        if uses > 1 and kind in ("arithmetic", "items", "map", "pick"):
            return True
    return False
