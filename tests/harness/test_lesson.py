import re

import nbformat
import pytest

from helpers.lessons.production import ARMS, FIXES
from helpers.models.scripted import Scripted, Use
from helpers.paths import NOTEBOOKS
from helpers.travel.world import World
from helpers.turn import ask

NOTEBOOK = NOTEBOOKS / "extras" / "production.ipynb"


@pytest.mark.parametrize("fix", FIXES)
def test_each_fix_can_be_taken_out_of_the_assistant(fix):
    model = Scripted(Use("get_weather", {"city": "Rome"}), "Here is the weather.")
    turn = ask(ARMS[f"without {fix}"](model, World()), "What is the weather in Rome?")
    assert turn.finished and turn.calls[0].ok
    assert (len(model.calls[0].offered) > 20) == (fix == "tool selection")


def test_taking_the_graph_out_leaves_selection_as_it_was():
    fares = Use("get_flight_prices", {"origin": "Rome", "destination": "Paris", "date": "2030-02-01"})
    model = Scripted(fares, "Here they are.", "One moment.")
    agent = ARMS["without GraphRAG"](model, World())
    for request in ("Compare the fares from Rome to Paris on 1 February.", "Go ahead."):
        ask(agent, request)
    assert "book_flight" in model.calls[-1].offered


def test_each_line_of_the_checklist_points_to_something_that_exists():
    prose = "\n".join(c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type == "markdown")
    anchors = {"#" + title.replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", prose)}
    lines = re.findall(r"(?m)^\|.*", prose.partition("## Before you go live")[2])[2:]
    assert len(lines) > 5
    for line in lines:
        targets = re.findall(r"\]\((.+?)\)", line)
        assert targets and all(t in anchors or (NOTEBOOK.parent / t).is_file() for t in targets), line
