"""Rules, receipts and the reply check across restarts, with Strands' own session managers."""

import gc
import json
import shutil
import weakref
from datetime import date

import pytest
from strands import Agent, tool
from strands.agent.state import AgentState
from strands.hooks import AfterToolCallEvent, BeforeToolCallEvent
from strands.types.exceptions import EventLoopException

from helpers.fixes.guardrails import READ_ONLY, Guard, needs_approval, rule, writes
from helpers.fixes.tool_search import short_history
from helpers.fixes.validation import Validation
from helpers.harness import ToolTimeout
from helpers.harness.timeouts import ON_HOLD
from helpers.ledger import LookUp, ledger_of, store
from helpers.models.scripted import Scripted, Use
from tests.ledger.shop import MANAGERS, MODES, VERIFY, Shop, capped, refund, talk

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
every_mode = pytest.mark.parametrize("mode", MODES)


@pytest.fixture(params=MANAGERS)
def session(request, tmp_path):
    return lambda name="a": MANAGERS[request.param](tmp_path / name)


@rule("Verify first.")
def verified(call):
    return any(call.earlier("verify"))


@every_mode
@pytest.mark.parametrize(
    "answer", [{"error": "No."}, {"verified": False}, "Wrong date", None, {"status": "hm"}]
)
def test_a_check_that_did_not_pass_proves_nothing(mode, answer):
    shop = Shop(answer)
    agent = shop.agent(Guard({"verify": READ_ONLY, "refund": writes(verified)}))
    talk(agent, mode, "Hi", VERIFY, refund(), VERIFY, refund(), "So.")
    assert shop.ran == ["verify", "verify", "refund"]


def test_the_developer_is_told_why_words_proved_nothing():
    agent = Shop("That is her").agent(guard := Guard({"verify": READ_ONLY, "refund": writes(verified)}))
    talk(agent, "plain", "Hi", VERIFY, refund(), "So.")
    assert "Declare `success`" in str(guard.decisions[-1].error)


def test_a_declaration_makes_words_into_proof():
    shop = Shop("Wrong", "That is her")
    agent = shop.agent(Guard({"verify": READ_ONLY, "refund": writes(verified)}))
    ledger_of(agent).declare({"verify": LookUp(success=lambda text: text == "That is her")})
    talk(agent, "plain", "Hi", VERIFY, refund(), VERIFY, refund(), "So.")
    assert shop.ran == ["verify", "verify", "refund"]


@every_mode
def test_a_cap_holds_across_restarts(session, mode):
    shop = Shop()
    for _ in range(3):
        talk(shop.agent(capped(), session_manager=session()), mode, "Refund.", refund(), "So.")
    assert shop.ran == ["refund"]


@pytest.mark.parametrize(
    ("first", "runs"), [("Sent it", 1), ({"status": "pending"}, 1), (TimeoutError(), 1), ({"ok": False}, 2)]
)
def test_a_cap_counts_money_that_may_have_moved(first, runs):
    shop = Shop(first)
    talk(shop.agent(capped()), "plain", "Refund.", refund(), refund(), "So.")
    assert len(shop.ran) == runs


def test_a_person_is_asked_if_an_unknown_call_may_have_passed_the_threshold():
    asked, shop = [], Shop("Sent it")
    guard = Guard({"refund": needs_approval(when=lambda call: any(call.earlier("refund")))}, asked.append)
    talk(shop.agent(guard), "plain", "Refund.", refund(), refund(), "So.")
    assert len(shop.ran) == len(asked) == 1


def test_rules_get_the_tools_types_after_a_restart(session):
    seen = []

    @tool
    def book(day: date, seats: int = 2) -> bool:
        """Book."""
        return True

    note = rule("")(lambda call: bool(seen.append([c.input for c in call.earlier("book")]) or True))
    for _ in range(2):
        agent = Agent(
            Scripted(), tools=[book], plugins=[Guard({"book": writes(note)})], session_manager=session()
        )
        talk(agent, "plain", "Book.", Use("book", {"day": "2030-02-01"}), "So.")
    assert seen[-1] == [{"day": date(2030, 2, 1), "seats": 2}]


@every_mode
def test_the_reply_check_outlives_trimming_and_a_restart(tmp_path, mode):
    def restarted():
        options = {"context_manager": short_history(), "session_manager": MANAGERS["snapshot"](tmp_path)}
        return Shop().agent(Validation(["refund"]), **options)

    talk(restarted(), mode, "Refund.", refund(89.99), "So.")
    for _ in range(3):
        talk(agent := restarted(), mode, "Hm.", "Yes?")
    assert "'name': 'refund'" not in str(agent.messages) or mode == "structured"  # whose turns are not folded
    true, false = "Your refund RF-702 was for $89.99.", "Your refund RF-703 was for $89.99."
    assert talk(restarted(), mode, "How much was it?", false, true).text.strip() == true


def raising(times):
    left = [times]

    def hook(event: AfterToolCallEvent):
        if event.tool_use["name"] == "refund" and left[0]:
            left[0] -= 1
            raise RuntimeError("metrics are down")

    return hook


@every_mode
@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("resume", [None, "Try again."])
def test_a_hook_that_raises_causes_no_second_write(session, mode, restart, resume):
    shop = Shop({"refund_id": "RF-702", "secret": "xyzzy"})
    agent = shop.agent(Validation(["refund"]), hooks=[raising(2)], session_manager=session())
    with pytest.raises(EventLoopException, match="metrics"):
        talk(agent, mode, "Refund.", refund())
    if restart:
        agent = shop.agent(Validation(["refund"]), session_manager=session())
    text = talk(agent, mode, resume, refund(), "So.").text  # a model that tries again whatever it is told
    assert shop.ran == ["refund"] and text.count("went through") == 1 and "could not" not in text
    sent = str(agent.model.sent[-2].messages)
    assert "succeeded" in sent and "RF-702" in sent and "xyzzy" not in sent
    talk(agent, mode, "The same again, please.", refund(), "So.")
    assert len(shop.ran) == 2


@every_mode
def test_a_hook_that_raises_once_does_not_turn_a_write_into_a_failure(mode):
    shop = Shop()
    text = talk(
        shop.agent(Validation(["refund"]), hooks=[raising(1)]), mode, "Hi", refund(), refund(), "So."
    ).text
    assert shop.ran == ["refund"] and text.count("went through") == 1 and "could not" not in text


def test_a_run_resumes_past_a_hook_that_always_raises():
    shop = Shop()
    agent = shop.agent(Validation(["refund"]), hooks=[raising(99)])
    with pytest.raises(EventLoopException):
        talk(agent, "plain", "Refund.", refund())
    assert "went through" in talk(agent, "plain", None, "So.").text and shop.ran == ["refund"]


@pytest.mark.parametrize("resume", [None, "Well?"])
def test_a_crash_during_a_write_leaves_it_unknown(session, tmp_path, resume):
    class Crashing(Shop):
        def answer(self, name, usual):
            shutil.copytree(tmp_path / "a", tmp_path / "at the crash")
            return usual

    talk(Crashing().agent(Validation(["refund"]), session_manager=session()), "plain", "Hi", refund(), "So.")
    shop = Shop()
    agent = shop.agent(Validation(["refund"]), capped(), session_manager=session("at the crash"))
    text = talk(agent, "plain", resume, refund(), refund(80), "So.").text
    assert not shop.ran and "cannot confirm that your request to refund went through" in text


def test_a_write_that_cannot_be_put_on_record_does_not_start(tmp_path):
    shop, manager = Shop(), MANAGERS["snapshot"](tmp_path)
    agent = shop.agent(Validation(["refund"]), session_manager=manager)
    manager.sync_agent = lambda agent: 1 / 0
    assert "could not refund" in talk(agent, "plain", "Hi", refund(), "So.").text and not shop.ran


def test_a_pause_for_a_person_is_no_crash(session):
    def pause(event: BeforeToolCallEvent):
        if event.tool_use["input"].get("amount") == 5:
            event.interrupt("ok?")

    shop = Shop()
    build = lambda: shop.agent(Validation(["refund"]), capped(), hooks=[pause], session_manager=session())  # noqa: E731
    (question,) = talk(build(), "plain", "Hi", [refund(), refund(5)]).result.interrupts
    answer = [{"interruptResponse": {"interruptId": question.id, "response": "yes"}}]
    text = talk(build(), "plain", answer, "So.").text
    assert len(shop.ran) == text.count("went through") == 2 and "could not" not in text


def test_a_timeouts_hold_outlives_a_restart_until_it_is_resolved(session):
    shop = Shop(TimeoutError())
    talk(shop.agent(ToolTimeout(60), session_manager=session()), "plain", "Hi", refund())
    agent = shop.agent(timeout := ToolTimeout(60), session_manager=session())
    assert talk(agent, "stream", "Again.", refund()).text.strip() == ON_HOLD and len(shop.ran) == 1
    timeout.resolve("It failed.")
    talk(shop.agent(ToolTimeout(60), session_manager=session()), "plain", "Again.", refund(), "So.")
    assert len(shop.ran) == 2


def test_an_older_snapshot_or_a_blank_state_takes_back_no_payment():
    shop = Shop()
    agent = shop.agent(capped())
    talk(agent, "plain", "Hi", "So.")
    before = agent.take_snapshot(preset="session")
    talk(agent, "plain", "Hi", refund(), "So.")
    agent.load_snapshot(before)
    talk(agent, "plain", "Hi", refund(), "So.")
    agent.state = AgentState()
    talk(agent, "plain", "Hi", refund(), "So.")
    assert shop.ran == ["refund"]


def test_another_conversations_snapshot_brings_its_own_ledger():
    first, second = Shop().agent(capped()), Shop().agent(capped())
    talk(first, "plain", "Hi", VERIFY, refund(), "So.")
    talk(second, "plain", "Hello", "So.")
    first.load_snapshot(second.take_snapshot(preset="session"))
    assert (ledger_of(first).calls, ledger_of(first).said) == ([], ["Hello"])


def test_a_history_with_no_ledger_counts_towards_a_cap_and_proves_nothing():
    talk(old := Shop().agent(), "plain", "Hi", VERIFY, refund(), "So.")
    for guard in (capped(), Guard({"refund": writes(verified)})):
        shop = Shop()
        talk(shop.agent(guard, messages=list(old.messages)), "plain", "Hi", refund(), "So.")
        assert not shop.ran


def test_the_state_stops_growing_and_a_cap_still_counts_everything(session, monkeypatch):
    for name in ("WRITES_KEPT", "LOOK_UPS_KEPT", "WHOLE"):
        monkeypatch.setattr(store, name, 3)
    shop, sizes = Shop(), []
    for n in range(10, 26):
        agent = shop.agent(capped(14), session_manager=session())
        talk(agent, "plain", "Go", refund(1, f"OR-{n}"), VERIFY, "So.")
        sizes.append(len(agent.state.get()))
    assert shop.ran.count("refund") == 14 and sizes[7] == sizes[13]

    per_order = rule("")(
        lambda call: not any(c.input.get("order_id") == "OR-10" for c in call.earlier("refund"))
    )
    agent = shop.agent(guard := Guard({"refund": writes(per_order)}), session_manager=session())
    talk(agent, "plain", "Go", refund(1, "OR-10"), "So.")
    assert shop.ran.count("refund") == 14 and isinstance(guard.decisions[0].error, KeyError)


def test_an_old_long_result_keeps_its_ids_and_amounts(monkeypatch):
    monkeypatch.setattr(store, "WHOLE", 0)
    agent = Shop({"log": "x" * 50_000, "refund_id": "RF-1", "amount": 90}).agent(capped())
    talk(agent, "plain", "Go", refund(), "So.")
    talk(agent, "plain", "Go", "So.")
    assert ledger_of(agent).calls[0].data == {"refund_id": "RF-1", "amount": 90}
    assert len(json.dumps(agent.state.get())) < 2_000


def test_the_ledger_does_not_keep_an_agent_alive():
    talk(
        agent := Shop().agent(Validation(["refund"]), capped(), ToolTimeout(60)),
        "plain",
        "Go",
        refund(),
        "So.",
    )
    gone, agent = weakref.ref(agent), None
    gc.collect()
    assert gone() is None
