"""A time limit on tool calls. A call that gives no answer may still have worked, so a person takes over."""

import math
from collections.abc import Collection
from dataclasses import replace

from strands import Agent, hooks
from strands.middleware import ExecuteToolContext, ExecuteToolStage
from strands.plugins import Plugin

from helpers.account import receipt
from helpers.calls import Call, call_log, read_call
from helpers.errors import CourseError
from helpers.fixes.steering.handover import Handover, hand_over, read
from helpers.harness.bounded import Bounded
from helpers.waiting import checked_seconds, is_timeout

UNKNOWN = "It is unknown whether it took effect."
CHECK_FIRST = "Look in the system's records for whether it took effect, before anyone repeats it."
TRY_LATER = "It changes nothing. Check the service behind it, then answer the request."


class ToolTimeout(Plugin):
    """Ends a request with a handover when one of its tools times out, and asks the model nothing more.

    After a write, the conversation stays with a person until `resolve` is called: a model that is asked again
    can only guess, or do it twice.

    Args:
        seconds: The limit for one call. Waiting for an approval does not count.
        writes: The names of the tools that change state. Without it, any tool may.
        id_key: The field that holds a record's id, in arguments and results.
    """

    name = "tool-timeout"

    def __init__(
        self, seconds: float, writes: Collection[str] | None = None, id_key: str = "booking_id"
    ) -> None:
        if isinstance(writes, str):
            raise CourseError('`writes` is a list of tool names, such as ["send_invoice"].')
        super().__init__()
        self.seconds, self.writes, self.id_key = checked_seconds(seconds), writes, id_key
        self.handovers: list[Handover] = []
        self.unresolved: list[Call] = []  # the writes that nobody knows the outcome of
        self._agent: Agent | None = None
        self._request, self._start, self._told = "", 0, False
        self._late: list[Call] = []  # in this request

    def init_agent(self, agent: Agent) -> None:
        if self._agent:
            raise CourseError("A ToolTimeout follows one conversation. Make a new one for each agent.")
        self._agent, self._log = agent, call_log(agent)
        agent.add_middleware(ExecuteToolStage.Input, self._bound)
        agent.add_hook(self._begin, hooks.BeforeInvocationEvent)
        agent.add_hook(self._keep_model_out, hooks.BeforeModelCallEvent, order=math.inf)
        agent.add_hook(self._refuse, hooks.BeforeToolCallEvent, order=-math.inf)
        agent.add_hook(self._note, hooks.AfterToolCallEvent)
        agent.add_hook(self._end_turn, hooks.AfterToolsEvent)
        agent.add_hook(self._end, hooks.AfterInvocationEvent, order=hooks.HookOrder.SDK_LAST)

    def resolve(self, finding: str) -> None:
        """Give the conversation back to the model, with what a person found in the records."""
        if self._agent and self._agent.messages and self.unresolved:
            self._agent.messages[-1]["content"].append({"text": f"A person checked the records: {finding}"})
        self.unresolved.clear()

    def _bound(self, context: ExecuteToolContext) -> ExecuteToolContext:
        if (tool := context.tool) is None:
            return context
        message = f"{tool.tool_name} gave no answer in time." + f" {UNKNOWN}" * self._changes(tool.tool_name)
        return context.replace(tool=Bounded(tool, self.seconds, message))

    def _begin(self, event: hooks.BeforeInvocationEvent) -> None:
        if text := " ".join(b["text"] for m in event.messages or () for b in m["content"] if "text" in b):
            self._request, self._start = text, len(self._log)  # With no text, a paused request goes on.
        self._late, self._told = [], False

    def _keep_model_out(self, event: hooks.BeforeModelCallEvent) -> None:
        if self.unresolved:
            causes = " ".join(call.output for call in self.unresolved)
            event.cancel = f"{causes} A person has to check that first, so I have not acted on this request."

    def _refuse(self, event: hooks.BeforeToolCallEvent) -> None:
        if self._late or self.unresolved:
            event.cancel_tool = f"Refused: {event.tool_use['name']} did not run. An earlier call timed out."

    def _note(self, event: hooks.AfterToolCallEvent) -> None:
        if is_timeout(event.exception):
            self._late.append(call := read_call(event))
            self.unresolved += [call] if self._changes(call.tool) else []

    def _end_turn(self, event: hooks.AfterToolsEvent) -> None:
        if self._late:
            event.end_turn = self._hand_over()

    def _end(self, event: hooks.AfterInvocationEvent) -> None:
        """A plugin's own call can time out after the model's last turn. What it wrote of that is a guess."""
        if self._late and not self._told:
            event.invocation_state["notices"] = [text := self._hand_over()]
            if event.result and event.result.stop_reason == "end_turn":
                event.result.message["content"] = [{"text": text}]
        self._late = []

    def _hand_over(self) -> str:
        calls = self._log[self._start :]
        cause = " ".join(
            dict.fromkeys(f"{call.output} Its arguments: {_listed(call)}." for call in self._late)
        )
        amounts = [read(call.input, "amount") for call in self.unresolved]
        amount = sum(a for a in amounts if isinstance(a, int | float)) or None
        advice = CHECK_FIRST if self.unresolved else TRY_LATER
        handover = hand_over(self._request, calls, cause, advice, amount, self.id_key)
        if self.unresolved and not handover.done:
            handover = replace(handover, done=("nothing that is known",))
        self.handovers.append(handover)
        self._told = True
        changes = [call.tool for call in calls if self._changes(call.tool)]
        return "\n".join(filter(None, [str(handover), receipt(calls, changes)]))

    def _changes(self, tool: str) -> bool:
        return self.writes is None or tool in self.writes


def _listed(call: Call) -> str:
    return ", ".join(f"{name} {value}" for name, value in call.input.items()) or "none"
