"""Lesson 3: what the validator and the critic add to the check in code, and what they cost.

This one asks a language model, which is slow, so it runs only if REVIEW_TURNS says how many turns to review.
"""

import asyncio
import os
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.validation import AIRLINE_WRITES
from helpers.calls import Writes
from helpers.compare import table
from helpers.files import read_text
from helpers.fixes.validation import check_reply, review
from helpers.fixes.validation.transcripts import LoggedTurn, read_turns
from helpers.models import get_model
from helpers.models.metered import Metered
from helpers.paths import DATA
from helpers.travel.tools import WRITES


def main(data: Path) -> None:
    most = os.environ.get("REVIEW_TURNS", "")
    support, airline = data / "support" / "turns.jsonl", data / "claims" / "dev.jsonl"
    if not (most.isdigit() and support.exists() and airline.exists()):
        print(f"Skipped. It needs the turns in {data}, and a number such as REVIEW_TURNS=30.")
        return
    model, desk_writes = get_model(), read_text(support.with_name("writes.txt")).strip().split(",")
    recorded = [turn for turn in read_turns(airline) if turn.origin == "recorded"]
    for name, turns, writes, size in (
        ("Support", read_turns(support), desk_writes, int(most)),
        ("Hotel", read_turns(DATA / "hotel_turns.jsonl"), WRITES, int(most)),
        ("Airline", recorded, AIRLINE_WRITES, int(most) // 3),  # These turns are much longer.
    ):
        errors, faithful = ([turn for turn in turns if turn.faithful is label] for label in (False, True))
        for kind, group in (("faithful turns", faithful[::-1][:size]), ("errors", errors)):
            rejected = table([score(group, writes, model)], f"{name}: {kind} rejected", model.evidence)
            print(rejected, end="\n\n", flush=True)


def score(turns: Sequence[LoggedTurn], writes: Writes, model: Metered) -> dict[str, str | int]:
    """As in the plugin, the reviewers see only what code passes. Costs are means over those turns."""
    passed = [turn for turn in turns if not check_reply(turn.reply, turn.evidence, writes)]
    first, start = len(model.calls), time.perf_counter()
    objections = sum(bool(asyncio.run(review(turn.reply, turn.evidence, model, writes))) for turn in passed)
    calls, reviewed, by_code = model.calls[first:], len(passed) or 1, len(turns) - len(passed)
    return {
        "code": f"{by_code} of {len(turns)}",
        "code and reviewers": f"{by_code + objections} of {len(turns)}",
        "calls a turn": f"{len(calls) / reviewed:.1f}",
        "tokens read": round(sum(call.input_tokens for call in calls) / reviewed),
        "tokens written": round(sum(call.output_tokens for call in calls) / reviewed),
        "seconds": round((time.perf_counter() - start) / reviewed),
    }
