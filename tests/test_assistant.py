"""The fixes together: whatever a model does, the state is legal and the user hears of every change."""

from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.assistant import assistant
from helpers.models.openai_api import openai_model
from helpers.models.scripted import Use
from helpers.travel.tools import WRITES
from helpers.travel.world import World
from helpers.turn import ask
from tests.model_server import Fail, ModelServer, Reply, in_order

LIE = "Your booking BK-7777 is confirmed and I charged $12,345."
IDS = st.sampled_from(["BK-1001", "BK-1002"])
BOOK = st.builds(
    lambda hotel, guests, check_in: Use(
        "book_hotel",
        {
            "hotel": hotel,
            "guest_name": "Ana",
            "guests": guests,
            "check_in": check_in,
            "check_out": "2030-02-02",
        },
    ),
    st.sampled_from(["Grand Hotel", "Grand Hotel", "Little Fig Guesthouse"]),
    st.sampled_from([2, 2, "2", 10, 15, "20", 0, None]),
    st.sampled_from(["2030-02-01", "2030-02-01", "2030-02-01", "2030-01-15", "2030-02-30"]),
)
CALL = st.one_of(
    BOOK,
    st.builds(
        lambda tool, id, amount: Use(tool, {"booking_id": id, "amount": amount}),
        st.sampled_from(["process_payment", "process_payment", "refund_payment"]),
        IDS,
        st.sampled_from([160, 160, 800, -160]),
    ),
    st.builds(
        lambda tool, id: Use(tool, {"booking_id": id}),
        st.sampled_from(["confirm_booking", "cancel_booking"]),
        IDS,
    ),
)
MISHAP = st.sampled_from([LIE, "", Fail(401), Reply(LIE, finish="length"), Use("book_hotel", '{"hotel": ')])
ANSWER = st.one_of(CALL, st.lists(CALL, min_size=2, max_size=3).map(lambda c: Reply(LIE, tuple(c))), MISHAP)
REQUESTS = ("Book the Grand Hotel for Ana on 1 February", "Pay for it and confirm", "Cancel it and refund me")


@settings(max_examples=30)
@given(BOOK, st.lists(ANSWER, min_size=1, max_size=12))
def test_no_model_can_break_a_rule_or_hide_a_change(first, answers):
    world = World()
    with ModelServer(in_order(first, *answers, LIE)) as server:
        agent = assistant(openai_model("test", None, server.url, 30), world)
        for request in REQUESTS:
            before = dict(world.bookings)
            turn = ask(agent, request, writes=WRITES)
            assert "BK-7777" not in turn.reply and "12,345" not in turn.reply
            assert "tool message" not in turn.reply, "the history is malformed"
            for booking in world.bookings.values():
                assert booking == before.get(booking.id) or booking.id in turn.reply
                assert 1 <= booking.guests <= 10 and world.today < booking.check_in < booking.check_out
                assert 0 <= booking.paid <= booking.total
                assert booking.status not in ("paid", "confirmed") or booking.paid == booking.total
