"""The stand-in: a scripted fault injector behind the real OpenAI client.

It shows how a fix works, never how often a model fails.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx2
import openai
from strands.models.openai import OpenAIModel

from helpers.models.answer import Use
from helpers.models.metered import Metered
from helpers.models.scene import Scene, read_scene
from helpers.tokens import count_tokens

NO_SCRIPT = (
    "I am the stand-in, and I have no script for that request. To attach a real model, "
    "set OPENAI_API_KEY, OPENAI_BASE_URL or MODEL=local in .env."
)
FIND_TOOLS = "find_tools"


Step = str | Use | Sequence[Use] | None  # a reply, one call, several at once, or "not my request"
Script = Callable[[Scene], Step]


@dataclass(frozen=True)
class Behaviour:
    """A script, and a name that completes "the stand-in, which …"."""

    name: str
    script: Script


def first_of(*scripts: Script) -> Script:
    """One script that lets each of these answer the requests it knows."""
    return lambda scene: next((step for script in scripts if (step := script(scene)) is not None), None)


def stand_in(behaviour: Behaviour) -> Metered:
    """The stand-in, whatever the settings say."""
    count_tokens("")  # Inside the client, a failed download of the tokenizer would read "Connection error".

    def respond(request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.content)
        chunks = completion_chunks(body, next_step(behaviour.script, read_scene(body)))
        events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
        return httpx2.Response(200, text=events, headers={"content-type": "text/event-stream"})

    client = openai.AsyncOpenAI(
        api_key="none",
        base_url="http://stand-in.invalid/v1",
        max_retries=0,
        http_client=httpx2.AsyncClient(transport=httpx2.MockTransport(respond)),
    )
    return Metered(OpenAIModel(client=client, model_id="stand-in"), behaviour.name, real=False)


def next_step(script: Script, scene: Scene) -> str | Sequence[Use]:
    """The script's next step, held to the tools on offer. For one that is missing it searches once."""
    step = script(replace(scene, calls=tuple(call for call in scene.calls if call.tool != FIND_TOOLS)))
    if step is None or isinstance(step, str):
        return NO_SCRIPT if step is None else step
    uses = [step] if isinstance(step, Use) else step
    missing = next((use.tool.replace("_", " ") for use in uses if use.tool not in scene.tools), None)
    if missing is None:
        return uses
    search = Use(FIND_TOOLS, {"need": missing})
    if FIND_TOOLS in scene.tools and all(call.input != search.input for call in scene.calls):
        return [search]
    return f"I cannot do that: I was not offered a tool to {missing}."


def completion_chunks(body: dict[str, Any], step: str | Sequence[Use]) -> list[dict[str, Any]]:
    """A step as a streamed Chat Completions reply, with the tokens of the real request as its usage."""
    delta: dict[str, Any]
    if isinstance(step, str):
        delta, finish = {"content": step}, "stop"
    else:
        # Ids must differ within a conversation, even a trimmed one, and be the same on every run.
        ids = [call["id"] for message in body["messages"] for call in message.get("tool_calls") or ()]
        first = 1 + max((int(id[5:]) for id in ids if id[5:].isdecimal()), default=0)
        calls = [
            {
                "index": index,
                "id": f"call_{first + index}",
                "type": "function",
                "function": {"name": use.tool, "arguments": json.dumps(use.input)},
            }
            for index, use in enumerate(step)
        ]
        delta, finish = {"tool_calls": calls}, "tool_calls"
    read, written = count_tokens([body["messages"], body.get("tools") or []]), count_tokens(delta)
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    head = {"id": "stand-in", "object": "chat.completion.chunk", "created": 0, "model": body["model"]}
    return [
        head | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": finish}]},
        head | {"choices": [], "usage": usage},
    ]
