"""A step that several of these tests give their model."""

from helpers.models.scripted import Use


def book(guests, check_out="2030-02-04"):
    stay = {"hotel": "Grand Hotel", "guest_name": "Ana Silva", "check_in": "2030-02-01"}
    return Use("book_hotel", stay | {"guests": guests, "check_out": check_out})
