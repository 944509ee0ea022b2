"""One travel assistant with all five fixes."""

from collections.abc import Mapping, Sequence
from typing import Any

from strands import Agent
from strands.models import Model
from strands.plugins import Plugin

from helpers.fixes.guardrails import Approver
from helpers.fixes.tool_search import short_history
from helpers.fixes.validation import Validation
from helpers.travel.agent import PROMPT, travel_agent
from helpers.travel.rules import travel_guard
from helpers.travel.selection import travel_selection
from helpers.travel.steering import travel_steering
from helpers.travel.tools import WRITES, travel_tools
from helpers.travel.world import World


def travel_fixes(world: World, approve: Approver | None = None, swarm: bool = False) -> dict[str, Plugin]:
    """Four of the fixes, for one conversation. The fifth, GraphRAG, is the `query_records` tool."""
    return {
        "tool selection": travel_selection(),
        "steering": travel_steering(world),
        "guardrails": travel_guard(world, approve),
        "validation": Validation(WRITES, swarm=swarm),
    }


def assistant(
    model: Model,
    world: World,
    plugins: Mapping[str, Plugin] | None = None,
    tools: Sequence[Any] | None = None,
    prompt: str = PROMPT,
    **options: Any,
) -> Agent:
    """Pass `plugins` or `tools` to take a fix out, or to add something of your own."""
    return travel_agent(
        model,
        travel_tools(world) if tools is None else tools,
        prompt,
        plugins=list((travel_fixes(world) if plugins is None else plugins).values()),
        context_manager=short_history(),
        **options,
    )
