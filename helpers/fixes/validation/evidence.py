"""What a reply may rest on. The agent's own words are no part of it, so a lie cannot become a source."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from helpers.calls import Call, Write, declarations
from helpers.fixes.validation.reading.clauses import ID, numbers, plain, tokens
from helpers.fixes.validation.reading.words import MONEY_ACTS, act_of, stem, stems, tool_act
from helpers.names import AMOUNTS, snake
from helpers.outcomes import sounds_negative


@dataclass(frozen=True)
class Evidence:
    request: str
    calls: Sequence[Call]  # made for this request
    earlier: Sequence[Call] = ()
    given: Sequence[str] = ()  # the system prompt, and what the user said before


@dataclass(frozen=True)
class Field:
    """One value in a result, with the keys that lead to it and the id of the thing that it belongs to."""

    path: tuple[str, ...]
    value: Any
    owner: str = ""
    kind: str = ""  # of the entry that it is in, such as {"type": "refund", "amount": 5}

    @property
    def filled(self) -> bool:
        return bool(self.value) and str(self.value).lower() not in ("no", "none", "false")

    @cached_property
    def flow(self) -> str:
        """For a number: "pay" or "refund", if it is named as money that moved."""
        words = stems(" ".join([*self.path, self.kind]))
        acts = {"pay" if word == stem("fee") else act_of(word) for word in words}
        return "refund" if self.value < 0 or "refund" in acts else "pay" if "pay" in acts else ""

    @property
    def is_id(self) -> bool:
        return _is_id(self.name, self.value)

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.path)), "")


@dataclass(frozen=True, eq=False)
class Record:
    """A call, taken apart as far as a comparison needs it."""

    call: Call
    write: bool
    now: bool  # made for this request

    @cached_property
    def act(self) -> str:
        return tool_act(self.call.tool)

    @cached_property
    def arguments(self) -> list[Field]:
        return self._in_whole_units(self.call.input)

    @cached_property
    def results(self) -> list[Field]:
        data = self.call.data
        return self._in_whole_units(self.call.output if data is None else data)

    def _in_whole_units(self, value: Any) -> list[Field]:
        """The fields, with amounts as a reply gives them if the tool is declared to count in cents."""
        found, declared = list(fields(value)), self.call.declared
        if declared and declared.units:
            money = (*AMOUNTS, snake(declared.amount)) if isinstance(declared, Write) else AMOUNTS
            for place, field in enumerate(found):
                if field.name and snake(field.name) in money and type(field.value) in (int, float):
                    found[place] = replace(field, value=field.value / declared.units)
        return found

    @cached_property
    def asked(self) -> str:
        return " ".join(str(field.value) for field in self.arguments)

    @cached_property
    def text(self) -> str:
        pairs = dict.fromkeys(f"{field.name} {field.value}" for field in self.results)
        return plain(" ; ".join([self.asked, *pairs]))

    @cached_property
    def tokens(self) -> set[str]:
        return tokens(self.text)

    @cached_property
    def subjects(self) -> set[str]:
        """The ids of what this call was about."""
        top = [field.owner for field in (*self.arguments, *self.results) if len(field.path) == 1]
        return set(top) - {""}

    @cached_property
    def kinds(self) -> set[str]:
        """What sort of thing it was about: "order", for a result with an `order_id`."""
        return {word for f in self.results if len(f.path) == 1 and f.is_id for word in stems(f.name)}

    @cached_property
    def options(self) -> list[dict[str, set[str]]]:
        """Each list of things in the result: their ids, and the words that describe each."""
        lists: dict[tuple[str, ...], dict[str, set[str]]] = {}
        for field in self.results:
            if field.owner and len(field.path) > 1 and isinstance(field.value, str):
                described = lists.setdefault(field.path[:-2], {}).setdefault(field.owner, set())
                described.add(field.value.lower().replace("_", " "))
        return [things for things in lists.values() if len(things) > 1]

    @cached_property
    def vouched(self) -> set[float]:
        """The numbers that the system stands behind: not those that the model passed to a failed call."""
        return numbers(self.text) - (set() if self.call.ok else numbers(self.asked))

    @cached_property
    def figures(self) -> list[Field]:
        """The numbers in the result, whether it gives them as numbers or as text."""
        found = []
        for field in self.results:
            if type(field.value) in (int, float) and abs(field.value) < 1e15 and field.name != "#":
                found.append(field)
            elif isinstance(field.value, str) and (not field.path or len(field.value) < 16):
                found += [Field(field.path, number, field.owner) for number in sorted(numbers(field.value))]
        return found

    @property
    def changed(self) -> bool:
        """Whether this call changed state for the current request."""
        return self.now and self.write and self.call.ok

    def moved(self, act: str) -> bool:
        """Whether the result shows a payment, or a refund."""
        in_words = self.call.ok and self.call.data is None and act in map(act_of, self.words)
        return in_words and act in MONEY_ACTS or any(f.value and f.flow == act for f in self.figures)

    @cached_property
    def words(self) -> set[str]:
        return set(stems(" ".join(set(self.text.split()))))


def records(evidence: Evidence, writes: Collection[str]) -> list[Record]:
    calls = [*((call, False) for call in evidence.earlier), *((call, True) for call in evidence.calls)]
    declared = declarations(writes)
    read = [(call.under(declared), now) for call, now in calls]
    return [Record(_as_evidence(call), call.write, now) for call, now in read]


def _as_evidence(call: Call) -> Call:
    """A write of unknown outcome may back a claim of success, unless something in its result says no."""
    if call.write and call.ok and call.outcome == "unknown":
        for field in fields(call.output if call.data is None else call.data):
            if len(field.path) < 4 and (field.value is False or sounds_negative(str(field.value))):
                return replace(call, status="error")
    return call


def fields(value: Any, path: tuple[str, ...] = (), owner: str = "", kind: str = "") -> Iterator[Field]:
    if isinstance(value, dict | list) and len(path) > 20:
        yield Field(path, json.dumps(value), owner)
    elif isinstance(value, dict):
        ids = (str(item).upper().lstrip("#") for key, item in value.items() if _is_id(str(key), item))
        owner = next(ids, owner)
        kind = " ".join(str(item) for key, item in value.items() if str(key).lower().endswith("type"))
        for key, item in value.items():
            keyed = isinstance(item, dict) and ID.fullmatch(str(key))  # {"card_42": {...}}
            yield from fields(item, (*path, str(key)), str(key).upper() if keyed else owner, kind)
    elif isinstance(value, list | tuple):
        yield Field((*path, "#"), len(value), owner)  # How many there are is a fact too.
        for item in value:
            yield from fields(item, (*path, ""), owner)
    else:
        yield Field(path, value, owner, kind)


def _is_id(key: str, value: Any) -> bool:
    named = key.lower() == "id" or key.endswith(("_id", "Id", "ID"))
    return isinstance(value, str | int) and bool(named or ID.fullmatch(str(value)))
