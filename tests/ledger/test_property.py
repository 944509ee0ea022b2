"""Over any outcomes, restarts and interruptions, code never tells the user something untrue of a write.

The truth is the bank's own list of the money that moved. It shares no code with the ledger.
"""

import asyncio
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strands import Agent, tool
from strands.hooks import AfterToolCallEvent
from strands.types.exceptions import EventLoopException

from helpers.account import NOTHING_CHANGED
from helpers.fixes.validation import Validation
from helpers.models.scripted import Scripted
from helpers.turn import ask
from tests.ledger.shop import MANAGERS, MODES, capped, refund, talk

CAP = 3
ANSWERS = [  # whether the money moves, and what the tool gives
    (True, {"status": "succeeded"}),
    (True, {"refund_id": "RF-1", "error": None}),
    (True, {"data": {"ok": True}, "errors": []}),
    (True, "Sent, do not reply"),
    (True, None),
    (True, {"status": "pending"}),
    (True, TimeoutError()),
    (True, ConnectionResetError()),
    (False, {"ok": False}),
    (False, {"statusCode": 200, "body": {"status": "declined"}}),
    (False, False),
    (False, ValueError("No.")),
    (False, "Order not found"),
    (False, {"status": "pending"}),
    (False, TimeoutError()),
]
MISHAPS = [None, None, "hook raises", "hook raises twice", "model fails", "limit", "crash", "cancelled"]
REQUESTS = st.tuples(
    st.lists(st.sampled_from(ANSWERS), min_size=1, max_size=3),
    st.booleans(),  # the calls come in one batch
    st.sampled_from(MISHAPS),
    st.sampled_from(MODES),
    st.booleans(),  # a restart follows
)


class Bank:
    def __init__(self, folder, manager):
        self.folder, self.manager = folder, manager
        self.answers, self.ran, self.moved, self.read = {}, [], [], []
        self.mishap, self.raises, self.task = None, 0, None
        self.restart()

    def restart(self):
        plugins = [Validation(["refund"]), capped(CAP)]
        session = MANAGERS[self.manager](self.folder / "live")
        self.agent = Agent(
            Scripted(), tools=[self.refund], plugins=plugins, session_manager=session, callback_handler=None
        )
        self.agent.add_hook(self.hook, AfterToolCallEvent)

    @tool
    async def refund(self, order_id: str, amount: float):
        """Refund an order."""
        moves, answer = self.answers[order_id]
        self.ran.append(order_id)
        self.moved += [order_id] if moves else []
        if self.mishap == "crash":  # The process ends here, so only what is saved by now is left.
            shutil.copytree(self.folder / "live", self.folder / "left")
        if self.mishap in ("crash", "cancelled"):
            self.task.cancel()
            await asyncio.Event().wait()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def hook(self, event):
        if self.raises and event.tool_use["name"] == "refund":
            self.raises -= 1
            raise RuntimeError("A bug in the developer's hook.")

    async def cut_short(self, request):
        self.task = asyncio.create_task(self.agent.invoke_async(request))
        with suppress(asyncio.CancelledError):
            self.read.append(str(await self.task))

    def serve(self, answers, together, mishap, mode, restart):
        orders = [f"OR-{len(self.answers) + n + 10}" for n in range(len(answers))]
        self.answers |= zip(orders, answers, strict=True)
        uses, request = [refund(1, order) for order in orders], f"Refund {' and '.join(orders)}."
        steps = [uses] if together else uses
        self.mishap, self.raises = mishap, {"hook raises": 1, "hook raises twice": 2}.get(mishap, 0)
        self.agent.model.steps.clear()
        self.agent.model.steps.extend([*steps, "So."])
        if mishap == "limit":
            self.read.append(ask(self.agent, request, {"turns": 1}).reply)
        elif mishap in ("crash", "cancelled"):
            asyncio.run(self.cut_short(request))
        else:
            with suppress(EventLoopException):
                last = OSError("The provider is down.") if mishap == "model fails" else "So."
                self.read.append(talk(self.agent, mode, request, *steps, last).text)
        if (self.folder / "left").exists():
            shutil.rmtree(self.folder / "live")
            (self.folder / "left").rename(self.folder / "live")
            restart = True
        self.mishap, self.raises = None, 0
        if restart:
            self.restart()
        if mishap == "hook raises twice":
            self.read.append(talk(self.agent, mode, None, "So.").text)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(REQUESTS, min_size=1, max_size=4), st.sampled_from(list(MANAGERS)))
def test_the_user_is_never_told_the_opposite_of_what_happened(requests, manager):
    with tempfile.TemporaryDirectory() as folder:
        bank = Bank(Path(folder), manager)
        for request in requests:
            before, replies = len(bank.moved), len(bank.read)
            bank.serve(*request)
            assert len(bank.moved) == before or NOTHING_CHANGED not in "".join(bank.read[replies:])
        bank.read.append(talk(bank.agent, "plain", "Hello?", "So.").text)

    told = re.findall(
        r"^- (Your request|We could not|We cannot confirm).*(OR-\d+)", "\n".join(bank.read), re.M
    )
    for words, order in told:
        if words != "We cannot confirm":
            assert (words == "Your request") == (order in bank.moved)
    assert sorted(order for _, order in told if order in bank.ran) == sorted(bank.ran)  # each, and once
    assert len(bank.ran) == len(set(bank.ran)) and len(bank.moved) <= CAP
