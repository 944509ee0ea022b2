"""The hook that puts a policy between an agent and its tools."""

import inspect
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from strands import Agent
from strands.hooks import BeforeInvocationEvent, BeforeToolCallEvent
from strands.plugins import Plugin
from strands.tools.decorator import DecoratedFunctionTool
from strands.tools.executors import SequentialToolExecutor
from strands.types.tools import AgentTool

from helpers.calls import LookUp, Write
from helpers.errors import CourseError
from helpers.fixes.guardrails.judge import Decision, judge
from helpers.fixes.guardrails.policy import Attempt, Permission, Policy
from helpers.ledger import Ledger, ledger_of
from helpers.messages import is_structured_output
from helpers.waiting import in_foreground

Approver = Callable[[Attempt], bool | Awaitable[bool]]


class Guard(Plugin):
    """Judges every tool call of one agent, and cancels those that the policy does not allow.

    `approve` is asked about each call that needs a person, and only `True` is a yes. Without it, such calls
    do not run. `decisions` grows by one for each call that is judged.
    """

    name = "guardrails"

    def __init__(self, policy: Policy, approve: Approver | None = None) -> None:
        super().__init__()
        for tool, permission in policy.items():
            if not isinstance(tool, str) or not isinstance(permission, Permission):
                raise CourseError(
                    f"The policy's entry for {tool!r} must map a tool's name to "
                    "READ_ONLY, writes(...), needs_approval(...) or BLOCKED."
                )
        self.policy, self.approve = policy, approve
        self.decisions: list[Decision] = []
        self._declined: list[Attempt] = []  # since the user's last request
        self._ledger: Ledger | None = None

    def init_agent(self, agent: Agent) -> None:
        if self._ledger:
            raise CourseError("A Guard remembers one conversation. Make a new one for each agent.")
        self._ledger = ledger_of(agent)
        for tool, permission in self.policy.items():
            self._ledger.declare({tool: LookUp() if permission.kind == "read-only" else Write()})
        # Run together, the calls of one turn would all be judged against the state before any of them.
        agent.tool_executor = SequentialToolExecutor()
        # Last to see the call, so no other hook can change it unseen.
        agent.add_hook(self._before, BeforeToolCallEvent, order=math.inf)
        agent.add_hook(lambda event: self._declined.clear(), BeforeInvocationEvent)

    def check(self, tool: AgentTool, written: Any, planned: bool = False) -> Decision:
        """What the guard would say to this call now. Nothing is run or recorded, and nobody is asked."""
        return judge(self.policy, tool, written, self._ledger.history() if self._ledger else (), planned)

    async def _before(self, event: BeforeToolCallEvent) -> None:
        is_reply = is_structured_output(event.selected_tool) and event.tool_use["name"] not in self.policy
        if event.cancel_tool or is_reply:
            return
        decision = self._check_event(event)
        if decision.approval == "needed" and self.approve:
            decision = await self._ask(self.approve, decision)
            if decision.allowed:  # A person takes time, and the world may have moved on.
                decision = replace(self._check_event(event), approval="given")
        self.decisions.append(decision)
        if self._ledger:
            self._ledger.announce("decision", decision)
        if not decision.allowed:
            event.cancel_tool = decision.message
        elif not isinstance(event.selected_tool, DecoratedFunctionTool):
            event.tool_use = {**event.tool_use, "input": dict(decision.attempt.args)}

    def _check_event(self, event: BeforeToolCallEvent) -> Decision:
        tool, use = event.selected_tool, event.tool_use
        if tool is None or tool.tool_name != use["name"]:  # A hook that renames a call must select its tool.
            return Decision(Attempt(use["name"], {}), (("unknown_tool", "No such tool is on offer."),))
        # A model writes only a call's id, name and input, so a key beside them can only come from code.
        return self.check(tool, use["input"], planned=use.get("planned") is True)

    async def _ask(self, approve: Approver, decision: Decision) -> Decision:
        refused = replace(decision, approval="refused")
        if decision.attempt in self._declined:  # A model must not be able to wear a person down.
            return refused
        try:
            answer = await in_foreground(lambda: approve(decision.attempt))
            if inspect.isawaitable(answer):
                answer = await answer
        except Exception as error:  # A timeout or a closed terminal is no answer, and no answer is a no.
            answer, refused = False, replace(refused, error=error)
        if answer is True:  # The text "no" is truthy.
            return replace(decision, approval="given")
        self._declined.append(decision.attempt)
        return refused
