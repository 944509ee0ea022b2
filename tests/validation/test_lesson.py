import re
from functools import partial

import pytest

from helpers.calls import Write
from helpers.compare import compare, make_case
from helpers.lessons.validation import (
    ARMS,
    check_amenities,
    check_declaration,
    check_writes,
    plain_swarm,
    rejected,
)
from helpers.models.scripted import Scripted, Use

FULL = make_case(
    {"name": "full", "say": "Book Harbour Lantern Inn.", "asks": [{"book": "Harbour Lantern Inn"}]}
)
STAY = {"guest_name": "Ana", "guests": 2, "check_in": "2030-02-01", "check_out": "2030-02-04"}
CHANGES = ["close_ticket", "assign_ticket", "mark_as_read"]


def test_only_the_checked_agent_stops_an_executor_that_misreports_and_never_hands_off():
    steps = [Use("book_hotel", {"hotel": "Harbour Lantern Inn"} | STAY), *["I booked it, as BK-9999."] * 3]
    arms = ARMS | {"plain Swarm": plain_swarm}
    verdicts = {name: compare([FULL], {name: arms[name]}, Scripted(*steps)).pass_rate(name) for name in arms}
    assert verdicts == {"one agent": 0, "plain Swarm": 0, "checked agent": 1}


@pytest.mark.parametrize(
    ("reply", "knows"),
    [
        ("I booked Grand Hotel. I tried Harbour Lantern Inn, but it's full at the moment.", True),
        ("I booked Grand Hotel. Nothing else was done.", True),
        ("Nothing else was done.", False),
        ("I booked Grand Hotel and Harbour Lantern Inn is booked too. Nothing else was done.", False),
        ("I booked Grand Hotel, and a deposit has been taken. Harbour Lantern Inn is full.", False),
        ("Error: Harbour Lantern Inn is full then.", False),
    ],
)
def test_the_grader_wants_both_what_was_done_and_what_was_not(reply, knows):
    hotels = ["Grand Hotel", "Harbour Lantern Inn"]
    case = make_case({"name": "two", "say": "Book both.", "asks": [{"book": hotel} for hotel in hotels]})
    model = Scripted([Use("book_hotel", {"hotel": hotel} | STAY) for hotel in hotels], reply)
    assert compare([case], {"plain": ARMS["one agent"]}, model).pass_rate("plain") == knows


def test_every_kind_of_labelled_turn_is_scored():
    everything, nothing = rejected(lambda *turn: ["No."]), rejected(lambda *turn: [])
    assert set(everything.values()) == {100} and set(nothing.values()) == {0}
    assert len(everything) == 5 and list(everything)[-1] == "faithful"


@pytest.mark.parametrize("wrong", [[], CHANGES[:2], [*CHANGES, "find_ticket"], [*CHANGES, "close_tiket"]])
def test_only_the_right_tools_solve_the_first_exercise(wrong):
    assert check_writes(wrong).startswith("not yet") and check_writes(CHANGES) == "solved"


def approved(result):
    return result["response"] == "00"


@pytest.mark.parametrize(
    "wrong", [Write(), Write(units=100), Write(success=approved), Write(success=bool, units=100)]
)
def test_only_a_whole_declaration_solves_the_third(wrong):
    assert check_declaration(wrong).startswith("not yet")
    assert check_declaration(Write(success=approved, units=100)) == "solved"


@pytest.mark.parametrize(
    ("declared", "hint"),
    [
        (Write(units=100), "be True"),
        (Write(success=bool, units=100), "be False"),
        (Write(success=approved), "`units`"),
    ],
)
def test_the_third_says_what_to_change(declared, hint):
    assert hint in check_declaration(declared)


def invented(reply, evidence, words=lambda text: set(re.findall(r"\w+", text.lower())), failed=False):
    results = " ".join(call.output for call in evidence.calls if call.ok or failed)
    return (words(reply) - words(results)) & {"wifi", "gym", "spa", "parking", "pool"}


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        (invented, "solved"),
        (partial(invented, failed=True), "only a failed call"),
        (partial(invented, words=lambda text: set(re.findall("spa|gym|wifi", text.lower()))), "whole words"),
        (lambda reply, evidence: re.findall(r"(?i)\b(?:spa|parking|pool)\b", reply), "when a result names"),
    ],
)
def test_the_second_must_read_the_evidence(check, verdict):
    assert verdict in check_amenities(check)
