from datetime import date

import pytest

from helpers.models.scripted import Scripted, Use
from helpers.travel.agent import travel_agent
from helpers.travel.tools import WRITES, travel_tools
from helpers.travel.world import World
from helpers.turn import ask

ARGUMENTS = {
    "hotel": "Grand Hotel",
    "city": "sao paulo",
    "query": "grand",
    "guest_name": "Ana Silva",
    "passenger_name": "Ana Silva",
    "guests": 2,
    "check_in": "2030-02-01",
    "check_out": "2030-02-04",
    "pick_up": "2030-02-01",
    "drop_off": "2030-02-04",
    "date": "2030-02-01",
    "booking_id": "BK-1001",
    "amount": 480,
    "origin": "Paris",
    "destination": "Rome",
    "flight_number": "GA117",
    "source": "usd",
    "target": "EUR",
    "passport_country": "Brazil",
    "destination_country": "Japan",
    "compute": "count",
    "of": "Hotel",
    "where": [],
}


def test_there_are_29_tools():
    assert len({tool.tool_name for tool in travel_tools(World())}) == 29


@pytest.mark.parametrize("tool", travel_tools(World()), ids=lambda tool: tool.tool_name)
def test_each_tool_answers_in_json_and_only_writes_change_state(tool):
    world = World()
    world.book("Grand Hotel", "Ana Silva", 2, date(2030, 2, 1), date(2030, 2, 4))
    before = (dict(world.bookings), dict(world.tickets))
    use = Use(
        tool.tool_name, {name: ARGUMENTS[name] for name in tool.tool_spec["inputSchema"]["json"]["required"]}
    )
    [call] = ask(travel_agent(Scripted(use, "Done."), travel_tools(world)), "Go").calls
    assert call.ok and call.data, call.output
    assert ((world.bookings, world.tickets) != before) == (tool.tool_name in WRITES)


def test_a_booking_is_made_paid_for_and_confirmed():
    world, booking_id = World(), {"booking_id": "BK-1001"}
    stay = {"hotel": "Little Fig Guesthouse", "check_in": "2030-03-05", "check_out": "2030-03-06"}
    model = Scripted(
        Use("book_hotel", stay | {"guest_name": "José Núñez", "guests": 1}),
        Use("process_payment", booking_id | {"amount": 95}),
        Use("confirm_booking", booking_id),
        "Done.",
    )
    ask(travel_agent(model, travel_tools(world)), "Book it, pay and confirm.")
    [booking] = world.bookings.values()
    assert (booking.guest_name, booking.guests, booking.status) == ("José Núñez", 1, "confirmed")
    assert booking.paid == booking.total == 95
