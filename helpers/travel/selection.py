"""Tool selection, set up for the travel tools."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from helpers.files import read_json
from helpers.fixes.tool_search import ToolIndex, ToolSelection
from helpers.paths import DATA

# What a model may need just before or after a tool, though the user never asked for it by name.
GOES_WITH = {
    "book_hotel": ["process_payment"],
    "process_payment": ["get_booking", "confirm_booking"],
    "confirm_booking": ["process_payment"],
    "cancel_booking": ["verify_booking", "refund_payment"],
    "refund_payment": ["verify_booking", "get_booking"],
    "book_flight": ["search_flights"],
}
# What "go ahead" is likely to mean in the turn after a tool.
LEADS_TO = {
    "search_hotels": ["book_hotel"],
    "get_hotel_details": ["book_hotel"],
    "get_hotel_pricing": ["book_hotel"],
    "check_hotel_availability": ["book_hotel"],
    "book_hotel": ["process_payment"],
    "process_payment": ["confirm_booking"],
    "cancel_booking": ["refund_payment"],
    "search_flights": ["book_flight"],
    "get_flight_prices": ["book_flight"],
    "check_flight_availability": ["book_flight"],
}


def tool_examples() -> dict[str, list[str]]:
    """Example requests for each travel tool."""
    return read_json(DATA / "tool_examples.json")


def shared_index(tools: Mapping[str, str], examples: Mapping[str, Sequence[str]]) -> ToolIndex:
    """An index keeps nothing of a conversation, so agents that have the same tools can use one."""
    return _index_of(json.dumps([tools, examples]))


@lru_cache(maxsize=4)
def _index_of(catalogue: str) -> ToolIndex:
    return ToolIndex(*json.loads(catalogue))


def travel_selection(
    k: int = 3, pinned: Collection[str] = (), index: Callable[..., Any] = shared_index
) -> ToolSelection:
    """The plugin for an agent that has all the travel tools."""
    return ToolSelection(tool_examples(), k, pinned, GOES_WITH, LEADS_TO, index)
