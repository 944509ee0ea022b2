"""Whatever the model does, a party ends up whole or not at all, and the user is told."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strands.hooks import BeforeToolCallEvent

from helpers.assistant import assistant
from helpers.fixes.steering import split_sizes
from helpers.fixes.validation import Validation
from helpers.models.openai_api import openai_model
from helpers.models.scripted import Use
from helpers.travel.tools import WRITES
from helpers.travel.world import rooms_needed
from tests.model_server import Fail, ModelServer, in_order

FIFTEEN = "Book the Grand Hotel for Ana Silva, 15 guests, 2030-02-10 to 2030-02-13."
LOOK = Use("get_booking", {"booking_id": "BK-1001"})


def fail_from(desk, number):
    """The booking system refuses its nth booking and all after it."""
    book = desk.world.book
    desk.world.book = lambda *args: book(*args) if len(desk.world.bookings) < number - 1 else 1 / 0


@given(st.integers(1, 500), st.integers(2, 30))
def test_a_split_is_legal_and_takes_no_extra_room(size, limit):
    parts = split_sizes(size, limit, step=2)
    assert sum(parts) == size and all(1 <= part <= limit for part in parts)
    assert sum(map(rooms_needed, parts)) == rooms_needed(size)


@given(st.integers(11, 100), st.lists(st.integers(-1, 40), max_size=6), st.booleans(), st.booleans())
def test_any_calls_after_the_first_leave_all_or_nothing(new_desk, guide_rules, party, later, guide, at_once):
    desk = new_desk(guide_rules) if guide else new_desk()
    steps = [desk.book(size) for size in (party, *later)]
    turn = desk.ask(*([steps] if at_once else steps))
    assert sum(desk.sizes) in ((party, 0) if guide else (party,))
    assert all(1 <= size <= 10 for size in desk.sizes)
    assert f"{party} guests" in turn.reply
    assert all(booking.id in turn.reply for booking in desk.world.bookings.values())


@pytest.mark.parametrize(
    ("written", "parts"), [(15, [10, 5]), ("15", [10, 5]), (15.0, [10, 5]), (20, [10, 10]), (100, [10] * 10)]
)
def test_each_part_is_a_real_call_and_the_reply_has_the_cost(desk, written, parts):
    turn = desk.ask(desk.book(written))
    assert [(call.input["guests"], call.ok) for call in turn.calls] == [(part, True) for part in parts]
    assert f"${sum(b.total for b in desk.world.active_bookings()):,.2f} in all" in turn.reply


def test_a_call_within_the_rules_is_left_alone_and_its_repeat_is_still_refused(desk):
    assert desk.ask(10, 10).reply == "All done."
    assert desk.sizes == [10]


def test_a_repeat_makes_no_second_party_and_later_requests_work(desk):
    desk.ask(*[20] * 99)
    assert len(desk.model.calls) == 4 and not desk.steering.handovers
    assert "exists already" in desk.ask(20, 10).reply
    assert "exists already" in desk.ask(10, request="Book 20 guests again.").calls[0].output
    assert desk.sizes == [10, 10]
    desk.ask(2)
    desk.ask(13)
    desk.ask(desk.book(20, check_out="2030-02-05"))
    assert desk.sizes == [10, 10, 2, 10, 3, 10, 10]


@pytest.mark.parametrize(
    "change", [{"guest_name": "Ana Silva (group 2)"}, {"guest_name": "Part B"}, {"hotel": "the grand hotel"}]
)
def test_a_part_under_another_spelling_is_the_same_party(desk, change):
    desk.ask(15, desk.book(5, **change))
    assert desk.sizes == [10, 5]


def test_another_guest_whom_the_user_named_is_another_party(desk):
    desk.ask(
        15, desk.book(12, guest_name="Bo Li"), request="Book 15 guests for Ana Silva, 12 guests for Bo Li."
    )
    assert desk.sizes == [10, 5, 10, 2]


@pytest.mark.parametrize("steps", [(15, 8, 7), (15, 5, 5, 5), (15, 10, 10, 5)])
def test_a_guided_model_may_split_its_own_way(new_desk, guide_rules, steps):
    desk = new_desk(guide_rules)
    turn = desk.ask(*steps)
    assert "as 10 + 5" in turn.calls[0].output
    assert sum(desk.sizes) == 15 and not desk.steering.handovers


@pytest.mark.parametrize(
    ("steps", "sizes"),
    [((10,), [10, 5]), ((8,), [8, 7]), ((2,), [2, 10, 3]), ((8, 7, 7), [8, 7]), ((10,) * 9, [10, 5])],
)
def test_a_party_that_no_call_names_in_full_is_completed(desk, steps, sizes):
    desk.ask(*steps, request=FIFTEEN)
    assert desk.sizes == sizes


def test_a_model_that_books_what_fits_leaves_nothing(desk):
    turn = desk.ask(
        desk.book(2, hotel="Little Fig Guesthouse"), request="Book Little Fig Guesthouse for 15 guests."
    )
    assert desk.sizes == [] and "is full" in turn.reply


def test_a_party_that_the_model_spreads_over_two_hotels_is_left_so(desk):
    other = next(h.name for h in list(desk.world.hotels.values())[1:] if h.rooms_for_sale > 5)
    assert "only" not in desk.ask(8, desk.book(7, hotel=other), request="Find rooms for 15 guests.").reply
    assert desk.sizes == [8, 7]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"check_in": "2030-01-15"}, "tomorrow"),
        ({"check_in": "soon"}, "real dates"),
        ({"hotel": "Hotel Nowhere"}, "no hotel"),
    ],
)
def test_hard_rules_hold_for_the_whole_party(desk, change, reason):
    assert reason in desk.ask(desk.book(15, **change), desk.book(10, **change)).reply
    assert not desk.world.bookings


@pytest.mark.parametrize(("party", "sizes"), [(14, [10, 4]), (15, [])])
def test_a_party_is_booked_only_if_all_of_it_fits(desk, party, sizes):
    desk.world.hotels["Grand Hotel"] = replace(desk.world.hotel("Grand Hotel"), rooms_for_sale=7)
    desk.ask(party, 10)
    assert [booking.guests for booking in desk.world.bookings.values()] == sizes


def test_a_looser_steering_rule_does_not_loosen_the_guard(new_desk, guide_rules, tmp_path):
    file = tmp_path / "loose.yaml"
    file.write_text(guide_rules.read_text().replace("max: 10\n", "max: 12\n").replace("guide", "repair", 2))
    desk = new_desk(file)
    desk.ask(12, 15)
    assert not desk.world.bookings


def test_a_part_that_fails_undoes_the_others_even_a_day_before_check_in(desk):
    fail_from(desk, 3)
    turn = desk.ask(desk.book(37, check_in="2030-01-16"), "All 37 are booked.")
    assert desk.sizes == []
    assert [call.tool for call in turn.calls if call.ok] == ["book_hotel"] * 2 + ["cancel_booking"] * 2
    assert "All 37 are booked" not in turn.reply and "Taken back: BK-1001, BK-1002" in turn.reply
    assert desk.steering.handovers[0].booking_ids == ("BK-1001", "BK-1002")
    assert "cancel_booking" not in desk.agent.tool_names


def test_what_cannot_be_undone_goes_to_a_person(desk):
    fail_from(desk, 2)
    desk.world.set_status = lambda *args: 1 / 0
    assert "only 10 of the 15 guests" in desk.ask(15).reply
    assert desk.steering.handovers[0].amount == 2400


def test_a_part_that_was_paid_for_is_not_cancelled_by_code(new_desk, guide_rules):
    desk = new_desk(guide_rules)
    turn = desk.ask(15, 10, Use("process_payment", {"booking_id": "BK-1001", "amount": 2400}))
    assert desk.world.booking("BK-1001").status == "paid"
    assert "only 10 of the 15 guests" in turn.reply and desk.steering.handovers[0].amount == 2400


@pytest.mark.parametrize(
    ("guide", "sizes", "told"), [(False, [10, 5], "split into 2"), (True, [], "Taken back")]
)
def test_the_turn_limit_leaves_no_half(new_desk, guide_rules, guide, sizes, told):
    desk = new_desk(guide_rules) if guide else new_desk()
    turn = desk.ask(10, *[LOOK] * 9, request=FIFTEEN, limits={"turns": 3})
    assert (turn.stop, desk.sizes) == ("limit_turns", sizes)
    assert told in turn.reply


@pytest.mark.parametrize(
    ("guide", "sizes", "told"), [(False, [10, 5], "split into 2"), (True, [], "Taken back")]
)
def test_a_provider_that_dies_leaves_no_half(new_desk, guide_rules, desk, guide, sizes, told):
    with ModelServer(in_order(desk.book(15), desk.book(10), Fail(401), desk.book(2), "Booked.")) as server:
        model = openai_model("test", "key", server.url, 5)
        desk = new_desk(guide_rules, model=model) if guide else new_desk(model=model)
        turn = desk.ask()
        assert (turn.stop, desk.sizes) == ("error", sizes)
        assert told in turn.reply
        assert desk.ask().finished and desk.sizes == [*sizes, 2]


def test_a_hook_that_wants_a_person_cannot_hide_a_half(new_desk, guide_rules):
    desk = new_desk(guide_rules)
    desk.agent.add_hook(
        lambda e: e.tool_use["name"] == "cancel_booking" and e.interrupt("ok?"), BeforeToolCallEvent
    )
    assert "only 10 of the 15 guests" in desk.ask(15, 10).reply


def test_a_pause_for_a_person_keeps_the_plan(desk):
    def pause(event):
        if event.tool_use["input"]["guests"] == 5:
            event.interrupt("check")

    desk.agent.add_hook(pause, BeforeToolCallEvent)
    desk.play(15, 15)
    paused = desk.agent("Book our stay.")
    assert desk.sizes == [10]
    reply = desk.agent([{"interruptResponse": {"interruptId": paused.interrupts[0].id, "response": "yes"}}])
    assert desk.sizes == [10, 5] and "split into 2" in str(reply)


@pytest.mark.parametrize("first", [15, 10])
def test_with_validation_the_notice_and_a_full_receipt_each_come_once(new_desk, first):
    reply = new_desk(plugins=[Validation(WRITES)]).ask(first, request=FIFTEEN).reply
    assert reply.count("split into 2") == reply.count("Receipt") == 1
    assert reply.count("Done: book hotel") == 2


def test_the_assistant_undoes_a_half_with_a_tool_that_is_not_on_offer(desk):
    desk.agent = assistant(desk.model, desk.world)
    fail_from(desk, 2)
    turn = desk.ask(15, request=FIFTEEN)
    assert desk.sizes == [] and "Done: cancel booking" in turn.reply
    assert "cancel_booking" not in desk.model.calls[0].offered


def test_other_guests_bookings_are_never_undone(desk):
    desk.world.book("Grand Hotel", "Ana Silva", 3, date(2030, 2, 1), date(2030, 2, 4))
    fail_from(desk, 3)
    desk.ask(15)
    assert desk.sizes == [3]


def test_a_slip_that_the_model_corrects_is_not_told_as_a_failure_of_the_request(desk):
    reply = desk.ask(desk.book(15, hotel="Grand Hotl"), 15).reply
    assert desk.sizes == [10, 5] and "split into 2" in reply and "reserved nothing" not in reply
