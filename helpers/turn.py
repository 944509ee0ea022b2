"""One request to an agent, within limits, and what came of it."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from strands import Agent
from strands.hooks import BeforeToolCallEvent, HookOrder
from strands.types.agent import Limits
from strands.types.exceptions import (
    ContextWindowOverflowException,
    EventLoopException,
    MaxTokensReachedException,
)

from helpers.account import account
from helpers.calls import Call, call_log
from helpers.errors import CourseError
from helpers.repeats import REPEATED, StopRepeats

# A model's slips come back to it as tool errors. Strands also logs them, for whoever sets up logging.
logging.getLogger("strands").addHandler(logging.NullHandler())

LIMITS: Limits = {"turns": 16, "total_tokens": 100_000}
STOPS = {
    "limit_turns": "I stopped at my limit of {turns} steps for one request.",
    "limit_total_tokens": "I stopped at my limit of {total_tokens:,} tokens for one request.",
    "limit_output_tokens": "I stopped at my limit of {output_tokens:,} written tokens for one request.",
    "repeated_failure": REPEATED,
    "max_tokens": "The model's reply was cut off.",
    "empty_reply": "The model gave no reply.",
    "empty_request": "The request was empty.",
    "model_context_window_exceeded": "The request is too long for this model.",
    "content_filtered": "The provider's content filter stopped the reply.",
    "interrupt": "I am waiting for a person's answer.",
}
REJECTED = ("error", "empty_request", "model_context_window_exceeded", "content_filtered")
ESTIMATED = " The count is an estimate, because the server sent no usage figures."


@dataclass(frozen=True)
class Turn:
    request: str
    reply: str
    calls: tuple[Call, ...]
    stop: str = "end_turn"  # or a key of STOPS, another of Strands' stop reasons, or "error"

    @property
    def finished(self) -> bool:
        """False if a limit or a failure ended the turn before the model did."""
        return self.stop == "end_turn"

    def or_raise(self) -> Self:
        """For a turn that will be judged: the failure of a provider or a setting is not the model's doing."""
        if self.stop == "error":
            raise CourseError(self.reply if self.calls else self.reply.partition("\n")[0])
        return self


def ask(agent: Agent, request: str, limits: Limits = LIMITS, writes: Collection[str] | None = None) -> Turn:
    """Run the agent on one request. If it cannot finish, the reply says why, and what was and was not done.

    `writes` names the tools that change state, so that this account can tell changes from look-ups.
    """
    log, history = call_log(agent), list(agent.messages)
    start = len(log)
    state: dict[str, Any] = {}  # A plugin leaves "notices" here that the user must get however the run ends.
    if "refuses_unreadable" not in vars(agent):
        vars(agent)["refuses_unreadable"] = True
        agent.add_hook(_refuse_unreadable, BeforeToolCallEvent, order=HookOrder.SDK_FIRST)
        agent.hooks.add_hook(StopRepeats())
    try:
        stop, text = _run(agent, request, limits, state)
    except Exception as error:
        error.add_note(account(log[start:], writes))
        raise
    calls = tuple(log[start:])
    if stop == "end_turn":
        return Turn(request, text, calls)
    reply = "\n".join([text, *state.get("notices", ()), account(calls, writes)])
    if stop in REJECTED and not calls:  # Left in the history, it could get every later request rejected too.
        agent.messages[:] = history
    elif stop != "interrupt":  # which Strands resumes from the history as it is
        _close_history(agent, reply)
    return Turn(request, reply, calls, stop)


def _run(agent: Agent, request: str, limits: Limits, state: dict[str, Any]) -> tuple[str, str]:
    """Why the run stopped, and the model's reply or else that reason in words."""
    if not request.strip():
        return "empty_request", STOPS["empty_request"]
    stop: str
    try:
        result = agent(request, limits=limits, invocation_state=state)
        stop = "repeated_failure" if "repeated_failure" in state else result.stop_reason
        text = str(result).strip()
    except Exception as error:
        match error.original_exception if isinstance(error, EventLoopException) else error:
            case MaxTokensReachedException():
                written = "".join(block.get("text", "") for block in agent.messages[-1]["content"])
                return "max_tokens", f"{written.strip()} […]\n{STOPS['max_tokens']}"
            case ContextWindowOverflowException():
                stop, text = "model_context_window_exceeded", ""
            case CourseError() as cause:
                return "error", " ".join(str(cause).split())
            case _:
                raise
    if stop in ("end_turn", "stop_sequence", "tool_use"):  # "tool_use" ends a run with structured output
        return ("end_turn", text) if text else ("empty_reply", STOPS["empty_reply"])
    why = STOPS[stop].format_map(limits) if stop in STOPS else f"I stopped early ({stop})."
    estimated = stop.endswith("_tokens") and getattr(agent.model, "estimated", False)
    return stop, why + ESTIMATED * estimated


def _close_history(agent: Agent, reply: str) -> None:
    """End the history on what the user was told, so that the next turn neither redoes nor forgets it."""
    if agent.messages and agent.messages[-1]["role"] == "assistant":
        agent.messages.pop()
    agent.messages.append({"role": "assistant", "content": [{"text": reply}]})


def _refuse_unreadable(event: BeforeToolCallEvent) -> None:
    use = event.tool_use
    if not isinstance(use["input"], dict):
        use["input"] = {"unreadable": use["input"]}
        event.cancel_tool = f"{use['name']} did not run: its arguments must be one valid JSON object."
