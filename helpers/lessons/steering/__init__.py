"""Lesson 5: a party too large for one booking, met by a block, by guidance and by repair."""

from strands import Agent

from helpers.compare import Arm
from helpers.files import read_text
from helpers.fixes.steering import LiveRules
from helpers.models.metered import Metered
from helpers.travel.agent import travel_agent
from helpers.travel.rules import travel_guard
from helpers.travel.steering import RULES, travel_steering
from helpers.travel.tools import travel_tools
from helpers.travel.world import World

TOOLS = (
    "book_hotel",
    "process_payment",
    "confirm_booking",
    "cancel_booking",
    "search_flights",
    "book_flight",
)


def blocked(model: Metered, world: World) -> Agent:
    return travel_agent(model, travel_tools(world, *TOOLS), plugins=[travel_guard(world)])


def guided(model: Metered, world: World) -> Agent:
    rules = LiveRules(lambda: read_text(RULES).replace("action: repair", "action: guide"), RULES.name)
    plugins = [travel_steering(world, rules), travel_guard(world)]
    return travel_agent(model, travel_tools(world, *TOOLS), plugins=plugins)


def repaired(model: Metered, world: World) -> Agent:
    plugins = [travel_steering(world), travel_guard(world)]
    return travel_agent(model, travel_tools(world, *TOOLS), plugins=plugins)


ARMS: dict[str, Arm] = {"block": blocked, "guide": guided, "repair": repaired}
