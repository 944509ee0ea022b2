"""Scoring a check on labelled turns, beside the obvious way to do it."""

import re
from collections.abc import Sequence

from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.transcripts import LoggedTurn
from helpers.fixes.validation.wording import NUMBER, numbers


def look_up(reply: str, evidence: Evidence) -> list[str]:
    """The baseline: the ids and amounts in the reply that are nowhere in the evidence."""
    calls = (f"{call.input} {call.output}" for call in evidence.all_calls)
    text = " ".join([*evidence.given, evidence.request, *calls])
    ids = re.findall(r"\b(?=[\w-]{0,64}\d)\d?[A-Z][\w-]{3,}|\b[A-Z]{6}\b|[\w.+-]{1,64}@[\w.-]*\w", reply)
    known, amounts = numbers(text), re.findall(rf"\$({NUMBER})", reply)
    return [found for found in ids if found not in text] + [a for a in amounts if not numbers(a) <= known]


def scores(turns: Sequence[LoggedTurn], found: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """The errors caught, by origin, and the false alarms. `found` holds the check's reasons for each turn."""
    groups: dict[str, list[tuple[bool, bool]]] = {}
    for turn, reasons in zip(turns, found, strict=True):
        if turn.faithful is not None:
            name = "false alarms" if turn.faithful else f"errors caught, {turn.origin}".strip(", ")
            groups.setdefault(name, []).append((bool(look_up(turn.reply, turn.evidence)), bool(reasons)))
    rows = []
    for name, flags in sorted(groups.items()):
        baseline, check = zip(*flags, strict=True)
        rows.append({"turns": name, "look-up baseline": _share(baseline), "check": _share(check)})
    return rows


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.0%})"
