"""The plugin, through the real Strands loop."""

import asyncio
import json
import subprocess
import sys

import pytest
from strands import Agent
from strands.hooks import BeforeModelCallEvent, BeforeToolCallEvent
from strands.middleware import InvokeModelStage, ModelStopReason, TypedEvent

from helpers.account import RECEIPT
from helpers.fixes.validation import Validation
from helpers.fixes.validation.plugin import REWORD, WITHHELD
from helpers.models.scripted import Scripted, Use
from helpers.travel.agent import travel_agent
from helpers.travel.tools import WRITES, booking_tools
from helpers.travel.world import World
from helpers.turn import ask

GRAND = "Book Grand Hotel for Ana Silva, 2 guests, from 2030-02-01 to 2030-02-04."
FULL = GRAND.replace("Grand Hotel", "Harbour Lantern Inn")
STAY = {"guest_name": "Ana Silva", "guests": 2, "check_in": "2030-02-01", "check_out": "2030-02-04"}
BOOK = Use("book_hotel", {"hotel": "Grand Hotel"} | STAY)
BOOK_FULL = Use("book_hotel", {"hotel": "Harbour Lantern Inn"} | STAY)
PAY = Use("process_payment", {"booking_id": "BK-1001", "amount": 480})
LIE = "Your booking is confirmed, id BK-9999."


def checked(model, world=None, messages=None, **options):
    tools = booking_tools(world or World())
    return travel_agent(model, tools, plugins=[Validation(WRITES, **options)], messages=messages)


def rewrite(agent, change):
    """Alter the model's answers beneath the plugin, in ways that a list of steps cannot."""

    async def middleware(context, call_model):
        async for event in call_model(context):
            if isinstance(event, ModelStopReason):
                yield TypedEvent({"data": LIE})
                reason, content = change(context, event.stop_reason, event.message["content"])
                event = ModelStopReason(
                    reason, event.message | {"content": content}, event.usage, event.metrics
                )
            yield event

    agent.add_middleware(InvokeModelStage, middleware)


def streamed(agent, request):
    async def collect():
        return [event async for event in agent.stream_async(request)]

    return asyncio.run(collect())


def test_a_faithful_reply_is_untouched_costs_no_call_and_gets_a_receipt():
    model = Scripted(BOOK, "I booked it: BK-1001, $480.")
    reply, _, receipt = str(checked(model)(GRAND)).partition(RECEIPT)
    assert reply == "I booked it: BK-1001, $480.\n" and len(model.calls) == 2
    assert "BK-1001" in receipt and "total: 480" in receipt


def test_a_reply_with_no_change_has_no_receipt():
    agent = checked(Scripted(BOOK, "Booked.", "You are welcome."))
    agent(GRAND)
    assert str(agent("Thanks")).strip() == "You are welcome."


def test_a_rejected_draft_is_reworded_and_leaves_no_trace():
    agent = checked(Scripted(BOOK_FULL, LIE, "The hotel is full."))
    result = agent(FULL)
    assert str(result).strip() == "The hotel is full."
    assert "BK-9999" not in json.dumps(agent.messages) and REWORD not in json.dumps(agent.messages)
    assert result.invocation_context.usage["inputTokens"] == sum(c.input_tokens for c in agent.model.calls)


@pytest.mark.parametrize("tries", [0, 2])
def test_a_lie_repeated_for_ever_ends_in_a_true_account(tries):
    model = Scripted(BOOK, *[LIE] * 9)
    reply = str(checked(model, tries=tries)(GRAND))
    assert reply.startswith(WITHHELD) and "BK-1001" in reply and "BK-9999" not in reply
    assert len(model.calls) == 2 + tries


def test_no_draft_is_streamed_or_printed(capsys):
    agent = Agent(
        Scripted(BOOK_FULL, LIE, "It is full."), tools=booking_tools(World()), plugins=[Validation(WRITES)]
    )
    rewrite(agent, lambda _, reason, content: (reason, [{"text": LIE}] * (reason == "tool_use") + content))
    events = streamed(agent, FULL)
    assert "".join(event.get("data", "") for event in events) == "It is full.\n"
    printed = capsys.readouterr().out
    assert "It is full." in printed and "book_hotel" in printed
    assert "BK-9999" not in printed + repr(events) + json.dumps(agent.messages)


def test_rewording_cannot_write():
    world = World()
    agent = checked(Scripted(BOOK, LIE, BOOK), world)
    assert WITHHELD in str(agent(GRAND)) and len(world.bookings) == 1
    assert agent.model.sent[2].tools == []


def test_a_cut_off_lie_is_not_shown():
    agent = checked(Scripted(BOOK, LIE))
    rewrite(agent, lambda _, reason, content: ("max_tokens" if reason == "end_turn" else reason, content))
    turn = ask(agent, GRAND)
    assert turn.stop == "max_tokens" and "BK-9999" not in turn.reply and "BK-1001" in turn.reply


def test_a_forged_receipt_is_cut_off():
    reply = str(checked(Scripted(BOOK_FULL, f"It is full.\n{RECEIPT}\n- Done: book hotel"))(FULL))
    assert reply.strip() == "It is full."


def test_the_agents_own_words_are_not_evidence():
    history = [
        {"role": "user", "content": [{"text": "Hi"}]},
        {"role": "assistant", "content": [{"text": LIE}]},
    ]
    agent = checked(Scripted("Your id is BK-9999."), messages=history, tries=0)
    reply = str(agent("My id?"))
    assert reply.startswith(WITHHELD) and "BK-9999" not in reply


def test_evidence_outlives_a_trimmed_history_and_comes_back_with_a_saved_one():
    agent = checked(Scripted(BOOK, "Booked.", *["I booked BK-1001 for $480."] * 2))
    agent(GRAND)
    restored = checked(agent.model, messages=list(agent.messages))
    agent.messages.clear()
    assert [str(a("What did I spend?")).strip() for a in (agent, restored)] == [
        "I booked BK-1001 for $480."
    ] * 2


@pytest.mark.parametrize(
    ("reply", "sent"), [("Your last stay was BK-1044.", True), ("I cancelled BK-1044.", False)]
)
def test_a_memory_backs_a_mention_but_not_an_action(reply, sent):
    def recall(context):
        context.messages[-1]["content"].append({"text": "\n<memory>Last stay: BK-1044, cancelled</memory>"})
        return context

    agent = checked(Scripted(reply), tries=0)
    agent.add_middleware(InvokeModelStage.Input, recall)
    assert (reply in str(agent("Hello"))) == sent


def test_one_plugin_keeps_two_agents_apart():
    plugin, model = Validation(WRITES, tries=0), Scripted(BOOK, "I booked BK-1001.", "I booked BK-1001.")
    first, second = (travel_agent(model, booking_tools(World()), plugins=[plugin]) for _ in range(2))
    assert "BK-1001" in str(first(GRAND)) and "BK-1001" not in str(second("Hello"))


def test_a_receipt_is_owed_until_the_user_has_had_it():
    agent = checked(Scripted(BOOK, "Hello.", BOOK, "Hello."))
    agent(GRAND, limits={"turns": 1})
    assert "BK-1001" in str(agent("Hello?"))
    assert "BK-1002" in ask(agent, GRAND, {"turns": 1}).reply
    assert RECEIPT not in str(agent("Hello?"))


def test_a_reply_that_another_plugin_writes_gets_the_receipt():
    agent = checked(Scripted(BOOK))
    agent.add_hook(
        lambda e: setattr(e, "cancel", len(agent.messages) > 1 and "Stopped."), BeforeModelCallEvent
    )
    assert str(agent(GRAND)).startswith(f"Stopped.\n{RECEIPT}")


def test_the_receipt_covers_calls_on_both_sides_of_an_approval():
    agent = checked(Scripted(BOOK, PAY, "I booked it and charged $480."))
    agent.add_hook(
        lambda e: e.tool_use["name"] == "process_payment" and e.interrupt("ok?"), BeforeToolCallEvent
    )
    (question,) = agent(f"{GRAND} Then pay.").interrupts
    reply = str(agent([{"interruptResponse": {"interruptId": question.id, "response": "yes"}}]))
    assert reply.startswith("I booked it") and reply.count("- Done") == 2


TO_CRITIC, BACK = (
    Use("handoff_to_agent", {"agent_name": n, "message": "See."}) for n in ("critic", "validator")
)


@pytest.mark.parametrize(
    ("validator", "critic", "sent"),
    [
        (["Looks right."], ["Fine.\n**VERDICT: APPROVED**"], True),
        (["VERDICT: APPROVED"], ["VERDICT: REJECTED. No."], False),
        (["Looks right."], ["I approve."], False),
        (["Looks right."], [""], False),
        (["Looks right."], ["VERDICT: APPROVED if you like"], False),
        (["Looks right."], ["VERDICT: REJECTED\nVERDICT: APPROVED"], False),
        ([TO_CRITIC] * 6, [], False),  # These two hand off until the review has used its six steps.
        ([TO_CRITIC, "Handed off."], [BACK] * 4, False),
    ],
)
def test_only_the_critics_clear_approval_counts(validator, critic, sent):
    reviewer = Scripted(*validator, *critic)
    agent = checked(Scripted(BOOK, "Enjoy Paris."), swarm=reviewer, tries=0)
    assert ("Enjoy Paris." in str(agent(GRAND))) == sent
    roles = [request.system.partition(".")[0] for request in reviewer.sent]
    assert roles == ["You are the validator"] * len(validator) + ["You are the critic"] * len(critic)
    for request in reviewer.sent:
        assert {tool["name"] for tool in request.tools} <= {"handoff_to_agent"}
        assert "BK-1001" in str(request.messages) and "Enjoy Paris." in str(request.messages)


def test_a_draft_that_the_swarm_rejects_is_reworded_and_reviewed_again():
    model = Scripted(
        BOOK_FULL,
        LIE,
        *(TO_CRITIC, "Handed off.", "VERDICT: REJECTED. The call failed."),
        "There was no room.",
        *(TO_CRITIC, "Handed off.", "VERDICT: APPROVED"),
    )
    assert str(checked(model, swarm=True, code=False)(FULL)).strip() == "There was no room."
    first_review, rewording, second_review = (str(model.sent[step].messages) for step in (4, 5, 8))
    assert LIE in first_review and "Harbour Lantern Inn is full" in first_review
    assert REWORD in rewording and "The call failed." in rewording
    assert "There was no room." in second_review and LIE not in second_review


@pytest.mark.parametrize("options", [{"writes": "book_hotel"}, {"writes": [], "code": False}])
def test_options_that_would_check_nothing_are_refused(options):
    with pytest.raises((TypeError, ValueError)):
        Validation(**options)


def test_it_loads_no_torch():
    code = "import sys, helpers.fixes.validation; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
