"""The lesson's first fix: a plain Swarm of executor, validator and critic. The lesson then breaks it."""

from collections.abc import Callable

from strands.models import Model
from strands.multiagent import Status, Swarm

from helpers.errors import CourseError
from helpers.ledger import ledger_of
from helpers.travel.agent import PROMPT, travel_agent
from helpers.travel.tools import booking_tools
from helpers.travel.world import World
from helpers.turn import LIMITS, Turn

ROLES = {
    "executor": f"{PROMPT} Then always hand off to the validator, with your draft and the exact results.",
    "validator": "You are the validator. Compare the executor's draft with the tool results. "
    "Then hand off to the critic, with the draft, the results and your findings.",
    "critic": "You are the critic. Write the final reply to the user: the draft if it is true to the "
    "tool results, or else what really happened. Do not hand off.",
}


def run_swarm(swarm: Swarm, request: str) -> Turn:
    """The executor's calls, and the words of whichever agent spoke last."""
    ledger = ledger_of(swarm.nodes["executor"].executor)
    start, result = ledger.store.head.count, swarm(request, limits=LIMITS)
    calls = tuple(call for call in ledger.since(start) if call.tool != "handoff_to_agent")
    for error in (node.result for node in result.results.values() if isinstance(node.result, Exception)):
        if isinstance(error, CourseError):  # A Swarm swallows errors, and a bad key is not a verdict.
            raise error
    if result.status != Status.COMPLETED:
        return Turn(request, "The Swarm did not finish.", calls, stop="swarm_failed")
    return Turn(request, str(result.results[result.node_history[-1].node_id].result).strip(), calls)


def plain_swarm(model: Model, world: World) -> Callable[[str], Turn]:
    agents = [
        travel_agent(model, booking_tools(world) if name == "executor" else [], prompt, name=name)
        for name, prompt in ROLES.items()
    ]
    swarm = Swarm(agents, max_handoffs=6)
    return lambda request: run_swarm(swarm, request)
