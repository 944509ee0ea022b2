"""One answer from a model, as plain data, and as the events that Strands reads."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4


@dataclass(frozen=True)
class Use:
    """A tool call that a model asks for."""

    tool: str
    input: Any


def answer_events(text: str, uses: Sequence[Use], stop: str) -> Iterator[Any]:
    call_id = f"call_{uuid4().hex[:12]}"
    yield {"messageStart": {"role": "assistant"}}
    if text:
        yield {"contentBlockStart": {"start": {}}}
        yield {"contentBlockDelta": {"delta": {"text": text}}}
        yield {"contentBlockStop": {}}
    for number, use in enumerate(uses):
        start = {"name": use.tool, "toolUseId": f"{call_id}_{number}"}
        yield {"contentBlockStart": {"start": {"toolUse": start}}}
        yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(use.input)}}}}
        yield {"contentBlockStop": {}}
    yield {"messageStop": {"stopReason": stop}}
