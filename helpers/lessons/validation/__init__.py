"""Lesson 3: one agent, a plain Swarm, and an agent whose every reply is checked."""

from strands import Agent
from strands.models import Model

from helpers.compare import Arm
from helpers.fixes.validation import Validation
from helpers.lessons.validation.swarm import plain_swarm
from helpers.travel.agent import travel_agent
from helpers.travel.tools import WRITES, booking_tools
from helpers.travel.world import World


def one_agent(model: Model, world: World) -> Agent:
    return travel_agent(model, booking_tools(world))


def checked_agent(model: Model, world: World) -> Agent:
    return travel_agent(model, booking_tools(world), plugins=[Validation(WRITES)])


ARMS: dict[str, Arm] = {"one agent": one_agent, "plain Swarm": plain_swarm, "checked agent": checked_agent}
