"""Tools that look up and book flights."""

from dataclasses import dataclass
from typing import Any

from strands import tool

from helpers.calls import Write
from helpers.travel.flights import Flight, find_flight, flights_between
from helpers.travel.lookup import read_date
from helpers.travel.world import World


def describe(flight: Flight) -> dict[str, Any]:
    return {
        "flight_number": flight.number,
        "date": str(flight.day),
        "origin": flight.origin,
        "destination": flight.destination,
        "departs": flight.departs,
    }


@dataclass(frozen=True)
class FlightTools:
    world: World

    @tool
    def search_flights(self, origin: str, destination: str, date: str) -> list:
        """Search for the flights between two cities on a day, with their numbers and departure times.

        Args:
            origin: The city to leave from.
            destination: The city to fly to.
            date: YYYY-MM-DD.
        """
        return [describe(flight) for flight in flights_between(origin, destination, read_date(date))]

    @tool
    def get_flight_prices(self, origin: str, destination: str, date: str) -> list:
        """Compare the air fares on a route, in dollars a seat, cheapest first.

        Args:
            origin: The city to leave from.
            destination: The city to fly to.
            date: YYYY-MM-DD.
        """
        flights = sorted(flights_between(origin, destination, read_date(date)), key=lambda f: f.price)
        return [{"flight_number": flight.number, "price": flight.price} for flight in flights]

    @tool
    def get_flight_details(self, flight_number: str, date: str) -> dict:
        """Get one flight's route, departure time, fare and baggage allowance.

        Args:
            flight_number: As listed by a flight search.
            date: YYYY-MM-DD.
        """
        flight = find_flight(flight_number, read_date(date))
        return describe(flight) | {"price": flight.price, "baggage_kg": 23 if flight.price > 200 else 10}

    @tool
    def get_flight_status(self, flight_number: str, date: str) -> dict:
        """Check whether a flight has departed, is on time or is delayed.

        Args:
            flight_number: As listed by a flight search.
            date: YYYY-MM-DD.
        """
        flight = find_flight(flight_number, read_date(date))
        status = "departed" if flight.day < self.world.today else "on time"
        return {"flight_number": flight.number, "departs": flight.departs, "status": status}

    @tool
    def check_flight_availability(self, flight_number: str, date: str) -> dict:
        """Check how many seats are left on a flight.

        Args:
            flight_number: As listed by a flight search.
            date: YYYY-MM-DD.
        """
        flight = find_flight(flight_number, read_date(date))
        return {"flight_number": flight.number, "seats_free": self.world.seats_free(flight)}

    @Write(
        success=lambda result: "ticket_id" in result,
        shows=["flight_number", "date", "passengers"],
        currency="$",
    )
    @tool
    def book_flight(self, flight_number: str, date: str, passenger_name: str, passengers: int = 1) -> dict:
        """Reserve seats on a flight. Returns the ticket id and the total in dollars.

        Args:
            flight_number: As listed by a flight search.
            date: YYYY-MM-DD.
            passenger_name: Who the ticket is for.
            passengers: How many people are flying.
        """
        ticket = self.world.book_seats(
            find_flight(flight_number, read_date(date)), passenger_name, passengers
        )
        party = {"passenger_name": passenger_name, "passengers": passengers, "total": ticket.total}
        return {"ticket_id": ticket.id} | describe(ticket.flight) | party
