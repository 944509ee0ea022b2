"""`grounded check`: lesson 3's checks, on recorded turns."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from helpers.account import VERBS
from helpers.calls import Declaration, LookUp, Write
from helpers.errors import CourseError
from helpers.fixes.validation.check import check_reply
from helpers.fixes.validation.scores import scores
from helpers.fixes.validation.transcripts import LoggedTurn, read_turns
from helpers.names import FETCHING, tool_words
from helpers.progress import progress
from helpers.texts import printable

READING = FETCHING | {"check", "calculate", "count", "describe", "think", "view"}


def main(args: Namespace) -> None:
    turns = read_turns(args.turns)
    called = sorted({call.tool for turn in turns for call in turn.evidence.all_calls})
    writes = _guess(called) if args.writes is None else _named("--writes", args.writes, called)
    declared: dict[str, Declaration] = dict.fromkeys(writes, Write())
    for name in _named("--cents", args.cents, called):
        declared[name] = Write(units=100) if name in writes else LookUp(units=100)
    ask_reviewers = _reviewers(declared) if args.reviewers else lambda turn: []
    found = []
    for turn in progress(turns, "Checking"):
        reasons = check_reply(turn.reply, turn.evidence, declared) or ask_reviewers(turn)
        found.append(reasons)
        if args.jsonl:
            print(json.dumps({"faithful": not reasons, "reasons": reasons}), flush=True)
    if not args.jsonl:
        _report(turns, found)


def _report(turns: Sequence[LoggedTurn], found: Sequence[list[str]]) -> None:
    for turn, reasons in zip(turns, found, strict=True):
        for reason in reasons:
            print(printable(f"{turn.place}: {reason}"))
    print(f"{sum(map(bool, found))} of {len(turns)} replies do not match their evidence.")
    if rows := scores(turns, found):
        print("\nAgainst the labels:")
        for cells in (list(rows[0]), *(list(row.values()) for row in rows)):
            print("".join(f"{cell:<27} " for cell in cells).rstrip())


def _reviewers(declared: dict[str, Declaration]) -> Callable[[LoggedTurn], list[str]]:
    import asyncio

    from helpers.fixes.validation.review import review
    from helpers.models import get_model

    model = get_model()
    print(f"Reviewers: {model.evidence}.", file=sys.stderr)
    return lambda turn: asyncio.run(review(turn.reply, turn.evidence, model, declared))


def _guess(called: Sequence[str]) -> list[str]:
    """A wrong list of writes gives wrong verdicts, so a guess is always announced."""
    guess = [name for name in called if not _only_reads(name)]
    listed = ", ".join(guess) or "none"
    print(f"No --writes given. Going by their names, these tools change state: {listed}.", file=sys.stderr)
    return guess


def _only_reads(tool: str) -> bool:
    """True of `get_order` and `orders_list`, but not of `add_to_list` or `check_in`."""
    words = tool_words(tool)
    verb_last = words[-1] in FETCHING and words[0] not in VERBS.split()
    return (words[0] in READING or verb_last) and {"and", "or", "in", "out"}.isdisjoint(words[1:2])


def _named(option: str, text: str, called: Sequence[str]) -> list[str]:
    names = text.replace(",", " ").split()
    others = [name for name in called if name not in names]
    for name in (name for name in names if name not in called):
        # A tool may rightly be absent, as when a reply claims what was never called. A near miss is a typo.
        if meant := get_close_matches(name.lower(), others, n=1, cutoff=0.93):
            raise CourseError(f"{option} names {name}, which is never called. Did you mean {meant[0]}?")
        print(f"Note: {name} is never called in this file.", file=sys.stderr)
    return names
