"""One line of JSON for each request: what was decided and what it cost, and nothing about who asked."""

import json
import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from uuid import uuid4

from strands import Agent, hooks
from strands.agent import InvocationContext, ModelUsage
from strands.plugins import Plugin

from helpers.calls import Call
from helpers.errors import CourseError
from helpers.harness.masking import HIDDEN, Mask
from helpers.ledger import ledger_of
from helpers.messages import user_texts
from helpers.turn import Turn, ask

HEARD = ("decision", "rejection", "handover", "review")  # what other plugins announce through the ledger


@dataclass
class _Request:
    text: str
    start: int  # the ledger's last call before it
    began: float = field(default_factory=time.monotonic)
    steps: list[str] = field(default_factory=list)
    heard: dict[str, list[Any]] = field(default_factory=lambda: {kind: [] for kind in HEARD})
    decisions: dict[int, Any] = field(default_factory=dict)  # by the number of the call
    error: BaseException | None = None
    context: InvocationContext | None = None


class AuditLog(Plugin):
    """Gives `write` one masked line for each request to one agent, however the request ends.

    Args:
        write: Takes a line, such as `print` or a logger's `info`.
        watch: Has no effect. The log hears of the other plugins' work through the ledger.
        mask: What may stay readable.
        prices: Strands' `ModelPrice` for a model that has no list price.
        conversation: An id for every line. It is not masked, and is random unless you give one.
    """

    name = "audit-log"

    def __init__(
        self,
        write: Callable[[str], object],
        watch: Iterable[object] = (),
        mask: Mask | None = None,
        prices: Sequence[Any] = (),
        conversation: str | None = None,
    ) -> None:
        from strands.vended_plugins.cost_estimator import GenAIPricesEstimator

        if not callable(write):
            raise CourseError("AuditLog needs a function that takes a line, such as print or logger.info.")
        super().__init__()
        self.write, self.mask = write, mask or Mask()
        self.conversation = conversation or uuid4().hex
        self._estimator = GenAIPricesEstimator(prices=prices)
        self._agent: Agent | None = None
        self._tool_names: set[str] = set()
        self._parameters: set[str] = set()
        self._open: _Request | None = None
        self._asking = False

    def init_agent(self, agent: Agent) -> None:
        if self._agent:
            raise CourseError("An AuditLog follows one conversation. Make a new one for each agent.")
        self._agent, self._ledger = agent, ledger_of(agent)
        for kind in HEARD:
            self._ledger.on(kind, partial(self._hear, kind))
        agent.add_hook(self._begin, hooks.BeforeInvocationEvent, order=-math.inf)
        agent.add_hook(self._step, hooks.AfterModelCallEvent, order=math.inf)
        agent.add_hook(self._end, hooks.AfterInvocationEvent, order=math.inf)

    def ask(self, request: str, through: Callable[..., Turn] | None = None, **options: Any) -> Turn:
        """`helpers.turn.ask`, or `through`, with its outcome on record.

        Hooks alone miss a request that fails before it starts, and the reply that code writes after a limit.
        """
        if self._agent is None:
            raise CourseError("This AuditLog has no agent. Pass it in the agent's plugins first.")
        if self._asking:
            raise CourseError("The agent is answering another request.")
        current = self._start(request)
        self._asking, stop, reply = True, "error", ""
        try:
            turn = (through or partial(ask, self._agent))(request, **options)
            stop, reply = turn.stop, turn.reply
            return turn
        except BaseException as error:
            current.error = error
            raise
        finally:
            self._asking = False
            self._finish(stop, reply)

    def _start(self, text: str) -> _Request:
        self._finish("error", "")  # Strands reports no end for a request whose first hooks raised.
        self._open = _Request(text, self._ledger.store.head.count)
        return self._open

    def _begin(self, event: hooks.BeforeInvocationEvent) -> None:
        text = " ".join(user_texts(event.messages or []))
        current = self._open if self._asking and self._open else self._start(text)
        current.context = event.invocation_context
        # A model can invent a tool or a parameter, and name it after anyone. Only yours are logged.
        for spec in event.agent.tool_registry.get_all_tool_specs():
            self._tool_names.add(spec["name"])
            self._parameters.update(spec["inputSchema"]["json"].get("properties", ()))

    def _step(self, event: hooks.AfterModelCallEvent) -> None:
        if self._open:
            self._open.steps.append(event.stop_response.stop_reason if event.stop_response else "error")
            self._open.error = event.exception

    def _hear(self, kind: str, news: Any) -> None:
        if self._open and kind == "decision":  # A guard runs calls one at a time, so it is about the next.
            self._open.decisions[self._ledger.store.head.count + 1] = news
        elif self._open:
            self._open.heard[kind].append(news)

    def _entry(self, call: Call, decision: Any, known: set[str]) -> dict[str, Any]:
        entry = {
            "tool": call.tool if call.tool in self._tool_names or call.outcome != "refused" else HIDDEN,
            "input": self.mask(call.input, self._parameters, known),
            "outcome": call.outcome,
            "output": self.mask(call.output if call.data is None else call.data, self._parameters, known),
            "error": call.error or None,
            "rules": decision and decision.failed or None,
            "approval": decision and decision.approval,
        }
        return {key: value for key, value in entry.items() if value is not None}

    def _end(self, event: hooks.AfterInvocationEvent) -> None:
        if self._open and not self._asking:
            cut_off = self._open.steps[-1:] == ["max_tokens"]  # which Strands raises as an exception
            result = event.result
            stop = result.stop_reason if result else "max_tokens" if cut_off else "error"
            self._finish(stop, str(result or ""))

    def _finish(self, stop: str, reply: str) -> None:
        current, self._open = self._open, None
        if current is None:
            return
        usage: Any = current.context.usage if current.context else {}
        spent = current.context.usage_by_model if current.context else []
        calls, heard = self._ledger.since(current.start), current.heard
        known = self.mask.safe_values(value for call in calls for value in (call.input, call.data))
        review = heard["review"][-1] if heard["review"] else None
        record = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "conversation": self.conversation,
            "seconds": round(time.monotonic() - current.began, 3),
            "request": self.mask.text(current.text, known),
            "steps": current.steps,
            "calls": [self._entry(call, current.decisions.get(call.number), known) for call in calls],
            "rejections": len(heard["rejection"]),
            "handovers": len(heard["handover"]),
            "review": review and review.verdict,
            "stop": review.draft.stop if review else stop,
            "error": current.error and type(current.error).__name__,
            "reply": self.mask.text(reply, known),
            "input_tokens": usage.get("inputTokens", 0),
            "output_tokens": usage.get("outputTokens", 0),
            "models": [model.model_id for model in spent],
            "cost_usd": self._cost(spent),
        }
        line = json.dumps(record)
        try:
            self.write(line)
        except Exception:  # The work is done by now, and raising would lose the reply that tells of it.
            logging.getLogger(__name__).error("This audit line could not be written: %s", line)

    def _cost(self, spent: list[ModelUsage]) -> float | None:
        """Strands cannot see the provider behind a wrapped model, so the wrapper is asked."""
        provider = getattr(self._agent and self._agent.model, "provider", None)
        named = [replace(model, provider_name=model.provider_name or provider) for model in spent]
        cost = self._estimator.estimate(named).total_usd
        return None if cost is None else round(cost, 6)
