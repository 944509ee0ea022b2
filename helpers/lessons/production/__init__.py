"""The whole assistant: with no fix, with each fix taken out in turn, and with all five."""

from functools import partial

from strands import Agent
from strands.models import Model

from helpers.assistant import assistant, travel_fixes
from helpers.compare import Arm
from helpers.fixes.guardrails import READ_ONLY, Guard
from helpers.fixes.tool_search import ToolSelection
from helpers.lessons.graph.retrieval import search_tool
from helpers.travel.agent import travel_agent
from helpers.travel.rules import travel_policy
from helpers.travel.selection import GOES_WITH, tool_examples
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
        plugins["tool selection"] = ToolSelection(examples, goes_with=GOES_WITH)
        plugins["guardrails"] = Guard(travel_policy(world) | {"search_faqs": READ_ONLY})
    else:
        del plugins[fix]
    return assistant(model, world, plugins, tools)


def _tools_without_the_graph(world: World) -> list:
    return [*(tool for tool in travel_tools(world) if tool.tool_name != "query_records"), search_tool()]


ARMS: dict[str, Arm] = {"no fixes": no_fixes, "all five": assistant}
ONE_TAKEN_OUT: dict[str, Arm] = {f"without {fix}": partial(without, fix) for fix in FIXES}
