"""The whole assistant: with no fix, with each fix taken out in turn, and with all five."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import Any

from strands import Agent
from strands.models import Model

from helpers.assistant import assistant, travel_fixes
from helpers.compare import Arm
from helpers.fixes.guardrails import READ_ONLY, Guard
from helpers.fixes.tool_search import ToolSelection
from helpers.lessons.graph import search_tool
from helpers.models.metered import Metered
from helpers.models.scripted import Use
from helpers.travel.agent import travel_agent
from helpers.travel.rules import travel_policy
from helpers.travel.selection import GOES_WITH, LEADS_TO, shared_index, tool_examples
from helpers.travel.tools import travel_tools
from helpers.travel.world import World

FIXES = ("tool selection", "GraphRAG", "validation", "guardrails", "steering")


def no_fixes(model: Model, world: World) -> Agent:
    """What an engineer would build first: every tool, and a search of the FAQs."""
    return travel_agent(model, _tools_without_the_graph(world))


def without(fix: str, model: Model, world: World) -> Agent:
    plugins, tools = travel_fixes(world), travel_tools(world)
    if fix == "GraphRAG":  # FAQ search takes the graph's place, with its examples and its permission.
        tools = _tools_without_the_graph(world)
        examples = tool_examples()
        examples["search_faqs"] = examples.pop("query_records")
        plugins["tool selection"] = ToolSelection(
            examples, goes_with=GOES_WITH, leads_to=LEADS_TO, index=shared_index
        )
        plugins["guardrails"] = Guard(travel_policy(world) | {"search_faqs": READ_ONLY})
    else:
        del plugins[fix]
    return assistant(model, world, plugins, tools)


def _tools_without_the_graph(world: World) -> list:
    return [*(tool for tool in travel_tools(world) if tool.tool_name != "query_records"), search_tool()]


ARMS: dict[str, Arm] = {
    "no fixes": no_fixes,
    **{f"without {fix}": partial(without, fix) for fix in FIXES},
    "all five": assistant,
}


@contextmanager
def provider(
    steps: Sequence[int | str | Use], longest_reply: int = 10_000
) -> Iterator[tuple[Metered, list[str]]]:
    """A hosted model's bad day, on demand: a model on a scripted server, and the statuses that it sent.

    Each step answers one HTTP request: a failing status, a call, or a reply cut off at `longest_reply`.
    """
    from helpers.models.openai_api import openai_model

    statuses: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            step = steps[min(len(statuses), len(steps) - 1)]
            statuses.append(str(step if isinstance(step, int) else 200))
            self.send_response_only(int(statuses[-1]))
            self.end_headers()
            choice: dict[str, Any] = {"finish_reason": "stop"}
            if isinstance(step, str):
                choice["delta"] = {"content": step[:longest_reply]}
                choice["finish_reason"] = "length" if len(step) > longest_reply else "stop"
            elif isinstance(step, Use):
                choice["delta"] = {"tool_calls": [{"function": {"name": step.tool, "arguments": step.input}}]}
            body = f"data: {json.dumps({'choices': [choice]})}\n\n" if "delta" in choice else "{}"
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        model = openai_model("script", "no-key-needed", f"http://127.0.0.1:{server.server_port}/v1", 30)
        model.real = False
        try:
            yield model, statuses
        finally:
            server.shutdown()
