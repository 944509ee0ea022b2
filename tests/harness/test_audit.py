import asyncio
import json

import pytest
from strands import Agent
from strands.hooks import BeforeInvocationEvent, BeforeToolCallEvent

from helpers.errors import CourseError
from helpers.harness import AuditLog
from helpers.models.openai_api import openai_model
from helpers.models.scripted import Scripted, Use
from tests.harness.steps import book
from tests.model_server import Fail, ModelServer, Reply, in_order

BOOK = "Book Grand Hotel for Ana Silva, {} guests, 2030-02-01 to 2030-02-{:02}."
KEY = "sk-test-" + "k" * 24


def hosted(server):
    return openai_model("gpt-4o-mini", KEY, server.url, timeout=20)


def test_a_line_has_the_steps_calls_and_tokens_of_its_own_request(desk):
    d = desk(book(2), "Booked.", Use("confirm_booking", {"booking_id": "BK-1001"}), "Please pay first.")
    d.audit.ask(BOOK.format(2, 4))
    before = len(d.model.calls)
    d.audit.ask("Confirm BK-1001.")
    first, second = map(json.loads, d.lines)
    assert (first["steps"], first["stop"]) == (["tool_use", "end_turn"], "end_turn")
    assert first["calls"][0]["output"].items() >= {"booking_id": "BK-1001", "guest_name": "***"}.items()
    assert [(c["outcome"], c["rules"]) for c in second["calls"]] == [("refused", ["paid_first"])]
    assert second["input_tokens"] == sum(call.input_tokens for call in d.model.calls[before:])
    assert second["output_tokens"] == sum(call.output_tokens for call in d.model.calls[before:])
    assert second["cost_usd"] is None  # a script has no price


@pytest.mark.parametrize(
    ("approve", "expected"),
    [
        (lambda a: True, ("done", "given")),
        (lambda a: False, ("refused", "refused")),
        (None, ("refused", "needed")),
    ],
)
def test_approvals_are_on_record(desk, approve, expected):
    pay = Use("process_payment", {"booking_id": "BK-1001", "amount": 15_200})
    d = desk(book(10, "2030-02-20"), pay, "That is all.", approve=approve)
    d.audit.ask(BOOK.format(10, 20) + " Then pay.")
    booking, payment = d.last()["calls"]
    assert (payment["outcome"], payment["approval"]) == expected
    assert "approval" not in booking


def test_rejected_drafts_and_handovers_are_counted(desk):
    d = desk("I booked it: booking BK-7777.", "Which hotel?")
    d.audit.ask("Book something.")
    assert d.last()["rejections"] == 1
    d = desk(book(150), book(2), "Booked.")
    d.audit.ask(BOOK.format(150, 4))
    d.audit.ask(BOOK.format(2, 4))
    assert [json.loads(line)["handovers"] for line in d.lines] == [1, 0]


def test_a_hosted_model_has_a_cost(desk):
    with ModelServer(in_order("Hello.")) as server:
        d = desk(model=hosted(server))
        d.audit.ask("Hello")
    line = d.last()
    assert line["models"] == ["gpt-4o-mini"]
    expected = (line["input_tokens"] * 0.15 + line["output_tokens"] * 0.6) / 1e6
    assert line["cost_usd"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (Fail(400, f"Ana Silva may not use {KEY}"), "error"),
        (Reply("Dear Ana Silva, your", finish="length"), "max_tokens"),
        (Use("Ana_Silva", {"silva": "Ana"}), "limit_turns"),
        (Use("book_hotel", '{"guest_name": "Ana Silva", '), "limit_turns"),
    ],
)
@pytest.mark.parametrize("plain", [False, True])
def test_a_request_that_fails_has_one_line_and_no_leak(desk, answer, stop, plain):
    with ModelServer(in_order(answer)) as server:
        d = desk(model=hosted(server))
        try:
            (d.agent if plain else d.audit.ask)("I am ana silva.", limits={"turns": 2})
        except Exception:
            assert plain
    (line,) = d.lines
    assert d.last()["stop"] == stop
    assert "silva" not in line.lower() and KEY not in line


@pytest.mark.parametrize("event", [BeforeInvocationEvent, BeforeToolCallEvent])
def test_a_bug_is_raised_and_has_its_line(desk, event):
    def bug(event):
        raise KeyError("Ana Silva")

    d = desk(book(2))
    d.agent.add_hook(bug, event)
    with pytest.raises(Exception, match="Ana Silva"):
        d.audit.ask(BOOK.format(2, 4))
    (line,) = d.lines
    assert d.last()["stop"] == "error" and d.last()["error"] and "Silva" not in line


def test_empty_streamed_and_odd_requests_have_one_line_each(desk):
    async def stream():
        return [event async for event in d.agent.stream_async(BOOK.format(2, 4))]

    d = desk(book(2), "Booked.", "Hello.")
    d.audit.ask(" ")
    asyncio.run(stream())
    d.audit.ask('Hello"}\n{"stop": "forged"}\u2028\x1b[2J')
    assert [json.loads(line)["stop"] for line in d.lines] == ["empty_request", "end_turn", "end_turn"]
    assert all(line.isprintable() for line in d.lines)


def test_a_full_disk_loses_neither_the_reply_nor_the_line(desk, caplog):
    def full(line):
        raise OSError("No space left on device")

    d = desk(book(2), "Booked.")
    d.audit.write = full
    assert "BK-1001" in d.audit.ask(BOOK.format(2, 4)).reply
    assert '"booking_id": "BK-1001"' in caplog.text and "Silva" not in caplog.text


def test_misuse_is_named(desk):
    with pytest.raises(CourseError, match="function"):
        AuditLog("audit.jsonl")
    with pytest.raises(CourseError, match="no agent"):
        AuditLog(print).ask("Hello")
    with pytest.raises(CourseError, match="new one"):
        Agent(model=Scripted(), plugins=[desk().audit])
