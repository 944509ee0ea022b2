"""Lesson 1: every tool in every call, against the few that fit."""

from collections.abc import Callable
from typing import Any

from strands import Agent
from strands.models import Model

from helpers.compare import Arm
from helpers.embeddings import embed
from helpers.fixes.tool_search import short_history
from helpers.fixes.tool_search.request import Request
from helpers.fixes.tool_search.scoring import baseline
from helpers.lessons.tool_search.measure import descriptions
from helpers.travel.agent import travel_agent
from helpers.travel.selection import travel_selection
from helpers.travel.tools import travel_tools
from helpers.travel.world import World
from helpers.turn import Turn, ask


def all_tools(model: Model, world: World, **options: Any) -> Agent:
    return travel_agent(model, travel_tools(world), **options)


def plain_top_3(model: Model, world: World) -> Callable[[str], Turn]:
    """The usual recipe: a new agent for each request, with the three nearest descriptions."""

    def answer(request: str) -> Turn:
        [names] = baseline(descriptions(), [Request(request)], 3, embed)
        return ask(travel_agent(model, travel_tools(world, *names)), request)

    return answer


def swapping(model: Model, world: World) -> Agent:
    return all_tools(model, world, plugins=[travel_selection()])


def swapping_and_folding(model: Model, world: World) -> Agent:
    return all_tools(model, world, plugins=[travel_selection()], context_manager=short_history())


ARMS: dict[str, Arm] = {
    "all 29 tools": all_tools,
    "plain top 3": plain_top_3,
    "selection": swapping_and_folding,
}
HISTORY_ARMS: dict[str, Arm] = {
    "all 29 tools": all_tools,
    "swapping alone": swapping,
    "swapping and short history": swapping_and_folding,
}
