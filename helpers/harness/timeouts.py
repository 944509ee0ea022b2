"""A time limit on tool calls. A call that gives no answer may still have worked, so a person takes over."""

import asyncio
import inspect
import math
from copy import copy
from typing import Any

from strands import Agent, hooks
from strands.middleware import ExecuteToolContext, ExecuteToolStage, ToolResultEvent
from strands.plugins import Plugin
from strands.tools import PythonAgentTool
from strands.types.tools import AgentTool, ToolGenerator, ToolUse

from helpers.calls import Call, Writes, error_result
from helpers.errors import CourseError
from helpers.handover import CHECK_FIRST, HANDED_OVER, Handover, read
from helpers.ledger import ledger_of
from helpers.waiting import checked_seconds, is_timeout, on_own_loop

UNKNOWN = "It is unknown whether it took effect."
TRY_LATER = "It changes nothing. Check the service behind it, then answer the request."
NO_ANSWER = "One of our systems did not answer in time."
ON_HOLD = f"An earlier change got no answer. {UNKNOWN} I can do nothing more until we have checked."
RESOLVED = "tool-timeout"  # a key of the agent's state: the last call that a person has checked


class ToolTimeout(Plugin):
    """Ends a request with a handover when a tool takes more than `seconds`. `id_key` names a record's id.

    After one of the `writes`, the conversation stays with a person until `resolve` is called: a model that is
    asked again can only guess, or do it twice.
    """

    name = "tool-timeout"

    def __init__(self, seconds: float, writes: Writes | None = None, id_key: str = "booking_id") -> None:
        super().__init__()
        self.seconds, self.writes, self.id_key = checked_seconds(seconds), writes, id_key
        self.handovers: list[Handover] = []
        self._agent: Agent | None = None
        self._late: list[Call] = []  # in this request

    def init_agent(self, agent: Agent) -> None:
        if self._agent:
            raise CourseError("A ToolTimeout follows one conversation. Make a new one for each agent.")
        self._agent, self._ledger = agent, ledger_of(agent)
        if (writes := self.writes) is not None:
            self._ledger.declare(writes, complete=True)
            agent.add_hook(lambda event: self._ledger.check_names(writes), hooks.AgentInitializedEvent)
        self._ledger.on("call", self._note)
        agent.add_middleware(ExecuteToolStage.Input, self._limit)
        agent.add_hook(self._hold, hooks.BeforeInvocationEvent)
        agent.add_hook(self._refuse, hooks.BeforeToolCallEvent, order=-math.inf)
        agent.add_hook(self._hand_over, hooks.AfterInvocationEvent)

    @property
    def unresolved(self) -> list[Call]:
        """The writes that timed out, and that nobody has checked yet. A restart does not clear them."""
        calls = self._ledger.since(self._agent.state.get(RESOLVED) or 0) if self._agent else []
        return [call for call in calls if call.write and call.error == "TimeoutError"]

    def resolve(self, finding: str) -> None:
        """Give the conversation back to the model, with what a person found in the records."""
        if self._agent and (unresolved := self.unresolved):
            for message in self._agent.messages[-1:]:
                message["content"].append({"text": f"A person checked the records: {finding}"})
            self._agent.state.set(RESOLVED, unresolved[-1].number)
            self._ledger.save_session()

    def _limit(self, context: ExecuteToolContext) -> ExecuteToolContext:
        """The limit is put on a copy of the tool, so that no other middleware's time counts towards it."""
        if (tool := context.tool) is None:
            return context
        declared = self._ledger.declared(tool.tool_name, tool)
        unknown = f" {UNKNOWN}" if declared is None or declared.changes else ""

        async def stream(use: ToolUse, *args: Any, **options: Any) -> ToolGenerator:
            try:
                events = await _within(self.seconds, tool, tool.stream(use, *args, **options))
            except Exception as error:
                if not is_timeout(error):
                    raise
                late = error_result(use, f"{tool.tool_name} gave no answer in time.{unknown}")
                events = [ToolResultEvent(late, exception=TimeoutError())]
            for event in events:
                yield event

        limited: Any = copy(tool)
        limited.stream = stream
        return context.replace(tool=limited)

    def _hold(self, event: hooks.BeforeInvocationEvent) -> None:
        if self.unresolved:
            self._ledger.stop(ON_HOLD)

    def _refuse(self, event: hooks.BeforeToolCallEvent) -> None:
        if self._late or self.unresolved:
            event.cancel_tool = f"Refused: {event.tool_use['name']} did not run. An earlier call timed out."

    def _note(self, call: Call) -> None:
        if call.error == "TimeoutError" and self._agent and self._agent.is_invoking:
            self._late.append(call)
            self._ledger.tell(NO_ANSWER)
            self._ledger.stop(HANDED_OVER)

    def _hand_over(self, event: hooks.AfterInvocationEvent) -> None:
        late, self._late = self._late, []
        if not late:
            return
        cause = " ".join(dict.fromkeys(f"{call.output} Its arguments: {_listed(call)}." for call in late))
        amounts = [read(call.args, "amount") for call in self.unresolved]
        amount = sum(a for a in amounts if isinstance(a, int | float)) or None
        advice = CHECK_FIRST if self.unresolved else TRY_LATER
        self.handovers.append(self._ledger.handover(cause, advice, amount, self.id_key))
        self._ledger.announce("handover", self.handovers[-1])


async def _within(seconds: float, tool: AgentTool, stream: ToolGenerator) -> list[Any]:
    """The tool's events. Raises if time runs out, here or in a client inside the tool."""

    async def collect() -> list[Any]:
        events = [event async for event in stream]
        if any(isinstance(event, ToolResultEvent) and is_timeout(event.exception) for event in events):
            raise TimeoutError
        return events

    # `agent(...)` would wait for the thread of a plain function. An async tool stays on its clients' loop.
    function = getattr(tool, "__wrapped__", None)
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    on_a_thread = not is_async if function else isinstance(tool, PythonAgentTool)
    work = asyncio.wrap_future(on_own_loop(collect())) if on_a_thread else asyncio.create_task(collect())
    try:
        return await asyncio.wait_for(asyncio.shield(work), seconds)  # A tool may be slow to cancel.
    finally:
        work.cancel()


def _listed(call: Call) -> str:
    return ", ".join(f"{name} {value}" for name, value in call.input.items()) or "none"
