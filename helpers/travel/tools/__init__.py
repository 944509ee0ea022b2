"""The 29 travel tools. Some are alike on purpose, as they are in real catalogues."""

from strands.tools.decorator import DecoratedFunctionTool

from helpers.travel.graph import hotel_graph_tool
from helpers.travel.tools.bookings import BookingTools
from helpers.travel.tools.destinations import DestinationTools
from helpers.travel.tools.flights import FlightTools
from helpers.travel.tools.hotels import HotelTools
from helpers.travel.world import World

# The tools that change state, by name, each with what its results mean.
WRITES = {
    name: member.declared
    for group in (BookingTools, FlightTools)
    for name, member in vars(group).items()
    if hasattr(member, "declared")
}


def travel_tools(world: World, *names: str) -> list[DecoratedFunctionTool]:
    """The named tools, or all of them, working on `world`."""
    tools = {
        name: getattr(group(world), name)
        for group in (HotelTools, BookingTools, FlightTools, DestinationTools)
        for name, member in vars(group).items()
        if isinstance(member, DecoratedFunctionTool)
    } | {"query_records": hotel_graph_tool()}
    return [tools[name] for name in names or tools]


def booking_tools(world: World) -> list[DecoratedFunctionTool]:
    """The tools that make and change hotel bookings."""
    return [tool for tool in travel_tools(world) if tool.tool_name in vars(BookingTools)]
