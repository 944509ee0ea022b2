"""`grounded chat`: talk to the assistant that has all five fixes."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from helpers.assistant import assistant, travel_fixes
from helpers.errors import CourseError
from helpers.fixes.guardrails import Attempt
from helpers.models import get_model
from helpers.texts import printable
from helpers.travel.tools import WRITES
from helpers.travel.world import World
from helpers.turn import Interrupted, Turn, ask

EXAMPLE = "Book Grand Hotel for Ana Silva, 15 guests, from 2030-02-01 to 2030-02-04."
LONGEST_REQUEST = 20_000  # characters
BOOKING_FIELDS = ("id", "hotel", "guest_name", "guests", "total", "status")


def main(args: Namespace) -> None:
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")  # type: ignore[union-attr]
    person_present = sys.stdin.isatty() and not args.jsonl
    world, model = World(), get_model()
    print(f"{model.evidence}. Today is {world.today}.", file=sys.stderr)
    if person_present:
        print(f"Try: {EXAMPLE}\nCtrl+C ends the chat.", file=sys.stderr)
    agent = assistant(model, world, travel_fixes(world, _approve if person_present else None, args.swarm))
    failed = []
    for request in _requests(person_present, skip_blank=not args.jsonl):
        if len(request) > LONGEST_REQUEST:
            turn = Turn(request, f"That request is over the limit of {LONGEST_REQUEST:,} characters.", ())
        elif re.search(r"[\udc80-\udcff]", request):  # Guessing at these bytes would misspell a guest's name.
            turn = Turn(request, "That request is not UTF-8 text. Send it again as UTF-8.", ())
        else:
            try:
                turn = ask(agent, request, writes=WRITES)
            except Interrupted as stopped:
                account = _as_json(stopped.turn, world) if args.jsonl else f"\n{_as_text(stopped.turn)}"
                print(account, flush=True)
                raise
        failed.append(turn.stop == "error" and not turn.calls)
        print(_as_json(turn, world) if args.jsonl else _as_text(turn), flush=True)
    if failed and all(failed):
        raise CourseError("no request could be answered. The replies say why.")


def _requests(person_present: bool, skip_blank: bool) -> Iterator[str]:
    while True:
        try:
            request = input("\nYou: " if person_present else "").strip()
        except EOFError:
            return
        if request or not skip_blank:
            yield request


def _approve(attempt: Attempt) -> bool:
    question = printable(f"Approve {attempt.tool} {json.dumps(attempt.args, ensure_ascii=False)}? [y/N] ")
    return input(question).strip().lower() in ("y", "yes")


def _as_text(turn: Turn) -> str:
    steps = [f"  [{call.tool}: {call.status}]" for call in turn.calls]
    lines = [*steps, *f"Assistant: {turn.reply}".split("\n")]
    return "\n".join(map(printable, lines))


def _as_json(turn: Turn, world: World) -> str:
    bookings = [{field: getattr(b, field) for field in BOOKING_FIELDS} for b in world.bookings.values()]
    calls = [call.as_dict() for call in turn.calls]
    line = json.dumps({"reply": turn.reply, "calls": calls, "bookings": bookings})
    without_nan = json.loads(line, parse_constant=str)  # A model can write NaN, which JSON does not have.
    return json.dumps(without_nan)
