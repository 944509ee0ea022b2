"""However a request is worded, code books nobody whom the user did not ask for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.models.scripted import Use

ORDER = ["Book", "Grand Hotel", "for", "Ana Silva", ", 15 guests,", "from", "2030-02-01", "to", "2030-02-04"]
CANCEL_SECOND = Use("cancel_booking", {"booking_id": "BK-1002"})


@pytest.mark.parametrize(
    "request_",
    [
        "Book the Grand Hotel for fifteen people, February 10 to 13, under the name Ana Silva.",
        "Hi, I'd like to reserve rooms at the Grand Hotel for a party of 15 from 10th Feb 2030. Thanks!",
        "Please book Grand Hotel. Guests: 15, for 10 nights from 10/03/2030. My name is Ana Silva",
        "Book Grand Hotel for 15, 10 per booking, and pay.",
        "Can you make a reservation at Grand Hotel for Ana Silva? We’re 15 adults, check-in 2030-02-10.",
    ],
)
def test_a_plain_order_that_the_model_cuts_down_is_completed(desk, request_):
    desk.ask(10, request=request_)
    assert desk.sizes == [10, 5]


@pytest.mark.parametrize(
    ("request_", "size"),
    [
        ("15 guests are coming. Book the Grand Hotel for those who arrive early.", 9),
        ("Book Grand Hotel for Ana Silva, 15 guests, minus the five who cancelled.", 10),
        ("Book Grand Hotel for Ana Silva from the group of 15.", 1),
        ("Book Grand Hotel for 15 guests, and I will find the children somewhere else.", 9),
        ("Dinner is for 15 people. Book the Grand Hotel for the band.", 6),
        ("Don't book Grand Hotel for 15 guests: as many as one booking holds will do.", 10),
        ("Book Grand Hotel for the wedding, 15 guests, just the bride's family for now.", 7),
        ("Book a room at Grand Hotel for Ana Silva, we are 15 guests.", 2),
        ("Book Grand Hotel for Ana Silva. We are 15 guests in total.", 1),
        ("Book Grand Hotel for Ana Silva on Feb 1-4, for 15 guests on Feb 5-8.", 1),
        ("Book Grand Hotel for Ana Silva for 2 nights and for 15 guests for 3 nights.", 1),
    ],
)
@pytest.mark.parametrize("guide", [False, True])
def test_any_other_wording_is_only_pointed_out(new_desk, guide_rules, guide, request_, size):
    desk = new_desk(guide_rules) if guide else new_desk()
    turn = desk.ask(size, request=request_)
    assert f"only {size} of the 15 guests" in turn.reply
    assert desk.sizes == [size] and len(turn.calls) == 1


@pytest.mark.parametrize(
    ("request_", "size"),
    [
        ("We were 15 guests but are now 8.", 8),
        ("Book Grand Hotel for three of my 12 colleagues.", 3),
        ("Book Grand Hotel for 10 of our 20 guests.", 10),
        ("Half of the 16 guests stay one more night.", 8),
        ("We are 200 people at the fair. Book Grand Hotel for 6.", 6),
        ("Book Grand Hotel for 14 nights, 6 guests, flight 212, budget $150.", 6),
        ("Book Grand Hotel for 2 guests. Not another one, please: just the one booking.", 2),
        ("Make two separate bookings: 2 guests for Ana Silva, and 2 guests for Bo Li.", 2),
    ],
)
def test_the_number_that_the_user_chose_is_booked_once_with_no_remark(desk, request_, size):
    assert desk.ask(size, size, request=request_).reply == "All done."
    assert desk.sizes == [size]


@pytest.mark.parametrize(
    ("request_", "steps", "sizes"),
    [
        ("Our choir, twenty people, needs beds.", (10, 10, 10), [10, 10]),
        ("Sort out the 14 of us, would you?", (7, 7, 7), [7, 7]),
        ("Twenty-four guests, in bookings of 8.", (8, 8, 8, 8), [8, 8, 8]),
        ("Make two separate bookings at Grand Hotel for Ana Silva, 2 guests each.", (2, 2, 2), [2, 2]),
        ("Two identical bookings for Ana Silva please, 12 guests each.", (12, 12, 12), [10, 2, 10, 2]),
        ("Book 4 guests, and separately 2 guests, all in my name.", (4, 2), [4, 2]),
        ("Book 15 guests, and a separate booking for 4.", (15, 4), [10, 5, 4]),
        ("Book 4 people for the early shift, and 15 people for the late one.", (4, 15), [4, 10, 5]),
        ("One party of 12 and one party of 15, both in my name.", (12, 15), [10, 2, 10, 5]),
        ("We are 15 guests: 8 adults and 7 students.", (15, 8, 7), [10, 5]),
        ("Book our stay.", (10, 15), [10, 5]),
    ],
)
@pytest.mark.parametrize("at_once", [False, True])
def test_all_that_the_user_asked_for_is_booked_and_no_more(desk, request_, steps, sizes, at_once):
    desk.ask(*([[desk.book(size) for size in steps]] if at_once else steps), request=request_)
    assert desk.sizes == sizes and not desk.steering.handovers


def test_a_second_booking_like_the_first_takes_the_users_word(desk):
    order = "Book Grand Hotel for Ana Silva, 2 guests."
    desk.ask(2, request=order)
    desk.ask(2, request=order)
    assert desk.sizes == [2]
    desk.ask(2, 2, request="Book another one, exactly the same.")
    assert desk.sizes == [2, 2]


def test_a_size_given_before_a_question_still_counts(desk):
    desk.ask("Under what name?", request="Book the Grand Hotel for 20 people.")
    assert "$4,800.00 in all" in desk.ask(10, 10, request="Ana Silva").reply
    assert desk.ask(10, request="Thanks").reply == "All done." and desk.sizes == [10, 10]


@pytest.mark.parametrize("name", ["Ana Silva", "Ana Silva (2)"])
def test_a_party_that_grows_later_is_not_booked_again(desk, name):
    desk.ask(10)
    turn = desk.ask(desk.book(5, guest_name=name), request="Book Grand Hotel for 15 guests in total.")
    assert desk.sizes == [10, 5] and turn.reply == "All done."


@pytest.mark.parametrize(("now", "part"), [(12, 2), (20, 10)])
def test_a_party_can_be_corrected_later(new_desk, now, part):
    desk = new_desk(tools=("book_hotel", "cancel_booking"))
    desk.ask(15)
    turn = desk.ask(CANCEL_SECOND, part, request=f"Sorry, we are {now}.")
    assert desk.sizes == [10, part] and all(call.ok for call in turn.calls) and turn.reply == "All done."


def test_code_does_not_rebook_what_the_model_cancelled(new_desk):
    desk = new_desk(tools=("book_hotel", "cancel_booking"))
    assert "only 10 of the 15 guests" in desk.ask(15, CANCEL_SECOND).reply
    assert desk.sizes == [10]


def test_small_bookings_do_not_get_round_the_handover(desk):
    turn = desk.ask(*[10] * 15, request="Our firm sends 150 people.")
    assert desk.sizes == [10] and "only 10 of the 150" in turn.reply


@given(
    st.sampled_from(["not", "some", "except", "me", "if", "later", "sauf", "除了", "4"]),
    st.integers(0, len(ORDER)),
    st.integers(1, 10),
)
def test_one_word_that_code_does_not_know_keeps_it_from_acting(new_desk, word, place, size):
    desk = new_desk()
    turn = desk.ask(size, request=" ".join([*ORDER[:place], word, *ORDER[place:]]))
    assert desk.sizes == [size] and len(turn.calls) == 1
