"""A tool with a deadline."""

import asyncio
import inspect
from typing import Any

from strands.middleware import ToolResultEvent
from strands.tools import PythonAgentTool
from strands.types.tools import AgentTool, ToolGenerator, ToolSpec, ToolUse

from helpers.waiting import is_timeout, on_own_loop


class Bounded(AgentTool):
    """The same tool, whose result is the error `message` if it, or a client inside it, times out."""

    def __init__(self, tool: AgentTool, seconds: float, message: str) -> None:
        super().__init__()
        self.tool, self.seconds, self.message = tool, seconds, message

    @property
    def tool_name(self) -> str:
        return self.tool.tool_name

    @property
    def tool_spec(self) -> ToolSpec:
        return self.tool.tool_spec

    @property
    def tool_type(self) -> str:
        return self.tool.tool_type

    async def stream(
        self, tool_use: ToolUse, invocation_state: dict[str, Any], **options: Any
    ) -> ToolGenerator:
        async def run() -> list[Any]:
            try:
                return [event async for event in self.tool.stream(tool_use, invocation_state, **options)]
            except Exception as error:
                if not is_timeout(error):
                    raise
                return [ToolResultEvent(late, exception=TimeoutError())]

        late: Any = {
            "toolUseId": tool_use["toolUseId"],
            "status": "error",
            "content": [{"text": self.message}],
        }
        # `wait_for` alone is not enough for a plain function: `agent(...)` would still wait for its thread.
        work = asyncio.wrap_future(on_own_loop(run())) if _blocks(self.tool) else asyncio.create_task(run())
        try:
            done, _ = await asyncio.wait([work], timeout=self.seconds)
        finally:
            work.cancel()
        for event in work.result() if done else [ToolResultEvent(late, exception=TimeoutError())]:
            timed_out = isinstance(event, ToolResultEvent) and is_timeout(event.exception)
            yield ToolResultEvent(late, exception=TimeoutError()) if timed_out else event


def _blocks(tool: AgentTool) -> bool:
    """Whether Strands runs this tool on a thread. An async one stays on the loop of its clients."""
    function = getattr(tool, "__wrapped__", None)
    if function is None:
        return isinstance(tool, PythonAgentTool)
    return not (inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function))
