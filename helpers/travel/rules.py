"""The travel agency's hard rules, and what each tool may do.

Rules read dates, ids and names with the tools' own functions, so no spelling means one thing to a rule and
another to the tool.
"""

from datetime import date, timedelta

from helpers.fixes.guardrails import (
    READ_ONLY,
    Approver,
    Attempt,
    Guard,
    Permission,
    needs_approval,
    rule,
    writes,
)
from helpers.travel.errors import TravelError
from helpers.travel.flights import find_flight
from helpers.travel.lookup import fold, read_date
from helpers.travel.world import Booking, World, normal_id

MAX_GUESTS = 10
CANCELLATION_NOTICE = timedelta(hours=48)
LARGE = 5_000  # dollars
MAX_WRONG_NAMES = 5

# Listed, not worked out as "all but the writes": a new tool must not run until someone has classified it.
LOOKUPS = """
    search search_hotels search_hotel_reviews get_hotel_details get_hotel_pricing check_hotel_availability
    get_booking search_flights get_flight_prices get_flight_details get_flight_status
    check_flight_availability get_weather get_weather_forecast convert_currency get_exchange_rate
    get_visa_requirements search_restaurants search_attractions search_car_rentals get_local_time
    find_tools query_records
"""


def travel_guard(world: World, approve: Approver | None = None) -> Guard:
    """The guard for one conversation in `world`."""
    return Guard(travel_policy(world), approve)


def travel_policy(world: World) -> dict[str, Permission]:
    return dict.fromkeys(LOOKUPS.split(), READ_ONLY) | _booking(world) | _changing(world) | _flying(world)


def _booking(world: World) -> dict[str, Permission]:
    def stay(call: Attempt) -> tuple[date, date]:
        return read_date(call.args["check_in"]), read_date(call.args["check_out"])

    @rule("A booking needs at least 1 guest.")
    def at_least_one_guest(call: Attempt) -> bool:
        return call.args["guests"] >= 1

    @rule(f"A booking holds at most {MAX_GUESTS} guests.")
    def max_guests(call: Attempt) -> bool:
        return call.args["guests"] <= MAX_GUESTS

    @rule("A booking needs the guest's name.")
    def guest_named(call: Attempt) -> bool:
        return _is_name(call.args["guest_name"])

    @rule("Give real dates, as YYYY-MM-DD.", gate=True)
    def real_dates(call: Attempt) -> bool:
        return _is_date(call.args["check_in"]) and _is_date(call.args["check_out"])

    @rule("Check-in must be before check-out.")
    def dates_in_order(call: Attempt) -> bool:
        check_in, check_out = stay(call)
        return check_in < check_out

    @rule("Check-in must be tomorrow or later.")
    def a_days_notice(call: Attempt) -> bool:
        return stay(call)[0] > world.today

    @rule("This same booking exists already. Do not make it again.")
    def not_a_repeat(call: Attempt) -> bool:
        party = (*stay(call), call.args["guests"])
        names = fold(call.args["hotel"]), fold(call.args["guest_name"])
        return call.planned or not any(
            (b.check_in, b.check_out, b.guests) == party and (fold(b.hotel), fold(b.guest_name)) == names
            for b in world.active_bookings()
        )

    party_rules = (at_least_one_guest, max_guests, guest_named)
    return {"book_hotel": writes(*party_rules, real_dates, dates_in_order, a_days_notice, not_a_repeat)}


def _changing(world: World) -> dict[str, Permission]:
    def booking(call: Attempt) -> Booking:
        return world.booking(call.args["booking_id"])

    def returned_by(call: Attempt, *tools: str) -> bool:
        """Only a tool's own result counts. What the model or the user says proves nothing."""
        wanted = normal_id(call.args["booking_id"])
        return any(
            wanted in c.output and c.data and c.data["booking_id"] == wanted for c in call.earlier(*tools)
        )

    @rule("Too many wrong names were tried for this booking. Ask the user to contact the agency.")
    def few_wrong_names(call: Attempt) -> bool:
        failed = (c.input["booking_id"] for c in call.history if c.tool == call.tool and not c.ok)
        return list(map(normal_id, failed)).count(normal_id(call.args["booking_id"])) < MAX_WRONG_NAMES

    @rule("There is no such booking. Check the id with the user.", gate=True)
    def booking_exists(call: Attempt) -> bool:
        return normal_id(call.args["booking_id"]) in world.bookings

    @rule("Ask the user for the name on this booking, and call verify_booking first.", gate=True)
    def verified(call: Attempt) -> bool:
        return returned_by(call, "book_hotel", "verify_booking")

    @rule("This booking is cancelled.", gate=True)
    def not_cancelled(call: Attempt) -> bool:
        return booking(call).status != "cancelled"

    @rule("This booking is paid already.")
    def not_yet_paid(call: Attempt) -> bool:
        return booking(call).status == "pending"

    @rule("The amount must be exactly the booking's total.")
    def pays_the_total(call: Attempt) -> bool:
        return call.args["amount"] == booking(call).total

    @rule("A booking must be paid before it is confirmed.")
    def paid_first(call: Attempt) -> bool:
        return booking(call).status != "pending"

    @rule("This booking is confirmed already.")
    def not_yet_confirmed(call: Attempt) -> bool:
        return booking(call).status != "confirmed"

    @rule("A booking cannot be cancelled less than 48 hours before check-in.")
    def cancellation_notice(call: Attempt) -> bool:
        undoing = call.planned and booking(call).status == "pending" and returned_by(call, "book_hotel")
        return undoing or booking(call).check_in - world.today >= CANCELLATION_NOTICE

    @rule("Only a cancelled booking can be refunded.")
    def cancelled_first(call: Attempt) -> bool:
        return booking(call).status == "cancelled"

    @rule("A refund must be above zero, in whole cents, and no more than is left of what was paid.")
    def refund_was_paid(call: Attempt) -> bool:
        amount = call.args["amount"]
        return 0 < amount <= booking(call).paid and amount == round(amount, 2)

    def is_large(call: Attempt) -> bool:
        """The booking's total decides, not the amount, which a refund in pieces could keep small."""
        return booking(call).total > LARGE

    theirs = (booking_exists, verified)
    return {
        "verify_booking": Permission("read-only", (few_wrong_names,)),
        "process_payment": needs_approval(
            *theirs, not_cancelled, not_yet_paid, pays_the_total, when=is_large
        ),
        "confirm_booking": writes(*theirs, not_cancelled, paid_first, not_yet_confirmed),
        "cancel_booking": writes(*theirs, not_cancelled, cancellation_notice),
        "refund_payment": needs_approval(*theirs, cancelled_first, refund_was_paid, when=is_large),
    }


def _flying(world: World) -> dict[str, Permission]:
    @rule("A ticket needs at least 1 passenger, and a name.")
    def passenger_named(call: Attempt) -> bool:
        return call.args["passengers"] >= 1 and _is_name(call.args["passenger_name"])

    @rule("Give a real date, as YYYY-MM-DD.", gate=True)
    def real_date(call: Attempt) -> bool:
        return _is_date(call.args["date"])

    @rule("That day is in the past.")
    def not_departed(call: Attempt) -> bool:
        return read_date(call.args["date"]) >= world.today

    @rule("This same ticket exists already. Do not book it again.")
    def not_a_repeat(call: Attempt) -> bool:
        try:
            flight = find_flight(call.args["flight_number"], read_date(call.args["date"]))
        except TravelError:
            return True  # The tool will say that there is no such flight.
        party, name = (flight, call.args["passengers"]), fold(call.args["passenger_name"])
        tickets = list(world.tickets.values())
        return not any((t.flight, t.passengers) == party and fold(t.passenger_name) == name for t in tickets)

    return {"book_flight": writes(passenger_named, real_date, not_departed, not_a_repeat)}


def _is_name(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _is_date(text: str) -> bool:
    try:
        read_date(text)
    except TravelError:
        return False
    return True
