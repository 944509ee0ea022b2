"""Refusing a query that builds a huge value out of nothing, because Neo4j cannot stop an expression."""

import re
from typing import Any

from lark import Tree

from helpers.fixes.graph.schema import QueryError

MAX_CHARACTERS = 4000
MAX_SIZE = 20_000  # roughly, the values that one expression may be made of
TURNS = 30  # that a loop is taken to make, which allows two loops inside each other and not three
MAX_RANGE = 1000
SMALL_END = re.compile(r"\d{1,3}|size\(\w+\)(\s*[-+]\s*\d{1,3})?")  # of a range: 12, or size(names) - 1


def check_size(query: Tree, code: str) -> None:
    sizes: dict[str, int] = {}  # of the variables

    def size(tree: Any) -> int:
        if not isinstance(tree, Tree):
            return 0
        children: list[Any] = tree.children
        match tree.data, *children:
            case "variable" | "pick", name, *picked:
                total = sizes.get(name, 1) * (1 + len(picked)) + sum(map(size, picked))
            case "column" | "unwind", value, name if name:
                total = sizes[name] = max(sizes.get(name, 1), size(value))
            case "loop" | "quantifier", name, items, *body:
                total = size(items)
                sizes[name] = max(sizes.get(name, 1), total // TURNS)
                total += TURNS * sum(map(size, body))
            case "reduce", running, first, name, items, step:
                total = size(first) + size(Tree("loop", [name, items, step]))
                before, sizes[running] = sizes.get(running, 1), MAX_SIZE // 2 + 1  # so that twice is too much
                size(step)
                sizes[running] = before
            case "function", name, text, old, new if name.lower() == "replace":
                total = 10 * size(text) * size(new) + size(old)
            case "function", name, *ends if name.lower() == "range":
                places = [end.meta for end in ends[:2] if isinstance(end, Tree)]
                _check_range([code[place.start_pos : place.end_pos] for place in places])
                total = max(1, sum(map(size, ends)))
            case "case" | "branch", *parts:  # only one of them is kept
                total = max(map(size, parts))
            case _:
                total = max(1, sum(map(size, children)))
        if total > MAX_SIZE:
            raise QueryError("The query builds too large a value. Use UNWIND and an aggregate.")
        return total

    size(query)


def _check_range(ends: list[str]) -> None:
    numbers = [int(end) for end in ends if re.fullmatch(r"-?\d+", end)]
    is_short = len(numbers) == 2 and abs(numbers[1] - numbers[0]) <= MAX_RANGE
    if not is_short and not all(map(SMALL_END.fullmatch, ends)):
        raise QueryError(f"A range() can have {MAX_RANGE:,} numbers, or run up to the size() of a variable.")
