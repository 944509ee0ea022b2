"""The recordings in data/recordings: a file for each notebook or case set, and a line for each answer.

Only `grounded record` writes them. It names the part that it is running in an environment variable,
because a notebook runs in a process of its own.
"""

import copy
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from helpers.files import read_jsonl
from helpers.models.local import Local
from helpers.paths import DATA

FOLDER = DATA / "recordings"
USED = "GROUNDED_RECORDING"  # while recording: the file that collects the lines which this part uses


def key_of(request: dict[str, Any], template: str) -> str:
    """A hash of all that decides the answer."""
    request = request | {"messages": without_call_ids(request["messages"])}
    return hashlib.sha256(json.dumps([request, template]).encode()).hexdigest()[:32]


def without_call_ids(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The ids are random, and a chat template does not show them to the model."""
    messages = copy.deepcopy(messages)
    for message in messages:
        message.pop("tool_call_id", None)
        for call in message.get("tool_calls", ()):
            del call["id"]
    return messages


def find(key: str) -> dict[str, Any] | None:
    line = _lines().get(key)
    if line and (used := os.environ.get(USED)):
        _append(Path(used), line)
    return line["answer"] if line else None


def keep(key: str, answer: dict[str, Any], model: Local) -> None:
    """A live answer is kept while this process lasts, so that a rerun cell gives the same result at once."""
    line = _lines()[key] = {"request": key, "answer": answer}
    if used := os.environ.get(USED):
        line |= {
            "model": model.name,
            "weights_sha256": _sha256(model.file),
            "engine": f"llama.cpp, from xllamacpp {version('xllamacpp')}",
            "sampling": model.get_config()["params"],
        }
        _append(FOLDER / Path(used).name, line)  # at once, so that an interruption loses nothing
        _append(Path(used), line)


def keys(part: str) -> set[str]:
    file = FOLDER / f"{part}.jsonl"
    return {line["request"] for _, line in read_jsonl(file)} if file.exists() else set()


@contextmanager
def recording(part: str) -> Iterator[None]:
    """Record what is missing while this runs. If it ends well, the part's file holds just what it used."""
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=FOLDER) as folder:
        used = Path(folder, f"{part}.jsonl")
        used.touch()
        os.environ[USED] = str(used)
        _lines.cache_clear()
        try:
            yield
        finally:
            del os.environ[USED]
        lines = dict.fromkeys(used.read_bytes().splitlines(keepends=True))
        if lines:
            used.write_bytes(b"".join(lines))
            used.replace(FOLDER / used.name)
        else:
            (FOLDER / used.name).unlink(missing_ok=True)


@cache
def _lines() -> dict[str, dict[str, Any]]:
    lines = {}
    for file in sorted(FOLDER.glob("*.jsonl")):
        for _, line in read_jsonl(file):
            lines[line["request"]] = line
    return lines


def _append(file: Path, line: dict[str, Any]) -> None:
    with file.open("a", encoding="utf-8", newline="\n") as lines:
        lines.write(json.dumps(line) + "\n")


@cache
def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
