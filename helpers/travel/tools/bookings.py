"""Tools that make and change hotel bookings."""

from dataclasses import dataclass
from typing import Any

from strands import tool

from helpers.calls import Write
from helpers.travel.errors import NotFound
from helpers.travel.lookup import fold, read_date
from helpers.travel.world import Booking, World


def describe(booking: Booking) -> dict[str, Any]:
    return {
        "booking_id": booking.id,
        "hotel": booking.hotel,
        "guest_name": booking.guest_name,
        "guests": booking.guests,
        "check_in": str(booking.check_in),
        "check_out": str(booking.check_out),
        "total": booking.total,
        "status": booking.status,
    }


def booking_write(action: str, *shows: str) -> Write:
    """These tools raise when they fail. The status that they return is the booking's, and not the call's."""
    return Write(success=lambda result: "booking_id" in result, action=action, shows=shows, currency="$")


@dataclass(frozen=True)
class BookingTools:
    world: World

    @booking_write("book the hotel", "hotel", "guests", "check_in", "check_out")
    @tool
    def book_hotel(self, hotel: str, guest_name: str, guests: int, check_in: str, check_out: str) -> dict:
        """Reserve rooms at a hotel. Returns the booking id and the total in dollars, still to be paid.

        Args:
            hotel: The hotel's name.
            guest_name: Who the booking is for.
            guests: How many people are staying.
            check_in: YYYY-MM-DD.
            check_out: YYYY-MM-DD.
        """
        return describe(self.world.book(hotel, guest_name, guests, read_date(check_in), read_date(check_out)))

    @tool
    def get_booking(self, booking_id: str) -> dict:
        """Look up an existing hotel booking: its hotel, dates, total and status.

        Args:
            booking_id: The id that the booking was given.
        """
        details = describe(self.world.booking(booking_id))
        del details["guest_name"]  # verify_booking asks for the name, so an id alone must not give it away
        return details

    @tool
    def verify_booking(self, booking_id: str, guest_name: str) -> dict:
        """Check that a booking made earlier belongs to the user, before changing or refunding it.

        Args:
            booking_id: The id that the booking was given.
            guest_name: The name on the booking, as the user states it.
        """
        booking = self.world.booking(booking_id)
        if fold(guest_name) != fold(booking.guest_name):
            raise NotFound(f"Booking {booking.id} is not in that name. Check both with the user.")
        return describe(booking) | {"paid": booking.paid, "verified": True}

    @booking_write("pay for the booking")
    @tool
    def process_payment(self, booking_id: str, amount: float) -> dict:
        """Pay for a hotel booking by charging the user's card.

        Args:
            booking_id: The booking to pay for.
            amount: The booking's total, in dollars.
        """
        booking = self.world.pay(booking_id, amount)
        return {"booking_id": booking.id, "charged": amount, "status": booking.status}

    @booking_write("confirm the booking")
    @tool
    def confirm_booking(self, booking_id: str) -> dict:
        """Confirm a hotel booking, which makes the reservation final.

        Args:
            booking_id: The booking to confirm.
        """
        return describe(self.world.set_status(booking_id, "confirmed"))

    @booking_write("cancel the booking")
    @tool
    def cancel_booking(self, booking_id: str) -> dict:
        """Cancel a hotel booking and release its rooms. Any refund is a separate step.

        Args:
            booking_id: The booking to cancel.
        """
        booking = self.world.set_status(booking_id, "cancelled")
        return {"booking_id": booking.id, "status": booking.status, "refundable": booking.paid}

    @booking_write("refund the payment")
    @tool
    def refund_payment(self, booking_id: str, amount: float) -> dict:
        """Return money that was paid for a cancelled booking to the user's card.

        Args:
            booking_id: The booking to refund.
            amount: How much to return, in dollars.
        """
        booking = self.world.refund(booking_id, amount)
        return {"booking_id": booking.id, "refunded": amount, "status": booking.status}
