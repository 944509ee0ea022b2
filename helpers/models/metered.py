"""A Strands model that knows what it is and keeps count of what it is asked."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any

from strands.models import Model, ModelInfo, ModelLimits
from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from helpers.errors import CourseError
from helpers.models.wrapper import Wrapper, written_text

USUAL_CONTEXT = 128_000  # tokens, for a model that Strands does not know
SCRIPTED = "Scripted, with no language model"


@dataclass(frozen=True)
class ModelCall:
    tools: tuple[ToolSpec, ...]
    input_tokens: int
    output_tokens: int
    estimated: bool = False  # the server sent no usage figures

    @property
    def offered(self) -> list[str]:
        return [spec["name"] for spec in self.tools]


class Metered(Wrapper):
    """Counting at the model covers every agent that shares it, such as the three in a Swarm."""

    def __init__(self, model: Model, name: str, real: bool, provider: str | None = None) -> None:
        self.model, self.name, self.real = model, name, real
        self.provider = provider  # whose prices apply
        self.calls: list[ModelCall] = []
        self.failures: list[CourseError] = []  # a Swarm swallows these, and a comparison must know

    @property
    def evidence(self) -> str:
        """What kind of result this model gives, for the title of a table or chart."""
        return f"Real model's run: {self.name}" if self.real else SCRIPTED

    @property
    def estimated(self) -> bool:
        return any(call.estimated for call in self.calls)

    @property
    def model_info(self) -> ModelInfo:
        usual = ModelInfo(limits=ModelLimits(context_window=USUAL_CONTEXT))
        return ModelInfo.merge(usual, self.model.model_info)

    def __repr__(self) -> str:
        return self.evidence

    async def stream(
        self,
        messages: Messages,
        tool_specs: list[ToolSpec] | None = None,
        system_prompt: str | None = None,
        **options: Any,
    ) -> AsyncGenerator[StreamEvent, None]:
        """Token limits work from usage figures, so missing ones are estimated."""
        try:
            events: Any = [e async for e in self.model.stream(messages, tool_specs, system_prompt, **options)]
        except CourseError as error:
            self.failures.append(error)
            raise
        metadata: Any = next((event["metadata"] for event in events if "metadata" in event), {})
        usage = metadata.get("usage", {})
        read, written = usage.get("inputTokens"), usage.get("outputTokens")
        estimated = not (isinstance(read, int) and isinstance(written, int) and read > 0 and written >= 0)
        if estimated:
            read = await self.count_tokens(messages, tool_specs, system_prompt)
            written = await self.count_tokens(
                [{"role": "assistant", "content": [{"text": written_text(events)}]}]
            )
        self.calls.append(ModelCall(tuple(tool_specs or ()), read, written, estimated))
        total = max(read + written, usage.get("totalTokens") or 0)
        usage = usage | {"inputTokens": read, "outputTokens": written, "totalTokens": total}
        for event in events:
            if "metadata" not in event:
                yield event
        yield {"metadata": metadata | {"usage": usage}}
