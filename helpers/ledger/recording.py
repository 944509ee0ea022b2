"""Each call is written down before it starts, and again before any hook sees its result."""

import logging
import math
from collections.abc import AsyncGenerator, Callable
from dataclasses import replace
from typing import Any

from strands import Agent, hooks
from strands.interrupt import InterruptException
from strands.middleware import ExecuteToolContext, ExecuteToolStage, ToolResultEvent
from strands.types.tools import ToolResult, ToolUse

from helpers.calls import PART, Call, error_result, model_call_id, read_result
from helpers.ledger.core import Ledger
from helpers.messages import is_structured_output, paired, user_texts
from helpers.waiting import is_timeout

NO_RESULT = "The call started, and no result was recorded."


class Recording:
    def __init__(self, agent: Agent, ledger: Ledger) -> None:
        self.ledger = ledger
        self.recorded: set[str] = set()  # ids of the calls in this batch that are written down
        agent.add_middleware(ExecuteToolStage, self.run)
        agent.add_hook(self.begin, hooks.BeforeInvocationEvent, order=-math.inf)
        agent.add_hook(self.hear, hooks.BeforeInvocationEvent, order=math.inf)
        agent.add_hook(self.after_call, hooks.AfterToolCallEvent, order=-math.inf)
        agent.add_hook(self.after_batch, hooks.AfterToolsEvent, order=-math.inf)

    def begin(self, event: hooks.BeforeInvocationEvent) -> None:
        self.ledger.stopped = self.ledger.interrupted = False
        if user_texts(event.messages):  # A run that resumes brings none, and its request goes on.
            self.ledger.store.shrink()
            self.ledger.store.update(request_start=self.ledger.count)

    def hear(self, event: hooks.BeforeInvocationEvent) -> None:
        """Last, so that what another hook has removed from the request is not kept."""
        if not event.cancel:
            self.ledger.store.hear(user_texts(event.messages))

    async def run(self, context: ExecuteToolContext, run_tool: Callable[..., Any]) -> AsyncGenerator[Any]:
        use, tool = context.tool_use, context.tool
        if self.ledger.interrupted:
            refusal = f"Refused: {use['name']} did not run. The user interrupted."
            yield ToolResultEvent(error_result(use, refusal))
            return
        if tool is None or is_structured_output(tool):
            async for event in run_tool(context):
                yield event
            return
        registered = self.ledger.tool(tool.tool_name) or tool  # A middleware may have passed on a copy.
        call = self.ledger.add(use, error_result(use, NO_RESULT), "unknown", registered)
        try:
            if call.write:
                self.ledger.save_session()
        except Exception:  # A write that cannot be put on record does not start.
            self.withdraw(call)
            raise
        self.recorded.add(call.id)
        self.ledger.running += 1
        try:
            async for event in run_tool(context):
                if isinstance(event, ToolResultEvent):
                    self.finish(call, event.tool_result, event.exception)
                elif "tool_interrupt_event" in event:  # The tool asks a person, and starts again afterwards.
                    self.withdraw(call)
                yield event
        except InterruptException:
            self.withdraw(call)
            raise
        finally:
            self.ledger.running -= 1

    def finish(self, call: Call, result: ToolResult, exception: Exception | None) -> None:
        status, output = read_result(result)
        outcome: Any = "unknown" if is_timeout(exception) else None  # None has it read from the result
        error = type(exception).__name__ if exception else ""
        call = replace(call, status=status, output=output, outcome=outcome, error=error)
        self.ledger.store.put(call)
        try:
            if call.write:
                self.ledger.save_session()
        except Exception as failure:  # The saved entry says "unknown", which is safe until the next save.
            logging.getLogger(__name__).error("The session could not be saved: %s", type(failure).__name__)
        self.ledger.announce("call", call)

    def withdraw(self, call: Call) -> None:
        self.ledger.store.remove(call)
        self.recorded.discard(call.id)

    def after_call(self, event: hooks.AfterToolCallEvent) -> None:
        """A call that never reached `run`: a hook refused it, or a middleware answered for the tool."""
        use = event.tool_use
        if event.cancel_message or use["toolUseId"] not in self.recorded:
            part = self.ledger.part
            if part and part.first and PART in use["toolUseId"]:  # The whole call was refused.
                use = {**use, "input": part.whole}
            self.add_unrun(use, event.result)
            self.recorded.add(use["toolUseId"])
        if not event.agent.is_invoking:  # Your own code called the tool, and no request may ever come.
            self.recorded.clear()
            self.ledger.store.shrink()

    def after_batch(self, event: hooks.AfterToolsEvent) -> None:
        """When a whole batch is cancelled, Strands tells no hook of its calls."""
        seen = {model_call_id(call.id) for call in self.ledger.this_request}
        for use, result in paired([*event.agent.messages[-1:], event.message]):
            if use["toolUseId"] not in seen and result["status"] == "error":
                self.add_unrun(use, result)
        self.recorded.clear()

    def add_unrun(self, use: ToolUse, result: ToolResult) -> None:
        if not is_structured_output(self.ledger.tool(use["name"])):
            outcome = None if result["status"] == "success" else "refused"
            self.ledger.announce("call", self.ledger.add(use, result, outcome))
