"""The hook that puts a policy between an agent and its tools."""

import json
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Final, Literal

from strands import Agent
from strands.hooks import BeforeInvocationEvent, BeforeToolCallEvent
from strands.plugins import Plugin
from strands.tools.decorator import DecoratedFunctionTool
from strands.tools.executors import SequentialToolExecutor
from strands.types.tools import AgentTool

from helpers.calls import LookUp, Write
from helpers.errors import CourseError
from helpers.fixes.guardrails.judge import Decision, decide, decide_split, judge
from helpers.fixes.guardrails.policy import Attempt, Permission, Policy
from helpers.ledger import ledger_of
from helpers.messages import is_structured_output
from helpers.turn import waiting
from helpers.waiting import in_foreground, settled

PAUSE: Final = "pause"  # in place of a function: stop at a Strands interrupt, and wait to be resumed
Approver = Callable[[Attempt], bool | Awaitable[bool]] | Literal["pause"]
# What holds for one request is kept in the agent's state, which a session manager saves.
CALLER, DECLINED, PAUSED_AT, SPLIT = "guard.caller", "guard.declined", "guard.paused_at", "guard.split"


class Guard(Plugin):
    """Judges every tool call of one agent, and cancels those that the policy does not allow.

    `approve` is asked about each call that needs a person, and only `True` is a yes. Without it, such calls
    do not run. `caller` is whom the agent serves. `decisions` grows by one for each call that is judged.
    """

    name = "guardrails"

    def __init__(self, policy: Policy, approve: Approver | None = None, *, caller: Any = None) -> None:
        super().__init__()
        for tool, permission in policy.items():
            if not isinstance(tool, str) or not isinstance(permission, Permission):
                raise CourseError(
                    f"The policy's entry for {tool!r} must map a tool's name to "
                    "READ_ONLY, writes(...), needs_approval(...) or BLOCKED."
                )
        self.policy, self.approve, self.caller = policy, approve, caller
        self.decisions: list[Decision] = []
        self._agent: Agent | None = None
        self._resumed: object = None  # the latest run that went on with an earlier request

    def init_agent(self, agent: Agent) -> None:
        if self._agent:
            raise CourseError("A Guard remembers one conversation. Make a new one for each agent.")
        self._agent = agent
        for tool, permission in self.policy.items():
            ledger_of(agent).declare({tool: LookUp() if permission.kind == "read-only" else Write()})
        # Run together, the calls of one turn would all be judged against the state before any of them.
        agent.tool_executor = SequentialToolExecutor()
        # Last to see the call, so no other hook can change it unseen.
        agent.add_hook(self._before, BeforeToolCallEvent, order=math.inf)
        agent.add_hook(self._begin, BeforeInvocationEvent)

    def check(self, tool: AgentTool, written: Any) -> Decision:
        """What the guard would say to this call now. Nothing is run or recorded, and nobody is asked."""
        history = ledger_of(self._agent).history() if self._agent else ()
        return judge(self.policy, tool, written, history, caller=self._caller())

    def _begin(self, event: BeforeInvocationEvent) -> None:
        """A paused request keeps the caller who made it, whoever resumes it."""
        if waiting(event.agent):
            self._resumed = event.invocation_context
        elif event.invocation_context is not self._resumed:
            try:
                event.agent.state.set(CALLER, self.caller)
            except ValueError:
                raise CourseError("`caller` must be an id, or other JSON, to be saved.") from None
            event.agent.state.delete(DECLINED)
            event.agent.state.delete(PAUSED_AT)

    def _caller(self) -> Any:
        return self._agent.state.get(CALLER) if self._agent and self._agent.is_invoking else self.caller

    async def _before(self, event: BeforeToolCallEvent) -> None:
        is_reply = is_structured_output(event.selected_tool) and event.tool_use["name"] not in self.policy
        if event.cancel_tool or is_reply:
            return
        decision = await self._decide(event)
        if not decision.broken and (decision.approval or event.agent.state.get(PAUSED_AT)):
            decision = await self._ask(event, decision)
        self.decisions.append(decision)
        ledger_of(event.agent).announce("decision", decision)
        if not decision.allowed:
            event.cancel_tool = decision.message
        elif not isinstance(event.selected_tool, DecoratedFunctionTool):
            event.tool_use = {**event.tool_use, "input": dict(decision.attempt.args)}

    async def _decide(self, event: BeforeToolCallEvent) -> Decision:
        tool, use = event.selected_tool, event.tool_use
        if tool is None or tool.tool_name != use["name"]:  # A hook that renames a call must select its tool.
            return Decision(Attempt(use["name"], {}), (("unknown_tool", "No such tool is on offer."),))
        ledger = ledger_of(event.agent)
        raw = Attempt(use["name"], use["input"], ledger.history(), caller=self._caller())
        if ledger.part and ledger.part.first:
            return await decide_split(self.policy, tool, raw, ledger.part)
        return await decide(self.policy, tool, raw)

    async def _ask(self, event: BeforeToolCallEvent, decision: Decision) -> Decision:
        """Put the call to a person, unless an earlier answer covers it."""
        attempt = decision.whole or decision.attempt
        state, approve = event.agent.state, self.approve
        call = json.dumps({"tool": attempt.tool, "args": attempt.args}, sort_keys=True, default=str)
        # Strands files an answer under this name, so a yes fits no other arguments, and no second run.
        question = f"approve run {sum(c.tool == attempt.tool for c in attempt.history) + 1} of {call}"
        declined, error = state.get(DECLINED) or [], None
        about = self.policy[attempt.tool].about if decision.approval else None
        subject = f"{attempt.tool} {await settled(about(attempt))}" if about else call
        part = ledger_of(event.agent).part
        if part and not part.first and state.get(SPLIT) == part.since:  # The whole was approved.
            return replace(decision, approval="given")
        if subject in declined:  # A model must not be able to wear a person down.
            return replace(decision, approval="refused")
        # A call that has paused hears its answer, even if by now it would need none.
        if state.get(PAUSED_AT) == question or (decision.approval and approve == PAUSE):
            state.set(PAUSED_AT, question)
            answer = event.interrupt(question, reason=json.loads(call) | {"caller": attempt.caller})
        elif decision.approval and callable(approve):
            try:
                answer = await settled(await in_foreground(lambda: approve(attempt)))
            except Exception as failure:  # A timeout or a closed terminal is no answer, and that is a no.
                answer, error = False, failure
        else:
            return decision
        if answer is not True:  # The text "no" is truthy.
            state.set(DECLINED, [*declined, subject])
            return replace(decision, approval="refused", error=error)
        decision = await self._decide(event)  # A person takes time, and the world may have moved on.
        state.set(SPLIT, part.since if part and part.first and not decision.broken else None)
        return replace(decision, approval="given")
