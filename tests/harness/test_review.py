import asyncio
import threading

import pytest
from strands import Agent

from helpers.errors import CourseError
from helpers.harness import NOT_SENT, ReviewGate
from helpers.models.openai_api import openai_model
from helpers.models.scripted import Scripted
from tests.harness.steps import book
from tests.model_server import Fail, ModelServer, Reply, in_order

BOOK = "Book Grand Hotel for Ana Silva, 15 guests, 2030-02-01 to 2030-02-04."


def gated(review, **options):
    gate = ReviewGate(review, **options)
    return gate, Agent(model=Scripted("The draft."), plugins=[gate])


def closed_terminal(draft):
    raise EOFError


async def agrees(draft):
    return True


@pytest.mark.parametrize(
    ("review", "verdict"),
    [
        (lambda draft: True, "approved"),
        (agrees, "approved"),
        (lambda draft: False, "rejected"),
        (lambda draft: "no", "rejected"),
        (lambda draft: 1, "rejected"),
        (lambda draft: None, "unanswered"),
        (closed_terminal, "unanswered"),
        (None, "unanswered"),
    ],
)
def test_only_true_sends(review, verdict, capsys):
    gate, agent = gated(review)  # with Strands' default handler, which prints what the model writes
    sent = "The draft." if verdict == "approved" else NOT_SENT
    assert gate.ask("Hello").reply == sent == agent.messages[-1]["content"][0]["text"]
    assert [(r.draft.reply, r.verdict) for r in gate.reviews] == [("The draft.", verdict)]
    assert capsys.readouterr().out == ""


def test_a_yes_that_comes_too_late_sends_nothing():
    back = threading.Event()
    gate, _ = gated(lambda draft: back.wait(), seconds=0.05)
    turn = gate.ask("Hello")
    back.set()
    assert (turn.reply, turn.stop, gate.reviews[0].verdict) == (NOT_SENT, "not_sent", "unanswered")


@pytest.mark.parametrize("answer", [True, False])
def test_a_stream_is_silent_until_the_person_answers(answer):
    async def main():
        drafts, answers, events = asyncio.Queue(), asyncio.Queue(), []

        async def review(draft):
            await drafts.put(draft)
            return await answers.get()

        async def listen():
            async for event in gated(review)[0].stream("Hello"):
                events.append(event)

        listening = asyncio.create_task(listen())
        assert (await drafts.get()).reply == "The draft." and events == []
        await answers.put(answer)
        await listening
        return events

    assert asyncio.run(main()) == [{"data": "The draft." if answer else NOT_SENT}]


def test_the_agent_itself_gives_nothing_out():
    async def stream():
        return await anext(agent.stream_async("Hello"))

    gate, agent = gated(lambda draft: True)
    gate.ask("Hello")
    for call in (lambda: agent("Hello"), lambda: asyncio.run(stream())):
        with pytest.raises(CourseError, match="need a review"):
            call()
    assert len(agent.model.calls) == 1


@pytest.mark.parametrize("limits", [{"turns": 1}, {"turns": 9}])
def test_what_code_writes_is_held_too_and_the_audit_log_knows(desk, limits):
    gate = ReviewGate(lambda draft: False)
    d = desk(book(15), "Booked.", more=[gate])
    turn = d.audit.ask(BOOK, through=gate.ask, limits=limits)
    assert "BK-1001" not in repr(turn)
    assert "Receipt" in gate.reviews[0].draft.reply and "split into 2" in gate.reviews[0].draft.reply
    assert (len(d.lines), d.last()["review"], len(d.last()["calls"])) == (1, "rejected", 2)
    assert d.last()["stop"] == ("limit_turns" if limits["turns"] == 1 else "end_turn")


@pytest.mark.parametrize("answer", [Reply("The draft", finish="length"), Fail(400, "The draft")])
def test_a_cut_off_reply_or_a_failure_is_held_and_earlier_replies_stay(answer):
    gate = ReviewGate(lambda draft: draft.finished)
    with ModelServer(in_order("First.", answer)) as server:
        agent = Agent(model=openai_model("test", None, server.url, 20), plugins=[gate])
        assert [gate.ask("Hello").reply for _ in range(2)] == ["First.", NOT_SENT]
    assert "The draft" in gate.reviews[1].draft.reply
    assert agent.messages[1]["content"] == [{"text": "First."}]
