"""The check in code. It rejects only what the calls rule out, and needs no language model."""

import re
from collections.abc import Iterator
from itertools import islice

from helpers.account import RECEIPT, SENTENCES
from helpers.calls import Writes
from helpers.fixes.validation import actions, amounts, details, wording
from helpers.fixes.validation.evidence import Evidence, Log
from helpers.fixes.validation.wording import numbers, plain, statements, stems

LONGEST_REPLY = 20_000  # characters
MOST_REASONS = 10


def check_reply(reply: str, evidence: Evidence, writes: Writes) -> list[str]:
    """The reasons not to send this reply, or none. `writes` names the tools that change state."""
    if len(reply) > LONGEST_REPLY:
        return [f"It is too long to check: over {LONGEST_REPLY:,} characters."]
    log = Log(evidence, writes)
    reasons: list[str] = []
    # A stored reply may end in a receipt. It is checked apart, so that its true values excuse no false ones.
    words, _, receipt = reply.partition(RECEIPT)
    if receipt.count(SENTENCES["done"].partition("{")[0]) > sum(record.changed for record in log.records):
        reasons.append("It imitates the receipt, which only the system writes.")
    for part in filter(None, (words, receipt)):
        reasons += islice(_faults(plain(part).strip(), log), MOST_REASONS)
    return list(dict.fromkeys(reasons))[:MOST_REASONS]


def suspects(reply: str, evidence: Evidence, writes: Writes) -> bool:
    """Whether the reply sounds like news of a change, although this request made none.

    This is a guess from the grammar. It is good enough to add a true line, and never to withhold a reply.
    """
    log = Log(evidence, writes)
    if log.done:
        return False
    for claim in actions.claims(statements(reply[:LONGEST_REPLY]), log):
        sources = [record for record in claim.about if record.ok]
        if not log.is_question:
            sources = [r for r in sources if r.now or stems(claim.text) & stems(r.call.tool)]
        describes = claim.form != "bare" and not claim.own_doing and sources
        recalls = log.is_question and any(record.changed for record in sources)
        harmless = claim.verb in actions.NO_WRITE or actions.is_shown(claim.verb, claim.about)
        if not (describes or recalls or harmless):
            return True
    return False


def worked_out(reply: str, evidence: Evidence) -> list[str]:
    """The reply's amounts that are in no record, if the check of its arithmetic finds no fault with them."""
    log = Log(evidence, evidence.writes)
    reply = plain(reply[:LONGEST_REPLY])
    has_figures = any(record.money for record in log.records if record.ok)
    if not has_figures or any(amounts.unfounded(statements(reply), log, reply, details.factors(reply, log))):
        return []
    known = numbers(log.text)
    return list(dict.fromkeys(found.text for found in wording.amounts(reply) if not found.among(known)))


def _faults(reply: str, log: Log) -> Iterator[str]:
    clauses = statements(reply)
    claims = list(actions.claims(clauses, log))
    if claims:
        yield from actions.unbacked(claims, log, reply)
    else:
        yield from actions.denied(clauses, log)
    yield from details.unknown_references(reply, log, reports=bool(claims or log.tried))
    if log.tried:
        yield from amounts.swapped(clauses, {claim.clause for claim in claims}, log, reply)
    yield from amounts.unfounded(clauses, log, reply, details.factors(reply, log))
    yield from details.wrong_dates(clauses, log, reply)
    yield from details.wrong_counts(clauses, log, reply)
    if any(re.search(rf"\b{re.escape(name)}\W{{,3}}{{", reply) for name in log.writes):
        yield "It writes out a tool call, which does not run it."
