import pytest
from strands.tools.executors import ConcurrentToolExecutor

from helpers.models.scripted import Scripted, Use
from helpers.travel.agent import travel_agent
from helpers.turn import ask


@pytest.fixture
def driver():
    """Builds an agent, and gives a function that has its model make some calls at once, as one request."""

    def build(tools, **options):
        model = Scripted()
        # The guard must keep the calls in order by itself, whatever executor an agent was given.
        agent = travel_agent(model, tools, **{"tool_executor": ConcurrentToolExecutor()} | options)

        def make(*calls):
            model.steps.clear()
            model.steps.extend([[Use(tool, arguments) for tool, arguments in calls], "Done."])
            return ask(agent, "Go.").calls

        make.agent = agent
        return make

    return build
