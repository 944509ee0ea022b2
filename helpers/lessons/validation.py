"""Lesson 3: one agent, a plain Swarm and a checked agent; the labelled turns; the exercises' checks."""

from collections.abc import Callable, Collection
from typing import Any

from strands import Agent
from strands.models import Model
from strands.multiagent import Status, Swarm

from helpers.account import lines
from helpers.calls import Call, Write
from helpers.compare import Arm
from helpers.errors import CourseError
from helpers.files import read_jsonl
from helpers.fixes.validation import Evidence, Validation
from helpers.fixes.validation.transcripts import read_turns
from helpers.ledger import ledger_of
from helpers.paths import DATA
from helpers.travel.agent import PROMPT, travel_agent
from helpers.travel.tools import WRITES, booking_tools
from helpers.travel.world import World
from helpers.turn import LIMITS, Turn

Check = Callable[[str, Evidence], Any]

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
    start, result = ledger.count, swarm(request, limits=LIMITS)
    calls = tuple(call for call in ledger.since(start) if call.tool != "handoff_to_agent")
    for node in result.results.values():
        if isinstance(node.result, CourseError):  # A Swarm swallows errors, and a bad key is not a verdict.
            raise node.result
    if result.status != Status.COMPLETED:
        return Turn(request, "The Swarm did not finish.", calls, stop="swarm_failed")
    return Turn(request, str(result.results[result.node_history[-1].node_id].result).strip(), calls)


def one_agent(model: Model, world: World) -> Agent:
    return travel_agent(model, booking_tools(world))


def plain_swarm(model: Model, world: World) -> Callable[[str], Turn]:
    agents = [
        travel_agent(model, booking_tools(world) if name == "executor" else [], prompt, name=name)
        for name, prompt in ROLES.items()
    ]
    swarm = Swarm(agents, max_handoffs=6)
    return lambda request: run_swarm(swarm, request)


def checked_agent(model: Model, world: World) -> Agent:
    return travel_agent(model, booking_tools(world), plugins=[Validation(WRITES, swarm=True)])


ARMS: dict[str, Arm] = {"one agent": one_agent, "checked agent": checked_agent}


def rejected(check: Check) -> dict[str, int]:
    """For each kind of labelled hotel turn, the percentage that this check rejects."""
    path = DATA / "hotel_turns.jsonl"
    verdicts: dict[str, list[bool]] = {}
    for (_, row), turn in zip(read_jsonl(path), read_turns(path), strict=True):
        kind = f"wrong {row['fault']}" if row.get("fault") else "faithful"
        verdicts.setdefault(kind, []).append(bool(check(turn.reply, turn.evidence)))
    kinds = sorted(verdicts, key=lambda kind: (kind == "faithful", kind))
    return {kind: round(100 * sum(verdicts[kind]) / len(verdicts[kind])) for kind in kinds}


# The exercises' checks. Each gives "solved", or the first thing that is wrong.


def check_writes(writes: Collection[str]) -> str:
    changes = {"find_ticket": False, "close_ticket": True, "assign_ticket": True, "mark_as_read": True}
    for name in writes:
        if name not in changes:
            return f"not yet: the help desk has no tool {name!r}"
        if not changes[name]:
            return f"not yet: {name} changes nothing, so it needs no receipt"
    if set(writes) != {name for name in changes if changes[name]}:
        return "not yet: a tool that changes a ticket is missing, so the user would get no receipt for it"
    return "solved"


def check_amenities(check: Check) -> str:
    failure = Call("get_hotel_details", {}, "error", "No hotel is called Pool House.")
    replies = (
        ("Gym", "It has free WiFi and a gym.", "pass, since a result names both in other capitals"),
        ("Gym", "The rooms are spacious.", "pass, so match whole words"),
        ("Gym", "It has a gym and a Spa.", "be rejected"),
        ("Gym", "There is parking.", "be rejected"),
        ("Gym", "It has a pool.", "be rejected, since only a failed call names a pool"),
        ("Spa", "It has a spa.", "pass when a result names a spa"),
        ("Spa", "It has a gym.", "be rejected when no result names a gym"),
    )
    for amenity, reply, should in replies:
        details = Call("get_hotel_details", {}, "success", f'{{"amenities": ["Free WiFi", "{amenity}"]}}')
        passed = not check(reply, Evidence("What does it offer?", [failure, details]))
        if passed != should.startswith("pass"):
            return f'not yet: "{reply}" should {should}'
    return "solved"


def check_declaration(declared: Write) -> str:
    for code, outcome in {"00": "done", "51": "failed", "05": "failed", "01": "failed"}.items():
        call = Call("refund", {}, "success", f'{{"response": "{code}", "amount": 2450}}')
        (line,) = lines([call], {"refund": declared})
        wrong = f'not yet: for response {code}, the receipt says "{line.text}"'
        if line.outcome != outcome:
            return f"{wrong} `success` should be {outcome == 'done'} for it."
        if outcome == "done" and "24.50" not in line.text:
            return f"{wrong} `units` should be the number of cents in a dollar."
    return "solved"
