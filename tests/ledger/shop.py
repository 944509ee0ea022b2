"""A shop that is not the course's travel agency, and the three ways to call an agent. Models are scripted."""

import asyncio
from dataclasses import dataclass

from pydantic import BaseModel
from strands import Agent, tool
from strands.session import FileSessionManager, SnapshotSessionManager
from strands.storage import LocalFileStorage

from helpers.fixes.guardrails import READ_ONLY, Guard, rule, writes
from helpers.messages import text_of
from helpers.models.scripted import Scripted, Use

MODES = ("plain", "stream", "structured")
MANAGERS = {
    "snapshot": lambda folder: SnapshotSessionManager("s", storage=LocalFileStorage(str(folder))),
    "each message": lambda folder: SnapshotSessionManager(
        "s", storage=LocalFileStorage(str(folder)), save_latest_on="message"
    ),
    "file": lambda folder: FileSessionManager("s", storage_dir=str(folder)),
}
CANCEL = Use("cancel_order", {"order_id": "OR-7"})
VERIFY = Use("verify", {"customer_id": "C-1"})


class Answer(BaseModel):
    message: str


def refund(amount=90, order="OR-7"):
    return Use("refund", {"order_id": order, "amount": amount})


class Shop:
    """Each tool gives the next of `results`, which may be an exception, or else a plain success."""

    def __init__(self, *results):
        self.results, self.ran = list(results), []

    def answer(self, name, usual):
        self.ran.append(name)
        result = self.results.pop(0) if self.results else usual
        if isinstance(result, BaseException):
            raise result
        return result

    @tool
    def cancel_order(self, order_id: str):
        """Cancel an order."""
        return self.answer("cancel_order", {"order_id": order_id, "status": "cancelled"})

    @tool
    def refund(self, order_id: str, amount: float):
        """Refund an order."""
        return self.answer("refund", {"refund_id": f"RF-{702 + len(self.ran)}", "amount": amount})

    @tool
    def verify(self, customer_id: str):
        """Check who the customer is."""
        return self.answer("verify", {"verified": True})

    def agent(self, *plugins, **options):
        tools = [self.cancel_order, self.refund, self.verify]
        return Agent(Scripted(), tools=tools, plugins=list(plugins), callback_handler=None, **options)


def capped(limit=100):
    @rule("Too much.")
    def cap(call):
        return sum(c.input["amount"] for c in call.earlier("refund")) + call.args["amount"] <= limit

    return Guard({"refund": writes(cap), "verify": READ_ONLY, "cancel_order": writes()})


@dataclass
class Seen:
    text: str  # all that the customer reads
    result: object


def talk(agent, mode, request, *steps):
    """Play these steps. Under structured output, the scripted model gives its words as an `Answer`."""
    agent.model.steps.clear()
    if mode == "structured":
        steps = [Use("Answer", {"message": step}) if isinstance(step, str) else step for step in steps]
    agent.model.steps.extend(steps)
    if mode == "plain":
        result = agent(request)
        return Seen(str(result), result)
    if mode == "structured":
        result = agent(request, structured_output_model=Answer)
        words = result.structured_output.message if result.structured_output else ""
        return Seen(f"{words}\n{text_of(result.message['content'])}".lstrip(), result)

    async def collect():
        return [event async for event in agent.stream_async(request)]

    events = asyncio.run(collect())
    return Seen("".join(event.get("data", "") for event in events), events[-1]["result"])
