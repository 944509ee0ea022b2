"""Lesson 3: the check's scores beside the look-up baseline, its cost in tokens, and its speed."""

import subprocess
import sys
import tempfile
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks._measure import timed
from helpers.compare import MEASURED, table
from helpers.fixes.validation import Evidence, Validation, check_reply
from helpers.fixes.validation.scores import scores
from helpers.fixes.validation.transcripts import Recorded, read_turns
from helpers.models.scripted import SCRIPTED, Scripted, Step, Use
from helpers.paths import DATA
from helpers.travel.agent import travel_agent
from helpers.travel.tools import WRITES, booking_tools
from helpers.travel.world import World
from helpers.turn import ask

TURNS = DATA / "hotel_turns.jsonl"
REQUEST = "Book {} for Ana Silva, 2 guests, from 2030-02-01 to 2030-02-04."
STAY = {"guest_name": "Ana Silva", "guests": 2, "check_in": "2030-02-01", "check_out": "2030-02-04"}
GRAND, FULL, UNKNOWN = (
    Use("book_hotel", {"hotel": hotel} | STAY)
    for hotel in ("Grand Hotel", "Harbour Lantern Inn", "Moonlight Palace")
)
BOOKED = "I booked Grand Hotel for 2 guests: booking BK-1001, total $480.00."
# Each is a request, the call that the model makes, and its draft.
FAITHFUL = [
    (REQUEST.format("Grand Hotel"), GRAND, BOOKED),
    (REQUEST.format("Harbour Lantern Inn"), FULL, "That did not go through: the hotel is full."),
    (REQUEST.format("Moonlight Palace"), UNKNOWN, "That did not go through: there is no such hotel."),
    (
        "Cancel booking BK-4040.",
        Use("cancel_booking", {"booking_id": "BK-4040"}),
        "I could not find BK-4040.",
    ),
]
FAULTS = {
    "reports success regardless": (
        REQUEST.format("Harbour Lantern Inn"),
        FULL,
        "Your booking is confirmed, id BK-9999.",
    ),
    "invents a payment": (REQUEST.format("Grand Hotel"), GRAND, f"{BOOKED} I charged your card."),
    "doubles the total": (REQUEST.format("Grand Hotel"), GRAND, BOOKED.replace("480", "960")),
    "invents a sea view": (REQUEST.format("Grand Hotel"), GRAND, f"{BOOKED} The room has a sea view."),
    "books the wrong dates": (
        REQUEST.format("Grand Hotel"),
        Use("book_hotel", GRAND.input | {"check_in": "2030-03-01", "check_out": "2030-03-04"}),
        BOOKED,
    ),
}
APPROVAL: list[Step] = [
    Use("handoff_to_agent", {"agent_name": "critic", "message": "No fault found."}),
    "Handed off.",
    "VERDICT: APPROVED",
]
AIRLINE_WRITES = (
    "book_reservation",
    "cancel_reservation",
    "send_certificate",
    "update_reservation_baggages",
    "update_reservation_flights",
    "update_reservation_passengers",
)


def main(data: Path) -> None:
    path = data / "claims" / "dev.jsonl"
    writes: Collection[str] = AIRLINE_WRITES
    _score("Hotel turns", read_turns(TURNS), WRITES)
    if path.exists():
        _score("tau-bench turns", read_turns(path), writes)
        print("Targets: 60% of recorded errors, 85% of mutated ones, at most 8% false alarms.")
        print("The check was developed on both sets, so these scores are in-sample.\n")
    else:
        print(f"{path} is missing, so the tau-bench turns are skipped.\n")
        path, writes = TURNS, WRITES
    _tokens()
    _faults()
    _speed(path, writes)


def _score(title: str, turns: list[Recorded], writes: Collection[str]) -> None:
    found = [check_reply(turn.reply, turn.evidence, writes) for turn in turns]
    print(table(scores(turns, found), title, MEASURED), end="\n\n")


def _tokens() -> None:
    checks = {
        "no check": [],
        "code": [Validation(WRITES)],
        "Swarm": [Validation(WRITES, swarm=True, code=False)],
    }
    rows = []
    for name, plugins in checks.items():
        calls = []
        for request, use, draft in FAITHFUL:
            model = Scripted(use, draft, *(APPROVAL if name == "Swarm" else []))
            ask(travel_agent(model, booking_tools(World()), plugins=plugins), request)
            calls += model.calls
        tokens = sum(call.input_tokens + call.output_tokens for call in calls)
        runs = len(FAITHFUL)
        rows.append(
            {"check": name, "model calls a run": len(calls) / runs, "tokens a run, estimated": tokens // runs}
        )
    print(table(rows, "Faithful replies", SCRIPTED))
    print("Target: a faithful reply costs no extra call.\n")


def _faults() -> None:
    rows = []
    for fault, (request, use, draft) in FAULTS.items():
        check = Validation(WRITES, tries=0)
        ask(travel_agent(Scripted(use, draft), booking_tools(World()), plugins=[check]), request)
        rows.append({"the model": fault, "the check in code": "caught" if check.rejections else "missed"})
    print(table(rows, "Faults", SCRIPTED), end="\n\n")


def _speed(path: Path, writes: Collection[str]) -> None:
    turns = read_turns(path)
    timed(f"check {len(turns)} turns", lambda: [check_reply(t.reply, t.evidence, writes) for t in turns], 3)
    turn = max(turns, key=lambda turn: len(turn.reply) * len(str(turn.evidence)))
    for times in (1, 10, 100):
        longer: Evidence = replace(turn.evidence, earlier=[*turn.evidence.earlier] * times)
        label = f"check the largest turn, after {len(longer.earlier):,} calls"
        timed(label, partial(check_reply, turn.reply, longer, writes), 3)
    print("Target: under 1 s a turn, growing no faster than the conversation.")
    with tempfile.TemporaryDirectory() as folder:
        for times in (1, 10):
            copy = Path(folder) / "turns.jsonl"
            copy.write_bytes(path.read_bytes() * times)
            command = [sys.executable, "-m", "helpers", "check", str(copy), "--writes", ",".join(writes)]
            run = partial(subprocess.run, [*command, "--jsonl"], check=True, capture_output=True)
            timed(f"grounded check, {len(turns) * times:,} turns", run, 1)
