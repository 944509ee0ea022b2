"""A claim that something was done needs a successful call that did it, to the thing that is named."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from helpers.fixes.validation.comparing.matching import could_do, implies, shows
from helpers.fixes.validation.comparing.particulars import overstated
from helpers.fixes.validation.evidence import Record
from helpers.fixes.validation.reading.claims import Claim, commands
from helpers.fixes.validation.reading.clauses import ID
from helpers.fixes.validation.reading.words import ACTS, LIGHT, MAKES, tool_act


def unsupported(claim: Claim, log: Sequence[Record], writes: Collection[str], request: str) -> Iterator[str]:
    """The reason, if the calls do not bear this claim out."""
    acts = set(map(tool_act, writes))
    asked = [act for act in commands(request) if act in acts]
    vague = claim.act in LIGHT | MAKES and not re.search(r"\b(?:was|were)\b", claim.text)
    if vague and asked and not any(record.changed for record in log):
        claim = replace(claim, act=asked[-1], form="active")  # "Done" means what was asked for.
    wanted = claim.act in asked
    tried = [record for record in log if record.write and could_do(record, claim, writes)]
    if claim.act == "change" and "change" not in acts:
        tried += _remade(log)
    shown = [r for r in log if shows(r, claim, acts) or not wanted and implies(r, claim, acts)]
    for target in _targets(claim, log, request if wanted else "") or [""]:
        attempts, views = ([r for r in group if not target or target in r.tokens] for group in (tried, shown))
        if not _borne_out(claim, attempts, views, named=bool(target), wanted=wanted):
            failed = [record.call.tool for record in attempts if not record.call.ok]
            why = f"{failed[-1]} failed" if failed else "no successful call did that"
            yield f"It says {claim.clause}, but {why}{f' for {target}' if target else ''}."
            return
    if fault := next(overstated(claim, [*tried, *shown], log, writes), None):
        yield f"It says {claim.clause}, but {fault}."


def contradicted(denial: Claim, log: Sequence[Record]) -> Iterator[str]:
    """The reason, if the reply denies what has just been done. The user would do it a second time."""
    promised = denial.form == "active"  # If some calls failed, a denial may be about those.
    if denial.act != "change" and (promised or all(_settled(record) for record in log if record.now)):
        for record in log:
            did = record.act == denial.act or denial.act == "refund" and record.moved("refund")
            if record.changed and _settled(record) and did and set(denial.ids) <= record.tokens:
                yield f"It says {denial.clause}, but {record.call.tool} has already done that."


def _settled(record: Record) -> bool:
    """Code that does not know whether a write worked has no grounds to overrule a report that it failed."""
    return record.call.outcome == "done" if record.write else record.call.ok


def _remade(log: Sequence[Record]) -> list[Record]:
    """With no tool that changes a thing, cancelling it and making another is how it is changed."""
    made = [record for record in log if record.changed and record.act not in ACTS.values()]
    cancelled = [record for record in log if record.changed and record.act == "cancel"]
    return cancelled + made if cancelled and made else []


def _targets(claim: Claim, log: Sequence[Record], request: str) -> list[str]:
    """The ids that it was done to. In "I have cancelled it", that is the one id in the request."""
    if claim.ids or any(record.changed for record in log):
        parts = {i for i in claim.ids if any(r.call.ok and i in r.tokens for r in log)}
        parts -= {subject for record in log for subject in record.subjects}
        return [found for found in claim.ids if found not in parts]  # A part of a record is not its name.
    named = {found.upper() for found in ID.findall(request)}
    return list(named) if len(named) == 1 else []


def _borne_out(claim: Claim, attempts: list[Record], views: list[Record], named: bool, wanted: bool) -> bool:
    """An older success does not excuse the latest failure, and it is no answer to a new request."""
    support = [record for record in attempts if record.call.ok] + views
    failing = bool(attempts) and not attempts[-1].call.ok
    answers = wanted and claim.form == "active"
    if claim.recalled or not (failing or answers and not named):
        return bool(support)
    if claim.form == "state" and any(named or not (record.write or wanted) for record in views):
        return True
    return any(record.now and (record.call.ok or not answers) for record in support)
