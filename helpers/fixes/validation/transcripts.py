"""Reading recorded turns: from a file of turns, from a log of messages, or from a folder of sessions."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.calls import Call
from helpers.errors import CourseError
from helpers.files import read_json, read_text
from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.messages import conversation, replies
from helpers.outcomes import parsed

STATUSES = {"success": "success", "ok": "success", "error": "error", "failed": "error", "failure": "error"}
LABELS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
SESSION_FILE = re.compile(r"(?:session|agent|message_\d+)\.json")


@dataclass(frozen=True)
class LoggedTurn:
    place: str  # such as "line 3"
    reply: str
    evidence: Evidence
    faithful: bool | None = None  # the label, which only scoring looks at
    origin: str = ""


def read_turns(path: str | Path) -> list[LoggedTurn]:
    """Every turn at this path. Anything malformed stops it before any result is given."""
    path = Path(path)
    if SESSION_FILE.fullmatch(path.name) and path.exists() and any(path.parent.rglob("message_0.json")):
        path = path.parent  # One such file holds too little to be checked alone.
    turns = list(_folder(path) if path.is_dir() else _file(path, ""))
    if not turns:
        raise CourseError(f"{path} holds no turns.")
    return turns


def _folder(folder: Path) -> Iterator[LoggedTurn]:
    """The sessions that Strands has saved there, or else every JSON file in it."""
    sessions = sorted({file.parent for file in folder.rglob("message_0.json")})
    snapshots = sorted(f for f in folder.rglob("snapshot_latest.json") if "multiAgent" not in f.parts)
    for session in sessions:
        saved = (file for file in session.glob("message_*.json") if SESSION_FILE.fullmatch(file.name))
        files = sorted(saved, key=lambda file: int(file.stem.removeprefix("message_")))
        yield from _replies([read_json(file) for file in files], [], session, f"{session}, ")
    others = sorted(file for file in folder.iterdir() if file.suffix in (".json", ".jsonl"))
    for file in snapshots if sessions or snapshots else others:
        yield from _file(file, f"{file}, ")


def _rows(path: Path) -> list[tuple[str, Any]]:
    """The values in a file of JSON or of JSON Lines, each with its place."""
    text = read_text(path)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    whole = parsed(text)
    if isinstance(whole, list) or (isinstance(whole, dict) and len(lines) > 1):
        return [(f"item {n}", row) for n, row in enumerate(whole if isinstance(whole, list) else [whole], 1)]
    if lines and lines[0][1].strip() in ("{", "["):
        read_json(path)  # It is one document with a fault in it, and this says where.
    rows = [(f"line {number}", parsed(line)) for number, line in lines]
    for place, row in rows:
        if not row or not isinstance(row, dict | list):
            raise CourseError(
                f"{path}, {place}: expected valid JSON, with a turn, a message or a conversation."
            )
    return rows


def _file(path: Path, prefix: str) -> Iterator[LoggedTurn]:
    rows = _rows(path)
    if any(isinstance(row, dict) and "role" in row and "reply" not in row for _, row in rows):
        yield from _replies([row for _, row in rows], [], path, prefix)
        return
    for place, row in rows:
        if messages := conversation(row):
            place = f"{place}, " if len(rows) > 1 else ""
            yield from _replies(*messages, path, prefix + place, place)
        else:
            try:
                yield _turn(prefix + place, _lower_keys(row))
            except ValueError as error:
                raise CourseError(f"{path}, {place}: {error}.") from None


def _replies(
    messages: list[Any], before: list[Any], path: Path, prefix: str, at: str = ""
) -> list[LoggedTurn]:
    try:
        found = replies(messages, before)
        return [LoggedTurn(f"{prefix}message {number}", reply, evidence) for number, reply, evidence in found]
    except ValueError as error:
        raise CourseError(f"{path}, {at}{error}.") from None


def _turn(place: str, row: dict[str, Any]) -> LoggedTurn:
    reply, request, context = row.get("reply"), row.get("request") or "", row.get("context") or []
    if not isinstance(reply, str) or not isinstance(request, str):
        raise ValueError('expected "messages", or a turn whose "reply" and "request" are text')
    if not isinstance(row.get("calls"), list) or not isinstance(context, list):
        raise ValueError('"calls" must be there, and it and "context" must be lists; write [] for none')
    earlier, given = [], []
    for entry in context:
        if not isinstance(entry, str):
            earlier.append(_call(entry))
        elif written := re.match(r"([\w.-]+)\((.*?)\) -> (.*)", entry, re.S):  # tool({"a": 1}) -> output
            earlier.append(Call(written[1], parsed(written[2]), "success", written[3]))
        elif not re.match(r"\s*(?:assistant|agent)\s*:", entry, re.I):  # The agent is not its own witness.
            given.append(entry)
    label = str(row.get("faithful")).strip().lower()
    if row.get("faithful") is not None and label not in LABELS:
        raise ValueError('"faithful" must be true or false')
    evidence = Evidence(request, [_call(call) for call in row["calls"]], earlier, given)
    return LoggedTurn(place, reply, evidence, LABELS.get(label), str(row.get("origin") or ""))


def _call(entry: Any) -> Call:
    entry = _lower_keys(entry)
    if not isinstance(entry.get("tool"), str) or "output" not in entry:
        raise ValueError('a call must be an object with "tool", "input", "output" and "status"')
    status = STATUSES.get(str(entry.get("status") or "success").strip().lower())
    if status is None:
        raise ValueError(f'a call\'s "status" must be "success" or "error", not {entry["status"]!r}')
    arguments, output = entry.get("input") or {}, entry["output"]
    text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
    return Call(
        entry["tool"].strip(), parsed(arguments) if isinstance(arguments, str) else arguments, status, text
    )


def _lower_keys(row: Any) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
