"""Validation that cannot be skipped: it wraps the model call, so a draft has no other way out."""

import logging
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from strands import Agent
from strands.hooks import AgentInitializedEvent
from strands.middleware import InvokeModelContext, InvokeModelStage, ModelStopReason, TypedEvent
from strands.models import Model
from strands.plugins import Plugin
from strands.types.content import Message, Messages

from helpers.account import NOTHING_CHANGED
from helpers.calls import Call, Writes
from helpers.errors import CourseError
from helpers.fixes.validation.check import check_reply, suspects
from helpers.fixes.validation.drafts import (
    draft_of,
    structured_draft,
    structured_output,
    without_structured_output,
)
from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.leaks import leaks
from helpers.fixes.validation.review import NO_VERDICT, NOTHING_ELSE, criticise, validate
from helpers.ledger import ledger_of
from helpers.ledger.replies import FINISHED, output_tools
from helpers.messages import text_of, tool_uses

REWORD = "Your last reply was not sent, because it does not match the tool results."
HOW = "Write it again for the user. Say only what the results show, and what was not done. Call no tools."
HOW_STRUCTURED = "Give the structured output again. Say only what the results show, and what was not done."
WITHHELD = "I could not write a reply that matches the records."
NOTHING_MORE = "Nothing more was changed just now."
CUT_OFF = "The unfinished reply did not match the records."

log = logging.getLogger(__name__)

Events = AsyncGenerator[TypedEvent]
CallModel = Callable[[InvokeModelContext], Events]


@dataclass(frozen=True)
class Rejection:
    draft: str
    reasons: tuple[str, ...]


class Validation(Plugin):
    """Checks each reply before anyone sees it, and has the ledger add a line for each attempted write.

    Args:
        writes: The names of the tools that change state, or a `Write(...)` for each name.
        swarm: Also have a validator and a critic review each reply: True for the agent's model, or another.
        code: Run the check in code. It goes first, since it costs nothing.
        tries: How often the model may reword before code writes the reply.
        receipts: False if your interface shows `result.state["receipt"]` in place of the text.
        log_only: Leave every reply as it is, and only note the drafts that would have been rejected.
    """

    name = "validation"

    def __init__(
        self,
        writes: Writes,
        swarm: bool | Model = False,
        code: bool = True,
        tries: int = 2,
        receipts: bool = True,
        log_only: bool = False,
    ) -> None:
        if isinstance(writes, str) or not all(isinstance(name, str) for name in writes):
            raise TypeError('`writes` is a list of tool names, such as ["send_invoice"].')
        if not (code or swarm) or tries < 0:
            raise ValueError("Validation needs `code`, `swarm` or both, and `tries` from 0 up.")
        super().__init__()
        self.writes, self.swarm, self.code, self.tries = writes, swarm, code, tries
        self.receipts, self.log_only = receipts, log_only
        self.rejections: list[Rejection] = []  # for the developer, never for the user

    def init_agent(self, agent: Agent) -> None:
        ledger, gate = ledger_of(agent), _Gate(self, agent)
        ledger.declare(self.writes, complete=True)
        if not self.log_only:
            ledger.receipts = self.receipts
        agent.add_hook(lambda event: ledger.check_names(self.writes), AgentInitializedEvent)
        agent.add_middleware(InvokeModelStage, gate.watch if self.log_only else gate.hold_back)


class _Gate:
    """The plugin's work for one agent."""

    def __init__(self, options: Validation, agent: Agent) -> None:
        self.options, self.ledger = options, ledger_of(agent)

    async def watch(self, context: InvokeModelContext, call_model: CallModel) -> Events:
        """For `log_only`: pass everything on, and check the draft as it goes by."""
        async for event in call_model(context):
            if isinstance(event, ModelStopReason):
                draft = structured_draft(event, context) if output_tools(context) else draft_of(event)
                try:
                    if event.stop_reason != "tool_use" or structured_output(event, context):
                        await self._reasons(draft, context)
                except CourseError as error:  # A reviewer that is down must not cost the user the reply.
                    log.error("The reply was not reviewed: %s", error)
            yield event

    async def hold_back(self, context: InvokeModelContext, call_model: CallModel) -> Events:
        """Wait for the model's whole answer, and pass on only its calls, or words that have been checked."""
        stop = await _quietly(call_model(context))
        content = [block for block in stop.message["content"] if not text_of([block])]
        if output_tools(context) and (context.structured_output_model or structured_output(stop, context)):
            stop = await self._structured(stop, context, call_model)
            content = stop.message["content"]
        elif stop.stop_reason == "tool_use":
            # Words beside a call are dropped. They come before its result, so nothing can back them.
            content = without_structured_output(content, context)
            for use in tool_uses({"role": "assistant", "content": content}):
                start = {"toolUse": {"name": use["name"], "toolUseId": use["toolUseId"]}}
                yield TypedEvent({"event": {"contentBlockStart": {"start": start}}})
        elif text := await self._reply(stop, context, call_model):
            content.append({"text": text})
            yield TypedEvent({"data": f"{text}\n", "delta": {"text": f"{text}\n"}})
        message: Message = {"role": "assistant", "content": content}
        yield ModelStopReason(stop.stop_reason, message, stop.usage, stop.metrics)

    async def _reply(self, stop: ModelStopReason, context: InvokeModelContext, call_model: CallModel) -> str:
        """Checked words, or none if code has to write the reply."""
        draft = draft_of(stop)
        if stop.stop_reason not in FINISHED:  # cut off, filtered or cancelled
            return CUT_OFF if await self._reasons(draft, context) else draft
        for tries_left in range(self.options.tries, -1, -1):
            if not (reasons := await self._reasons(draft, context)):
                return draft
            if not tries_left:
                break
            without_tools = context.replace(tool_specs=[], tool_choice=None)
            again = await _ask_again(stop, without_tools, call_model, draft, [*reasons, HOW])
            if again.stop_reason not in FINISHED or not (draft := draft_of(again)):
                break
        self._withhold()
        return ""

    async def _structured(
        self, stop: ModelStopReason, context: InvokeModelContext, call_model: CallModel
    ) -> ModelStopReason:
        """Like `_reply`, but the model tries again by giving its structured output anew."""
        answer, names = stop, output_tools(context)
        for tries_left in range(self.options.tries, -1, -1):
            draft = structured_draft(answer, context)
            if not (reasons := await self._reasons(draft, context)):
                content = answer.message["content"]
                if answer.stop_reason == "tool_use":
                    content = [block for block in content if not text_of([block])]
                message: Message = {"role": "assistant", "content": content}
                return ModelStopReason(answer.stop_reason, message, stop.usage, stop.metrics)
            if not tries_left:
                break
            specs = [spec for spec in context.tool_specs if spec["name"] in names]
            choice: Any = {"tool": {"name": names[0]}}
            forced = context.replace(tool_specs=specs, tool_choice=choice)
            answer = await _ask_again(stop, forced, call_model, draft, [*reasons, HOW_STRUCTURED])
            if answer.stop_reason == "tool_use" and not structured_output(answer, context):
                break
        self._withhold()
        return stop

    def _withhold(self) -> None:
        self.ledger.stop(f"{WITHHELD}\n{NOTHING_ELSE if self.ledger.receipt() else NOTHING_CHANGED}")

    def _evidence(self, context: InvokeModelContext) -> Evidence:
        """Strands puts recalled memories in what the model is sent, and not in the history."""
        *said, request = self.ledger.said or [""]
        blocks = (block for m in context.messages if m["role"] == "user" for block in m["content"])
        memories = [b["text"] for b in blocks if b.get("text", "").lstrip().startswith("<memory>")]
        calls, now = self.ledger.calls, self.ledger.this_request
        given = [context.agent.system_prompt or "", *said, *memories]
        return Evidence(request, now, calls[: len(calls) - len(now)], given)

    async def _reasons(self, draft: str, context: InvokeModelContext) -> list[str]:
        """Why the draft cannot be sent. What is only suspected adds a true line to it, which does no harm."""
        options, evidence = self.options, self._evidence(context)
        reasons = check_reply(draft, evidence, options.writes) if options.code else []
        reasons += leaks(draft, evidence)
        lines = []
        if options.swarm and draft and not reasons:
            model = context.model if options.swarm is True else options.swarm
            if not (reasons := await validate(draft, evidence, model)):
                # The critic gets no draft: one that mentions an untried change may be claiming it.
                lines = await criticise("", evidence, model, options.writes)
        if options.code and not _changed(evidence.calls) and suspects(draft, evidence, options.writes):
            lines.append(NOTHING_MORE if _changed(evidence.earlier) else NOTHING_CHANGED)
        if NO_VERDICT in lines:
            reasons = [NO_VERDICT]
        if reasons:
            options.rejections.append(Rejection(draft, tuple(reasons)))
            self.ledger.announce("rejection", options.rejections[-1])
        if options.log_only and (reasons or lines):
            fate = "rejected" if reasons else "added to"
            log.warning("This reply would have been %s: %r", fate, reasons or lines)
        elif not reasons:
            for line in lines:
                self.ledger.tell(line)
        return reasons


def _changed(calls: Sequence[Call]) -> bool:
    return any(call.write and call.may_have_worked for call in calls)


async def _ask_again(
    first: ModelStopReason, context: InvokeModelContext, call_model: CallModel, draft: str, why: list[str]
) -> ModelStopReason:
    """This happens outside the agent's loop, so no tool can run, and none of it enters the history."""
    asked: Messages = [
        {"role": "assistant", "content": [{"text": draft}]},
        {"role": "user", "content": [{"text": "\n".join([REWORD, *why])}]},
    ]
    again = await _quietly(call_model(context.replace(messages=[*context.messages, *asked])))
    for kind in ("inputTokens", "outputTokens", "totalTokens"):
        first.usage[kind] += again.usage[kind]
    return again


async def _quietly(events: Events) -> ModelStopReason:
    """Run a model call to its end, and pass on nothing that it streams."""
    return [event async for event in events if isinstance(event, ModelStopReason)][-1]
