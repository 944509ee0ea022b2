"""The travel agent that every lesson starts from."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from strands import Agent
from strands.models import Model
from strands.tools.executors import SequentialToolExecutor

from helpers.travel.world import TODAY


def prompt_for(today: date) -> str:
    return (
        f"You are a travel agent. Today is {today}. Use your tools to look things up and to make changes. "
        "Report only what the tools returned, and say so when one fails. Keep replies short."
    )


PROMPT = prompt_for(TODAY)


def travel_agent(model: Model, tools: Sequence[Any], prompt: str = PROMPT, **options: Any) -> Agent:
    """A plain Strands agent. It prints nothing as it runs, because a draft may yet be rejected.

    Calls that come together run in order, so that the same calls always give the same booking ids.
    """
    options.setdefault("tool_executor", SequentialToolExecutor())
    return Agent(model=model, tools=list(tools), system_prompt=prompt, callback_handler=None, **options)
