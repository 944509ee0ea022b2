"""The hooks that steer an agent: block, guide, repair or hand over."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from strands import Agent, hooks
from strands.plugins import Plugin
from strands.tools.executors import SequentialToolExecutor
from strands.types.content import ContentBlock
from strands.types.tools import AgentTool

from helpers.arguments import BadArguments, real_arguments
from helpers.calls import Call
from helpers.errors import CourseError
from helpers.fixes.steering.catalogue import Catalogue, Check
from helpers.fixes.steering.ending import Ending
from helpers.fixes.steering.handover import HANDED_OVER, Handover
from helpers.fixes.steering.job import Job, Verdict
from helpers.fixes.steering.rules import Arguments
from helpers.fixes.steering.sources import Source, rules_file
from helpers.fixes.steering.split import Split
from helpers.ledger import ledger_of
from helpers.messages import is_structured_output


class Steering(Plugin):
    """Holds one agent's tool calls to `rules`, and sees that a party ends up whole or not at all.

    `tools` is every tool that the rules may name, if the agent does not start with them all. `id_key` and
    `cost_key` are where a tool's result keeps its id and its price. `handovers` grows by one for each
    request that needs a person.
    """

    name = "steering"

    def __init__(
        self,
        rules: str | Path | Source,
        splits: Sequence[Split] = (),
        checks: Mapping[str, Sequence[Check]] | None = None,
        tools: Sequence[AgentTool] = (),
        max_tries: int = 3,
        id_key: str = "booking_id",
        cost_key: str = "total",
    ) -> None:
        super().__init__()
        self.source = rules_file(rules) if isinstance(rules, str | Path) else rules
        self.max_tries, self.id_key, self.cost_key = max_tries, id_key, cost_key
        self.handovers: list[Handover] = []
        self._known = Catalogue({t.tool_name: t for t in tools}, {s.tool: s for s in splits}, checks or {})
        self._job, self._attached, self._paused = Job(), False, False

    def init_agent(self, agent: Agent) -> None:
        if self._attached:
            raise CourseError("A Steering follows one conversation. Make a new one for each agent.")
        self._known = replace(self._known, tools={**agent.tool_registry.registry, **self._known.tools})
        self.source.start(self._known.vocabulary())
        self._attached, self._ledger = True, ledger_of(agent)
        for split in self._known.splits.values():
            self._ledger.declare([split.tool, *filter(None, [split.undo])])
        self._ledger.on("call", self._record)
        self._ledger.on("closing", partial(self._settle, agent))
        agent.tool_executor = SequentialToolExecutor()  # Each part is judged by the parts before it.
        agent.add_hook(self._begin, hooks.BeforeInvocationEvent)
        agent.add_hook(self._cap, hooks.BeforeModelCallEvent)
        agent.add_hook(self._after_model, hooks.AfterModelCallEvent, order=hooks.HookOrder.SDK_LAST - 1)
        agent.add_hook(self._before_tool, hooks.BeforeToolCallEvent)
        agent.add_hook(self._end, hooks.AfterInvocationEvent)

    def _begin(self, event: hooks.BeforeInvocationEvent) -> None:
        if not self._paused:
            asked = (message for message in event.messages or () if message["role"] == "user")
            request = " ".join(block["text"] for m in asked for block in m["content"] if "text" in block)
            self._job = Job([*self._job.said, request], self._job.unmet)

    def _cap(self, event: hooks.BeforeModelCallEvent) -> None:
        self._job.count_try(self.max_tries)
        if self._job.stop:
            self._ledger.stop()

    def _after_model(self, event: hooks.AfterModelCallEvent) -> None:
        response = event.stop_response
        if response and response.stop_reason == "tool_use" and not event.retry:
            content = response.message["content"]
            content[:] = [new for block in content for new in self._repair(event.agent, block)]

    def _repair(self, agent: Agent, block: ContentBlock) -> list[ContentBlock]:
        """One call that is too large becomes its parts, which then run like any others."""
        use = block.get("toolUse")
        if not use or use["name"] not in self._known.splits or self._job.stop:
            return [block]
        tool = agent.tool_registry.registry.get(use["name"])
        with suppress(BadArguments):
            if tool and (parts := self._judge(tool, real_arguments(tool, use["input"])).parts):
                ids = [use["toolUseId"], *(f"{use['toolUseId'][:36]}_{n}" for n in range(1, len(parts)))]
                size = self._known.splits[use["name"]].argument  # The rest stays as written, which is JSON.
                pairs = zip(ids, (use["input"] | {size: part[size]} for part in parts), strict=True)
                return [{"toolUse": {**use, "toolUseId": id, "input": part}} for id, part in pairs]
        return [block]

    def _before_tool(self, event: hooks.BeforeToolCallEvent) -> None:
        job, tool = self._job, event.selected_tool
        job.running = Verdict()
        if event.cancel_tool or tool is None or is_structured_output(tool):
            return
        try:
            arguments = real_arguments(tool, event.tool_use["input"])
        except BadArguments as error:  # What cannot be read cannot be judged.
            event.cancel_tool = f"Refused: {tool.tool_name} did not run. {error}"
            return
        verdict = Verdict(job.stop[0]) if job.stop and not job.by_code else self._judge(tool, arguments)
        if verdict.refusal:
            why = job.refuse(verdict, arguments, self._ledger.store.head.count)
            event.cancel_tool = f"Refused: {tool.tool_name} did not run. {why}"
            return
        job.running = verdict
        if verdict.party or verdict.asked.more or job.by_code:  # Tells a guard that this is no accident.
            event.tool_use = {**event.tool_use, "planned": True}  # type: ignore[typeddict-unknown-key]

    def _judge(self, tool: AgentTool, arguments: Arguments) -> Verdict:
        name = tool.tool_name
        try:
            return self._job.judge(
                arguments, lambda a: self._known.broken(self.source, name, a), self._known.splits.get(name)
            )
        except Exception as error:  # Fail closed. Only our own errors are worded for a user to read.
            cause = (
                str(error) if isinstance(error, CourseError) else f"A check raised {type(error).__name__}."
            )
            self._job.halt(cause, "Repair the steering rules or their source, then repeat the request.")
            return Verdict(cause)

    def _record(self, call: Call) -> None:
        call = replace(call, input=call.args)
        self._job.record(call, self.id_key)
        undoes = any(call.tool == split.undo for split in self._known.splits.values())
        if undoes and call.outcome in ("done", "unknown"):
            self._job.take_back(call, self.id_key)

    def _settle(self, agent: Agent, may_finish: bool) -> None:
        """Runs before the reply, or after a limit or an exception, when no model is left to finish."""
        job = self._job
        if job.settled:
            return
        job.settled = job.by_code = True
        ending = Ending(job, self._ledger, partial(self._known.run, agent), self.id_key, self.cost_key)
        notice, handover = ending.settle(may_finish)
        job.by_code = False
        self._ledger.tell(notice)
        if handover:
            self.handovers.append(handover)
            self._ledger.announce("handover", handover)
            self._ledger.stop(HANDED_OVER)

    def _end(self, event: hooks.AfterInvocationEvent) -> None:
        self._paused = bool(event.result and event.result.stop_reason in ("interrupt", "checkpoint"))
        if not self._paused:
            job = self._job
            met = any(map(job.made, self._known.splits.values()))
            self._job = Job(job.said, len(job.said) if met else job.unmet)
