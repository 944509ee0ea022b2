"""SmolLM3-3B's recorded answer to exactly this request, or else the model itself.

Only the model's part is replayed. The agent, its tools, its hooks and the database run for real.
"""

import json
import sys
from collections.abc import AsyncGenerator
from functools import cache
from typing import Any

from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from helpers.errors import CourseError
from helpers.models import recordings, weights
from helpers.models.answer import Use, answer_events
from helpers.models.local import TEMPLATE, Local
from helpers.models.tidy import tidy_history
from helpers.models.wrapper import Wrapper
from helpers.settings import setting


class Recorded(Wrapper):
    def __init__(self, live: Local) -> None:
        self.model: Local = live

    async def stream(
        self,
        messages: Messages,
        tool_specs: list[ToolSpec] | None = None,
        system_prompt: str | None = None,
        **options: Any,
    ) -> AsyncGenerator[StreamEvent, None]:
        format_request = self.model.model.format_request
        request = format_request(
            tidy_history(messages), tool_specs, system_prompt, options.get("tool_choice")
        )
        key = recordings.key_of(request, TEMPLATE)
        answer = recordings.find(key)
        if answer is None:
            self._before_going_live()
            events = [
                event async for event in self.model.stream(messages, tool_specs, system_prompt, **options)
            ]
            if not events:  # cancelled
                return
            answer = _read_answer(events)
            recordings.keep(key, answer, self.model)
        uses = [Use(**call) for call in answer["calls"]]
        for event in answer_events(answer["text"], uses, answer["stop"]):
            yield event
        usage: Any = {"inputTokens": answer["tokens_read"], "outputTokens": answer["tokens_written"]}
        yield {"metadata": {"usage": usage}}

    def _before_going_live(self) -> None:
        if setting("REPLAY_ONLY"):
            raise CourseError(
                "This request is not recorded, and REPLAY_ONLY is set, as it is in `make test`. "
                "If you changed a prompt, a tool or a notebook, run `grounded record`."
            )
        if self.model.file or weights.downloaded():  # Otherwise the download says it.
            _say_live()


@cache
def _say_live() -> None:
    print(
        f"This request is not recorded, so {weights.NAME} answers live, which takes a while.", file=sys.stderr
    )


def _read_answer(events: list[Any]) -> dict[str, Any]:
    """`Remote` gives each text, and each call's arguments, in one piece."""
    answer: dict[str, Any] = {"text": "", "calls": []}
    for event in events:
        if use := event.get("contentBlockStart", {}).get("start", {}).get("toolUse"):
            answer["calls"].append({"tool": use["name"]})
        delta = event.get("contentBlockDelta", {}).get("delta", {})
        answer["text"] += delta.get("text", "")
        if "toolUse" in delta:
            answer["calls"][-1]["input"] = json.loads(delta["toolUse"]["input"])
        if "messageStop" in event:
            answer["stop"] = event["messageStop"]["stopReason"]
        if usage := event.get("metadata", {}).get("usage"):
            answer["tokens_read"], answer["tokens_written"] = usage["inputTokens"], usage["outputTokens"]
    return answer
