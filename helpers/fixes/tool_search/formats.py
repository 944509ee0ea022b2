"""Reading a reader's own tools, example requests and labelled requests."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.errors import CourseError
from helpers.files import read_json, read_jsonl
from helpers.fixes.tool_search.index import check_examples, check_names, describe
from helpers.fixes.tool_search.request import Request


@dataclass(frozen=True)
class Labelled:
    request: Request
    tools: tuple[str, ...]  # all that it needs; none if it has no label
    kind: str = ""
    split: str = ""

    def missed(self, offered: Collection[str]) -> list[str]:
        """The label `search` is met by any server's tool of that name, and `search#2` by that one alone."""
        return [name for name in self.tools if name not in (*offered, *map(own_name, offered))]


def read_tools(path: str | Path) -> dict[str, str]:
    """{name: description}, from our format, an OpenAI or Bedrock `tools` list, or MCP's `tools/list`.

    In a list that merges several servers, the second tool called `search` becomes `search#2`.
    """
    tools: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for number, entry in enumerate(_entries(read_json(path), path), 1):
        where = f"{path}, tool {number}"
        entry = _fields(entry, where)
        spec = _fields(entry.get("function") or entry.get("toolspec") or entry, where)
        name, description = spec.get("name"), spec.get("description") or spec.get("title") or ""
        if not isinstance(name, str) or not name.strip() or not isinstance(description, str):
            raise CourseError(f'{where}: expected a "name" and a "description", both as text.')
        seen[name := name.strip()] += 1
        schema = spec.get("inputschema") or spec.get("input_schema") or spec.get("parameters")
        tools[name if seen[name] == 1 else f"{name}#{seen[name]}"] = describe(description, schema)
    if not tools:
        raise CourseError(f"{path} holds no tools.")
    return tools


def _entries(value: Any, path: str | Path) -> list[Any]:
    """The tools in a list, in a reply to `tools/list`, or in several of those, listed or by server."""
    if isinstance(value, list):
        return [tool for item in value for tool in (_entries(item, path) if _is_reply(item) else [item])]
    if _is_reply(value):
        return _entries(value.get("result", value.get("tools")), path)
    if isinstance(value, dict) and all(isinstance(item, list) or _is_reply(item) for item in value.values()):
        return [tool for item in value.values() for tool in _entries(item, path)]
    raise CourseError(f'{path}: expected a list of tools, such as [{{"name": ..., "description": ...}}].')


def _is_reply(value: Any) -> bool:
    return isinstance(value, dict) and ("result" in value or "tools" in value)


def own_name(name: str) -> str:
    """The name that a tool has in its file: `search` for `search#2`."""
    return re.sub(r"#\d+$", "", name)


def read_examples(path: str | Path, tools: Collection[str] | None = None) -> dict[str, list[str]]:
    """With `tools`, a name that is not among them is an error."""
    examples = read_json(path)
    if not isinstance(examples, dict):
        raise CourseError(f'{path}: expected {{"tool name": ["example request", ...]}}.')
    check_examples(examples, examples if tools is None else tools, str(path))
    return examples


def read_requests(path: str | Path, tools: Collection[str]) -> list[Labelled]:
    requests = [_labelled(row, tools, f"{path}, line {number}") for number, row in read_jsonl(path)]
    if not requests:
        raise CourseError(f"{path} holds no requests.")
    return requests


def _labelled(row: dict[str, Any], tools: Collection[str], where: str) -> Labelled:
    row = _fields(row, where)
    if not isinstance(row.get("query"), str):
        raise CourseError(f'{where}: expected a "query", as text.')
    earlier = row.get("earlier") or []
    if not isinstance(earlier, list):
        raise CourseError(f'{where}, "earlier": expected a list of turns.')
    turns = [_fields(turn, f'{where}, "earlier"') for turn in earlier]
    last = turns[-1] if turns else {}
    request = Request(
        row["query"],
        earlier=" ".join(str(turn.get("request") or "") for turn in turns[-2:]),
        reply=str(last.get("reply") or ""),
        used=_names(last.get("tools"), tools, where),
    )
    kind, split = (str(row.get(key) or "") for key in ("kind", "split"))
    return Labelled(request, _names(row.get("tools"), tools, where), kind, split)


def _fields(value: Any, where: str) -> dict[str, Any]:
    """An object whose keys may be in any case: a "Description" must not be dropped in silence."""
    if not isinstance(value, dict):
        raise CourseError(f"{where}: expected a JSON object.")
    return {key.strip().lower(): field for key, field in value.items()}


def _names(value: Any, tools: Collection[str], where: str) -> tuple[str, ...]:
    if value in (None, ""):
        return ()
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise CourseError(f'{where}: "tools" must be a list of tool names.')
    names = tuple(name.strip() for name in listed)
    check_names(names, tools, where)
    return names
