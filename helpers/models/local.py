"""A real model on this machine: llama.cpp, reached through the same OpenAI client as any server."""

import asyncio
from pathlib import Path
from threading import Lock
from typing import Any

import openai

from helpers.errors import CourseError
from helpers.models import chat, weights
from helpers.models.answer import Answer, Request
from helpers.models.engine import CONTEXT, SAMPLING, Engine
from helpers.models.openai_api import Chat
from helpers.models.remote import Failure
from helpers.waiting import in_background

TEMPLATE = Path(__file__).with_name("smollm3.jinja").read_text(encoding="utf-8")

_engines: dict[Path, Engine] = {}
_starting = Lock()


class Local(Chat):
    """Nothing is downloaded or started until the first request. Without `file`, it is SmolLM3-3B."""

    provider = None
    slots = 1  # requests that the engine answers at once, if this model is the one to start it

    def __init__(self, file: str | Path | None, timeout: float) -> None:
        self.file = Path(file).expanduser() if file else None
        name = weights.name_of(self.file) if self.file else weights.NAME
        model = chat.formatter(name, params=SAMPLING, context_window_limit=CONTEXT)
        super().__init__(model, "", None, timeout)

    async def answer(self, request: Request) -> Answer:
        starting = in_background(self.engine)
        while not starting.done():  # Ctrl-C must not have to wait for a download.
            if request.cancelled:
                return Answer(stop="cancelled")
            await asyncio.sleep(0.01)
        engine = starting.result()
        self.url, self._key, self._secrets = engine.url, engine.key, [engine.key]
        return await super().answer(request)

    def engine(self) -> Engine:
        """One for each file, shared by every agent in this process, and started again if it has died."""
        with _starting:
            self.file = file = self.file or weights.downloaded() or weights.download()
            if file not in _engines or not _engines[file].running:
                try:  # Another model brings its own template.
                    _engines[file] = Engine(file, TEMPLATE if self.name == weights.NAME else "", self.slots)
                except OSError as error:
                    raise CourseError(
                        f"llama.cpp could not load {file} ({error}). Check that the file is whole, and that "
                        "4 GB of memory are free."
                    ) from None
            return _engines[file]

    def connect(self, retries: int = 0, proxies: bool = False) -> openai.AsyncOpenAI:
        """Decoding is greedy, so a retry would only give the same answer."""
        return super().connect(retries, proxies)

    def failure_of(self, error: Any) -> Failure:
        """An error inside the stream is llama.cpp's verdict on this request, so it gets no second try."""
        failure = super().failure_of(error)
        return Failure(500, failure.quote) if failure.kind == "broke off" and failure.quote else failure

    def advice(self, kind: Any) -> str:
        if kind == "silent":
            return "The local model timed out. Close other busy programs, or raise MODEL_TIMEOUT."
        if kind in ("unreachable", "broke off"):
            return "The local model stopped, perhaps for lack of memory. The next request starts it again."
        return "The local model could not answer this request."
