"""The end of a request: each party is made whole or taken back, and the user is told in code's words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from helpers.account import details, listed
from helpers.calls import Call
from helpers.fixes.steering.handover import CHECK_FIRST, Handover, hand_over, read, record_id
from helpers.fixes.steering.job import Job
from helpers.fixes.steering.rules import Arguments
from helpers.fixes.steering.split import Party, Split
from helpers.ledger import Ledger


@dataclass(frozen=True)
class Ending:
    job: Job
    ledger: Ledger
    run: Callable[[str, Arguments], object]  # makes one real tool call, through every hook
    id_key: str
    cost_key: str

    def settle(self, may_finish: bool) -> tuple[str, Handover | None]:
        """The notice for the user, and a handover if the request needs a person."""
        job, cause = self.job, self.job.stop
        for party in list(job.parties):
            if party.unsure:
                continue
            if party.from_request and len(job.made(party.split)) > len(party.parts):
                job.let_go(party)  # Other calls may have placed the rest, at another hotel say.
            elif party.parts and party.missing:
                cause = self._make_whole(party, may_finish) or cause
        if job.stuck_on in {p.rule.name for p in job.parties} and not any(p.missing for p in job.parties):
            cause = None  # The model had to be stopped, but the work is done.
        for party in job.parties:
            if party.unsure:  # To finish it or to undo it would be a guess, and so would any count.
                cause = f"The outcome of a call is unknown. {party.cause}", CHECK_FIRST
        lines = [self._report(party) for party in job.parties if not party.unsure]
        lines += [self._coverage(split, size, job.made(split)) for split, size in job.mentioned.values()]
        lines = [*dict.fromkeys(filter(None, [*lines, *self._changes()]))]
        if cause is None:
            return "\n".join(lines), None
        amount = job.amount or self._cost(job.standing)
        handover = hand_over(job.said[-1], self.ledger.this_request, *cause, amount, self.id_key)
        why = [job.why] if job.why and not any(job.why in line for line in lines) else []
        return "\n".join([*why, *lines]), handover

    def _make_whole(self, party: Party, may_finish: bool) -> tuple[str, str] | None:
        split = party.split
        if party.rule.action == "repair" and may_finish:
            with suppress(Exception):  # Whatever goes wrong here, what stands is counted and told below.
                party.failure = party.failure or party.obstacle_for(party.missing)
                for part in party.plan(party.missing):
                    if not party.failure:
                        self.run(split.tool, part)
            if not party.missing:
                return None
        party.failure = party.failure or f"The agent stopped with {party.missing} still to do."
        ids = [read(call.data, self.id_key) for call in party.parts]
        final = [record_id(call, self.id_key) for call in self.job.standing if call.tool in split.final_after]
        if split.undo and not party.unsure and not any(id in final for id in ids):
            for id in ids:
                with suppress(Exception):
                    self.run(split.undo, {self.id_key: id})
        cause = f"{party.failure} {party.cause}".strip()
        if party.parts:
            return cause, f"Complete the {party.label}, or undo {self._list(split, party.parts)}."
        return cause, f"Arrange all {party.label} together, or offer something else."

    def _report(self, party: Party) -> str:
        if party.parts:
            coverage = self._coverage(party.split, party.size, party.parts)
            return f"{party.rule.text} {coverage}" if coverage and not party.missing else coverage
        others = {name: value for name, value in party.arguments.items() if name != party.split.argument}
        attempt = Call(party.split.tool, others, "error", "", declared=self.ledger.declared(party.split.tool))
        shown, reason = listed(details(attempt, "\n".join(self.job.said))), party.reason
        undone = f" Taken back: {', '.join(party.undone)}." if party.undone else ""
        if any(other.size == party.size and not other.missing for other in self.job.parties):
            return f"An attempt for {party.label} did not go through{shown}. {reason}{undone}"
        return f"This request reserved nothing for the {party.label}{shown}. {reason}{undone}"

    def _coverage(self, split: Split, size: int, parts: Sequence[Call]) -> str:
        covered, cost = split.total(parts), self._cost(parts)
        listed = self._list(split, parts) + ("" if cost is None else f", for ${cost:,.2f} in all")
        if 0 < covered < size:
            return f"This covers only {covered} of the {split.label(size)}: {listed}."
        whole = covered == size and len(parts) > 1
        return f"The {split.label(size)} were split into {len(parts)} parts: {listed}." if whole else ""

    def _changes(self) -> Iterator[str]:
        """Each piece of guidance that was not about a split, and what came of it."""
        for tool, asked, guidance, since in self.job.guided:
            later = [call for call in self.job.standing if call.tool == tool and call.number > since]
            if not later:
                unsure = any(c.tool == tool and c.outcome == "unknown" for c in self.ledger.since(since))
                yield guidance if unsure else f"{guidance} That request was not carried out."
                continue
            made = min(later, key=lambda call: len(_differences(asked, call.input)))
            changes = ", ".join(_differences(asked, made.input)) or "nothing"
            cost = self._cost([made])
            yield f"{guidance} Changed: {changes}." + ("" if cost is None else f" It costs ${cost:,.2f}.")

    def _list(self, split: Split, parts: Sequence[Call]) -> str:
        sizes = ((read(call.data, self.id_key), call.input[split.argument]) for call in parts)
        return " + ".join(f"{size} ({id})" if id else str(size) for id, size in sizes)

    def _cost(self, calls: Sequence[Call]) -> float | None:
        """Several calls may tell of one record, which counts once."""
        costs = {read(c.data, self.id_key) or id(c): read(c.data, self.cost_key) for c in reversed(calls)}
        known = [cost for cost in costs.values() if isinstance(cost, int | float)]
        return sum(known) if known else None


def _differences(asked: Arguments, made: Arguments) -> list[str]:
    changed = (name for name in asked if made.get(name) != asked[name])
    return [f"{name.replace('_', ' ')} from {asked[name]} to {made.get(name)}" for name in changed]
