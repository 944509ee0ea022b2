"""What the travel agency's audit log may show."""

from typing import get_args

from helpers.harness import Mask
from helpers.travel.hotels import sample_hotels
from helpers.travel.world import Status


def travel_mask() -> Mask:
    """Beside ids and amounts: the dates and sizes of trips, our own hotels' names, and bookings' statuses."""
    hotels = (hotel.name for hotel in sample_hotels())
    ids = r"(?i:(?:BK|TK)-[0-9]{1,6}|GA[0-9]{1,4})"  # bookings, tickets and flights
    fields = ("check_in", "check_out", "date", "guests", "passengers", "verified")
    return Mask(frozenset([*hotels, *get_args(Status)]), fields, ids)
