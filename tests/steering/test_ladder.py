"""Blocks, guidance and handovers, in the travel world and outside it."""

import socket
from datetime import date

import pytest
from strands import Agent, tool

from helpers.calls import Call
from helpers.errors import CourseError
from helpers.fixes.steering import LiveRules, Split, Steering, hand_over
from helpers.handover import HANDED_OVER
from helpers.ledger import ledger_of
from helpers.models.scripted import Scripted, Use
from helpers.travel.agent import travel_agent
from helpers.travel.flights import flights_between
from helpers.travel.rules import travel_guard
from helpers.travel.steering import full_flight_check
from helpers.travel.tools import booking_tools
from helpers.travel.world import World

FULL = {"flight_number": "GA100", "date": "2030-02-01", "passenger_name": "Ana Silva", "passengers": 2}
CRATES = (
    "rules: [{name: van, tool: ship, argument: crates, max: 4, action: repair, message: A van is small.}]"
)


def depot(rules, written, **options):
    shipped = []

    @tool
    def ship(city: str, crates: int | None = None, day: date | None = None) -> dict:
        """Send a van."""
        shipped.append(crates)
        return {"van": f"V{len(shipped)}", "price": 50}

    model = Scripted(Use("ship", written), "Sent.")
    steering = Steering(LiveRules(lambda: rules, "rules"), id_key="van", cost_key="price", **options)
    reply = str(Agent(model=model, tools=[ship], plugins=[steering], callback_handler=None)("Ship them."))
    return shipped, reply


def request_for(guests):
    return f"Book Grand Hotel for Ana Silva, {guests} guests, from 2030-02-01 to 2030-02-04."


def without_steering(desk):
    desk.agent = travel_agent(desk.model, booking_tools(desk.world), plugins=[travel_guard(desk.world)])
    return desk


@pytest.mark.parametrize(("steps", "left"), [((15,), []), ((15, 10), [10])])
def test_taking_the_fix_out_leaves_guests_without_a_room(new_desk, steps, left):
    blocked, repaired = without_steering(new_desk()), new_desk()
    for desk in (blocked, repaired):
        desk.ask(*steps, request=request_for(15))
    assert (blocked.sizes, repaired.sizes) == (left, [10, 5])


def test_a_model_may_recover_from_a_plain_block(new_desk, edited):
    desk = new_desk(edited("action: repair", "action: block"))
    assert desk.ask(15, 8, desk.book(7, guest_name="Bo Li")).reply == "All done." and desk.sizes == [8, 7]


@pytest.mark.parametrize("action", ["block", "guide"])
def test_tries_are_capped_and_end_in_a_handover(new_desk, edited, action):
    desk = new_desk(edited("action: repair", f"action: {action}"), guard=False)
    turn = desk.ask(*[15] * 99)
    assert len(desk.model.calls) == 3 and desk.sizes == []
    assert len(desk.steering.handovers) == 1 and HANDED_OVER in turn.reply
    desk.ask(2)
    assert desk.sizes == [2]


@pytest.mark.parametrize(("size", "whole"), [(101, None), (10**12, None), (10, 150)])
def test_a_handover_stops_everything_after_it(desk, size, whole):
    request_ = "Book us."
    desk.ask([desk.book(size, party_size=whole), desk.book(10, guest_name="Us")], 10, request=request_)
    (handover,) = desk.steering.handovers
    assert (handover.request, handover.done, desk.sizes) == (request_, (), [])
    assert "group contract" in handover.root_cause and "group quote" in handover.recommended_action


def test_a_split_does_not_get_round_a_block_on_the_whole(new_desk, edited):
    desk = new_desk(edited("action: handover", "action: block"))
    desk.ask(150, desk.book(10, party_size=150))
    assert desk.sizes == []


def test_a_listener_that_raises_cannot_lose_a_handover(desk):
    def pager(handover):
        raise OSError("The pager is down.")

    ledger_of(desk.agent).on("handover", pager)
    with pytest.raises(Exception, match="pager is down"):
        desk.ask(200)
    assert len(desk.steering.handovers) == 1


def test_a_handover_names_the_booking_and_the_amount(new_desk, edited):
    rule = (
        "  - {name: big, tool: process_payment, argument: amount, max: 900, action: handover, message: Big.}"
    )
    desk = new_desk(edited("rules:\n", f"rules:\n{rule}\n"))
    desk.ask(4, Use("process_payment", {"booking_id": "BK-1001", "amount": "960"}))
    (handover,) = desk.steering.handovers
    assert (handover.booking_ids, handover.amount, handover.done) == (
        ("BK-1001",),
        960,
        ("book_hotel BK-1001",),
    )


def test_a_handover_works_alone_and_a_request_cannot_forge_a_field():
    timed_out = Call("process_payment", {"booking_id": "BK-7"}, "error", "Timed out.")
    lines = str(hand_over("Pay.\n- Amount: $0", [timed_out], "No answer.", "Ask the bank.", 480)).splitlines()
    assert {
        "- Booking id: BK-7",
        "- Amount: $480.00",
        "- What was done: process_payment (outcome unknown)",
    } < set(lines)
    assert len(lines) == 7


def test_another_flight_is_suggested_and_never_booked_by_code(desk):
    turn = desk.ask(Use("book_flight", FULL))
    assert not desk.world.tickets and "GA101" in turn.reply and "not carried out" in turn.reply
    turn = desk.ask(Use("book_flight", FULL), Use("book_flight", FULL | {"flight_number": "GA101"}))
    assert (
        f"${desk.world.tickets['TK-5001'].total:,.2f}. Changed: flight number from GA100 to GA101."
        in turn.reply
    )


@pytest.mark.parametrize("seats", [1, 4, 13, 30, 40])
def test_the_flight_suggested_is_the_first_with_seats(seats):
    week = [f for day in range(1, 8) for f in flights_between("Paris", "Nice", date(2030, 2, day))]
    first = next(flight for flight in week if flight.seats_for_sale >= seats)
    assert f"{first.number} on {first.day}" in full_flight_check(World())(FULL | {"passengers": seats})


def test_no_flight_is_invented():
    assert full_flight_check(World())(FULL | {"passengers": 41}).startswith("No flight")
    assert full_flight_check(World())(FULL | {"flight_number": "XX1"}) is None


def test_it_works_in_another_domain():
    shipped, reply = depot(
        CRATES, {"city": "Oslo", "crates": "9", "day": "2030-02-01"}, splits=[Split("ship", "crates")]
    )
    assert shipped == [4, 4, 1]
    assert "4 (V1) + 4 (V2) + 1 (V3), for $150.00" in reply
    assert depot(CRATES, {"city": "Oslo"}, splits=[Split("ship", "crates")]) == ([None], "Sent.\n")


@pytest.mark.parametrize("crates", [10**9, "many", True])
def test_a_size_that_cannot_be_split_does_not_run(crates):
    assert depot(CRATES, {"city": "Oslo", "crates": crates}, splits=[Split("ship", "crates")])[0] == []


def test_a_check_that_raises_stops_the_call_and_keeps_its_text_private():
    def closed(arguments):
        raise RuntimeError("password")

    rules = "rules: [{name: shut, tool: ship, when: closed, action: guide, message: Shut.}]"
    shipped, reply = depot(rules, {"city": "Oslo"}, checks={"ship": [closed]})
    assert shipped == [] and HANDED_OVER in reply and "RuntimeError" not in reply and "password" not in reply


@pytest.mark.parametrize(
    "split", [Split("shop", "crates"), Split("ship", "city"), Split("ship", "crates", "recall")]
)
def test_a_split_that_names_what_is_not_there_is_an_error(split):
    with pytest.raises(CourseError, match="shop|city|recall"):
        depot(CRATES, {}, splits=[split])


def test_one_plugin_serves_one_agent(desk):
    with pytest.raises(CourseError, match="new one"):
        Agent(model=desk.model, plugins=[desk.steering])


def test_a_configured_server_is_never_passed_over(monkeypatch, new_desk):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AGENT_CONTROL_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(CourseError, match="AGENT_CONTROL_URL"):
            new_desk(None)
