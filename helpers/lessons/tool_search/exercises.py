"""The checks for lesson 1's exercises. Each gives "solved", or the first thing that is wrong."""

from collections.abc import Mapping, Sequence

from helpers.fixes.tool_search import ToolIndex, ToolSelection
from helpers.lessons.tool_search.measure import KINDS, Offers, descriptions
from helpers.models.scripted import Scripted
from helpers.travel.agent import travel_agent
from helpers.travel.selection import tool_examples
from helpers.travel.tools import travel_tools
from helpers.travel.world import World
from helpers.turn import ask

CARS = "search_car_rentals"
RUNABOUTS = ("Any runabouts free in Rome?", "Sort me a runabout")
GOOD_RECALL = 95


def check_examples(new: Sequence[str]) -> str:
    examples = tool_examples()
    index = ToolIndex(descriptions(), {**examples, CARS: [*examples[CARS], *new]})
    for request in RUNABOUTS:
        if any(request.rstrip("?").lower() in example.lower() for example in new):
            return f'not yet: "{request}" is the test, so it cannot be an example'
        if (found := index.search(request, k=1)) != [CARS]:
            return f'not yet: "{request}" finds {found[0]}'
    return "solved"


def check_k(k: int | None, by_k: Mapping[int, Offers]) -> str:
    if k is None or k not in by_k:
        return f"not yet: choose one of {list(by_k)}"
    good = [size for size, offers in by_k.items() if min(map(offers.recall, KINDS)) >= GOOD_RECALL]
    if k not in good:
        return f"not yet: with k={k}, {min(KINDS, key=by_k[k].recall)} requests fall short"
    return "solved" if k == min(good) else "not yet: a smaller k will do"


def check_hint(goes_with: Mapping[str, Sequence[str]]) -> str:
    model, selection = Scripted("One moment."), ToolSelection(tool_examples(), goes_with=goes_with)
    ask(travel_agent(model, travel_tools(World()), plugins=[selection]), "Pay BK-1001")
    offered = model.calls[0].offered
    if {"get_booking", "process_payment"} <= set(offered):
        return "solved"
    return f"not yet: the model is offered only {', '.join(offered)}"
