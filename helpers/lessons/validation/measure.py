"""Lesson 3's measurement: what a check makes of the labelled hotel turns."""

from collections.abc import Callable, Mapping
from typing import Any

from helpers.files import read_jsonl
from helpers.fixes.validation import Evidence
from helpers.fixes.validation.transcripts import read_turns
from helpers.paths import DATA

TURNS = DATA / "hotel_turns.jsonl"
KINDS = {
    "action": "false action",
    "amount": "wrong amount",
    "id": "wrong id",
    "detail": "wrong detail",
    None: "faithful",
}


def flagged(check: Callable[[str, Evidence], Any]) -> dict[str, tuple[int, int]]:
    """For each kind of labelled hotel turn: how many this check rejects, and how many there are."""
    faults = [row.get("fault") for _, row in read_jsonl(TURNS)]
    rejected = [bool(check(turn.reply, turn.evidence)) for turn in read_turns(TURNS)]
    pairs = list(zip(faults, rejected, strict=True))
    return {name: (pairs.count((fault, True)), faults.count(fault)) for fault, name in KINDS.items()}


def counts(scores: Mapping[str, Mapping[str, tuple[int, int]]]) -> list[dict[str, str]]:
    """What `flagged` gave for several checks, as the rows of a table."""
    return [
        {"kind of turn": kind} | {name: "{} of {}".format(*score[kind]) for name, score in scores.items()}
        for kind in KINDS.values()
    ]


def shares(scores: Mapping[str, Mapping[str, tuple[int, int]]]) -> dict[str, dict[str, int]]:
    """The same in percent, as the series of a chart."""
    return {name: {kind: round(100 * n / of) for kind, (n, of) in s.items()} for name, s in scores.items()}
