"""One request's bookkeeping: which calls may run, and how much of each party they have covered."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from helpers.calls import Call
from helpers.fixes.steering.handover import read, record_id
from helpers.fixes.steering.rules import ACTIONS, Arguments, Rule
from helpers.fixes.steering.split import MAX_PARTS, Asked, Party, Split

FIND_A_WAY = "Find another way to meet the request, and reply to the user."
LOOK_BACK = 5  # the user's messages in which a party's size is looked for

Broken = Callable[[Arguments], Sequence[Rule]]  # the rules that one tool would break with these arguments


@dataclass(frozen=True)
class Verdict:
    refusal: str = ""  # why the call does not run as written
    rule: Rule | None = None
    party: Party | None = None
    parts: Sequence[Arguments] = ()  # the calls that code would make in its place
    asked: Asked = Asked()


@dataclass
class Job:
    said: Sequence[str] = ("",)  # the user's messages in this conversation, the last being this request
    unmet: int = 0  # where, among them, those since the last party begin
    standing: list[Call] = field(default_factory=list)  # the calls that succeeded and were not undone
    loose: list[Call] = field(default_factory=list)  # those that a party which opens later may count as parts
    parties: list[Party] = field(default_factory=list)
    mentioned: dict[str, tuple[Split, int]] = field(default_factory=dict)  # by tool: sizes only to report on
    guided: list[tuple[str, Arguments, str, int]] = field(default_factory=list)  # and the last call's number
    running: Verdict = Verdict()  # on the current call
    refused: dict[Rule, str] = field(default_factory=dict)  # since the model last spoke
    tries: Counter[str] = field(default_factory=Counter)  # by rule
    stop: tuple[str, str] | None = None  # the root cause and the recommended action
    why: str = ""  # what the customer may read of that
    stuck_on: str = ""  # the rule whose tries ran out, if that is why it stopped
    amount: float | None = None
    by_code: bool = False  # the calls now running are steering's own
    settled: bool = False

    def record(self, call: Call, id_key: str) -> None:
        party = self.running.party
        # A part whose status is "queued", say, exists all the same: it has an id, and can be taken back.
        if call.outcome != "done" and not (call.ok and read(call.data, id_key)):
            if party:
                party.failure, party.cause = "One part could not be completed.", call.output
                party.unsure |= call.outcome == "unknown"
            return
        self.standing.append(call)
        if party or not self.running.asked.apart:
            (party.parts if party else self.loose).append(call)

    def take_back(self, undo: Call, id_key: str) -> None:
        """What the model takes back, code must not make again."""
        id = record_id(undo, id_key)
        if undo.outcome == "unknown":
            for party in self.parties:
                party.unsure |= any(read(part.data, id_key) == id for part in party.parts)
            return
        self.standing = [call for call in self.standing if read(call.data, id_key) != id]
        self.loose = [call for call in self.loose if call in self.standing]
        for party in [p for p in self.parties if any(part not in self.standing for part in p.parts)]:
            if not party.missing:  # It was whole, so this is a change of mind.
                self.let_go(party)
            party.parts = [part for part in party.parts if part in self.standing]
            party.undone.append(str(id))
            party.failure = party.failure or "A part was taken back."

    def let_go(self, party: Party) -> None:
        self.parties.remove(party)
        self.mentioned[party.split.tool] = party.split, party.size

    def made(self, split: Split) -> list[Call]:
        return [call for call in self.standing if call.tool == split.tool]

    def refuse(self, verdict: Verdict, arguments: Arguments, last_call: int) -> str:
        """Note a refusal, and word it for the model."""
        rule, text, party = verdict.rule, verdict.refusal, verdict.party
        if rule is None:
            return text
        self.refused[rule] = party.reason if party else text
        if rule.action == "handover":
            self.amount = arguments.get("amount")
            self.halt(text, rule.recommend or FIND_A_WAY, why=text)
        elif rule.action == "guide" and not party:
            self.guided.append((rule.tool, arguments, text, last_call))
            return f"{text} If a change still serves the request, make it, and tell the user."
        return text

    def count_try(self, max_tries: int) -> None:
        """Several refusals in one turn are one try: the model has not seen any of them yet."""
        for rule, text in self.refused.items():
            self.tries[rule.name] += 1
            if self.tries[rule.name] >= max_tries and not self.stop:
                cause = f"The agent found no legal way in {max_tries} tries. {text}"
                self.stop, self.stuck_on = (cause, rule.recommend or FIND_A_WAY), rule.name
                self.why = rule.text
        self.refused.clear()

    def halt(self, cause: str, recommended: str, why: str = "") -> None:
        self.stop, self.stuck_on, self.why = (cause, recommended), "", why

    def judge(self, arguments: Arguments, broken: Broken, split: Split | None) -> Verdict:
        """What to do with a call."""
        rules = broken(arguments)
        if split is None or not isinstance(size := arguments.get(split.argument), int) or size < 1:
            return _plain(rules)
        placed = split.total(self.made(split))
        asked = (
            split.asked(self.said[self.unmet :][-LOOK_BACK:] or [""], arguments, placed)
            if split.asked
            else Asked()
        )
        if not (party := self._party_of(split, arguments, asked)):
            whole = max(size, asked.whole)
            for_whole = broken({**arguments, split.argument: whole}) if whole > size else rules
            on_size = [rule for rule in for_whole if rule.argument == split.argument]
            if rules or asked.certain:
                party = self._open(split, arguments, asked, on_size)
            elif on_size:
                self.mentioned[split.tool] = split, whole
                asked = asked if all(map(split.divides, on_size)) else Asked()
        if not party:
            return _plain(rules) if rules else Verdict(asked=asked)
        party.rule = min(filter(split.divides, rules), key=lambda rule: rule.max, default=party.rule)
        others = [*(rule for rule in rules if not split.divides(rule)), *party.caps]
        return _plain(others) if others else _admit(party, arguments, over_limit=bool(rules))

    def _same(self, split: Split, first: Arguments, second: Arguments) -> bool:
        if split.same:
            return split.same(first, second, "\n".join(self.said))
        return {**first, split.argument: 0} == {**second, split.argument: 0}

    def _party_of(self, split: Split, arguments: Arguments, asked: Asked) -> Party | None:
        size = arguments[split.argument]
        mine = [p for p in self.parties if p.split is split and self._same(split, p.arguments, arguments)]
        if asked.apart:  # A size that the user gave is a part only where the plan calls for one like it.
            mine = [p for p in mine if size == p.size or (not p.failure and size in p.sizes(p.missing))]
        unfinished = [party for party in mine if party.missing]
        return next(iter(unfinished if asked.more else unfinished + mine), None)

    def _open(self, split: Split, arguments: Arguments, asked: Asked, rules: Sequence[Rule]) -> Party | None:
        """The party that this call begins, if it begins one. `rules` are those against its size."""
        # After a plain block the model is free to find its own way, so a block alone begins nothing.
        rule = min((r for r in rules if r.action != "block"), key=lambda r: r.max, default=None)
        if rule is None:
            return None
        size = arguments[split.argument]
        whole = max(size, asked.whole) if asked.certain else size
        if whole < asked.whole:
            self.mentioned[split.tool] = split, asked.whole
        party = Party(split, rule, arguments, whole, from_request=whole > size)
        party.caps = [rule for rule in rules if not split.divides(rule) and whole > rule.max]
        if not asked.more:
            earlier = (call for call in self.loose if call.tool == split.tool)
            party.parts = [call for call in earlier if self._same(split, arguments, call.input)]
            self.loose = [call for call in self.loose if call not in party.parts]
        if party.caps:
            party.failure = party.caps[0].text
        elif whole > MAX_PARTS * int(rule.max):
            party.failure = f"That would take more than {MAX_PARTS} parts."
        elif split.exists and not (party.parts or asked.more) and split.exists(party.plan(whole)):
            party.failure = "This same party exists already."
        self.parties.append(party)
        return party


def _admit(party: Party, arguments: Arguments, over_limit: bool) -> Verdict:
    argument, missing = party.split.argument, party.missing
    size, parts = arguments[argument], []
    party.from_request &= size != party.size
    if not (party.parts or party.failure):
        party.arguments = arguments
        party.obstacle = party.obstacle_for(party.size)
    if party.failure or party.obstacle:
        refusal = f"{party.reason} It is all {party.label} or none: tell the user."
    elif not missing:
        refusal = f"All {party.label} are covered. Add no more, and tell the user."
    elif not over_limit and size <= missing:
        return Verdict(party=party)
    else:
        refusal = (
            f"{party.rule.text} Split the {missing} {argument} still to do as "
            f"{' + '.join(map(str, party.sizes(missing)))}. Call {party.split.tool} once for each part, "
            "with the other arguments unchanged, and tell the user."
        )
        if party.rule.action == "repair" and (size <= missing or size == party.size):
            parts = party.plan(min(size, missing))
    return Verdict(refusal, party.rule, party, parts)


def _plain(rules: Sequence[Rule]) -> Verdict:
    rule = min(rules, key=lambda rule: ACTIONS.index(rule.action), default=None)
    return Verdict(rule.text, rule) if rule else Verdict()
