"""What a reply may rest on. The agent's own words are no part of it, so a lie cannot become a source."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from helpers.calls import Call, Writes, declarations
from helpers.fixes.validation.wording import NUMBER, plain, stems
from helpers.names import is_id
from helpers.outcomes import parsed, sounds_negative

IN_PROSE = re.compile(rf"(?<!\d[:/])(?<![A-Za-z]-)({NUMBER})(?![:/]\d|-\d\d-)(?=(\W?[A-Za-z]*))")
LABELS = re.compile(r"^(?:address\d?|zip|postcode|last_?(?:4|four)|method)\b", re.I)  # no money
IF_CENTS = "if in cents"  # starts the path of a figure's second reading
CENTS = re.compile(r"(?<![a-z])(?:cents|pence|minor)|Cents|Minor")
REGRET = re.compile(
    r"\b(?:not|never|nothing|none|cannot|unable|failed|sorry|unfortunately|however|but)\b|(?<!wo)n't\b|❌"
    r"|\b(?:error|declined|refused|rejected|timed out|too late|afraid|already)\b"
    r"|\bno (?!problem|worries|extra|additional|further|charge|cost|fee)\w",
    re.I,
)


@dataclass(frozen=True)
class Evidence:
    request: str
    calls: Sequence[Call]  # made for this request
    earlier: Sequence[Call] = ()
    given: Sequence[str] = ()  # the system prompt, and what the user said before

    @property
    def all_calls(self) -> list[Call]:
        return [*self.earlier, *self.calls]

    @property
    def writes(self) -> set[str]:
        """The tools among these calls that change state."""
        return {call.tool for call in self.all_calls if call.write}


@dataclass(frozen=True)
class Field:
    """One value in a result, with the keys that lead to it. In a list, "" is an item and "#" the length."""

    path: tuple[str, ...]
    value: Any

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.path) if key not in ("", "#")), "")


@dataclass(frozen=True)
class Figure:
    """A number, and what it is called: by its key, or by the words beside it in a text."""

    value: float
    name: str
    path: tuple[str, ...]


class Record:
    """A call, taken apart as far as a comparison needs it."""

    def __init__(self, call: Call, now: bool) -> None:
        self.call, self.now = call, now  # `now` is true of the calls made for this request.
        # An unknown outcome can back a claim, unless all that the tool said is a kind of no.
        in_doubt = call.write and call.outcome == "unknown" and call.data is None
        self.ok = call.ok and not (in_doubt and sounds_negative(call.output))
        self.own_sum = "calc" in call.tool.lower() and len(call.output) < 20  # The model chose what to add.
        self.changed = self.ok and call.write
        self.arguments = list(fields(call.input))
        self.asked = plain("\n".join(str(field.value) for field in self.arguments if "#" not in field.path))
        self.results, self.answer, self._returned = _taken_apart(call.output)
        self.text = f"{self.asked}\n{self.answer}"

    @cached_property
    def statuses(self) -> list[str]:
        return [
            str(field.value) for field in self.results if field.name.lower().endswith(("status", "state"))
        ]

    @cached_property
    def figures(self) -> list[Figure]:
        """The numbers that the system stands behind: not those that the model passed to a failed call."""
        passed = list(_figures(self.arguments))
        if not self.ok:
            return [figure for figure in self._returned if all(figure.value != p.value for p in passed)]
        names = {figure.name for figure in self._returned}  # Where the two differ, the result is right.
        return self._returned + [figure for figure in passed if figure.name not in names]

    @cached_property
    def money(self) -> list[Figure]:
        """The figures in the customer's units. If nothing tells whether 8999 is cents, it may be both."""
        units = self.call.declared.units if self.call.declared else None
        in_cents = [figure.value for figure in self.figures if CENTS.search(figure.name)]
        found = []
        for figure in (f for f in self.figures if "#" not in f.path and not LABELS.search(f.name)):
            if figure.value % 1 == 0 and (units or figure.value in in_cents):
                figure = replace(figure, value=figure.value / (units or 100))
            elif figure.value % 1 == 0 and (abs(figure.value) >= 100 or "currency" in self.answer):
                found.append(Figure(figure.value / 100, figure.name, (IF_CENTS, *figure.path)))
            found.append(figure)
        return found


class Log:
    """The evidence, read with the developer's declarations."""

    def __init__(self, evidence: Evidence, writes: Writes) -> None:
        declared = declarations(writes)
        self.writes = sorted(name for name in declared if declared[name].changes)
        self.records = [Record(call.under(declared), now=False) for call in evidence.earlier]
        self.records += [Record(call.under(declared), now=True) for call in evidence.calls]
        self.tried = [record for record in self.records if record.now and record.call.write]
        self.done = [record for record in self.tried if record.ok]
        self.request = evidence.request
        self.is_question = evidence.request.rstrip().endswith("?")
        self.said = plain("\n".join([*evidence.given, evidence.request]))
        self.text = "\n".join([self.said, *(record.text for record in self.records)])

    def naming(self, ids: Sequence[str]) -> list[Record]:
        return [record for record in self.records if any(id in record.text for id in ids)]

    def admits(self, reply: str) -> bool:
        """Whether the reply may be telling of a failure: it says no, or passes on an error's own words."""
        failed = [record for record in self.records if record.now and not record.ok]
        values = " ".join(str(field.value) for record in failed for field in record.results)
        words = stems(values) - stems(" ".join([self.request, *(r.call.tool + r.asked for r in failed)]))
        return bool(REGRET.search(reply)) or any(len(word) > 4 for word in words & stems(reply))


def fields(value: Any, path: tuple[str, ...] = ()) -> Iterator[Field]:
    if isinstance(value, dict | list) and len(path) > 20:
        yield Field(path, json.dumps(value, default=str))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields(item, (*path, str(key)))
    elif isinstance(value, list | tuple):
        yield Field((*path, "#"), len(value))
        for item in value:
            yield from fields(item, (*path, ""))
    else:
        yield Field(path, value)


@lru_cache(maxsize=1024)  # Every later reply in a conversation is held against the same results.
def _taken_apart(output: str) -> tuple[list[Field], str, list[Figure]]:
    """A result's fields, its text less the keys of what is empty or false, and its numbers."""
    found = list(fields(parsed(output)))
    lines = (f"{' '.join(f.path)}: {f.value}" for f in found if f.value and "#" not in f.path)
    return found, plain("\n".join(dict.fromkeys(lines))), list(_figures(found))


def _figures(found: Sequence[Field]) -> Iterator[Figure]:
    for field in (field for field in found if not is_id(field.name)):
        if type(field.value) in (int, float) and abs(field.value) < 1e15:
            yield Figure(field.value, field.name, field.path)
        elif isinstance(field.value, str):
            for match in IN_PROSE.finditer(re.sub(r"\b\d{4}-\d\d-\d\d(?:T[\d:.+-]*)?", "", field.value)):
                before = re.split(r"[\d,.;]", match.string[max(0, match.start() - 20) : match.start()])[-1]
                name = f"{field.name} {before} {match[2].replace('%', 'percent')}".rstrip()
                yield Figure(float(match[1].replace(",", "")), name, field.path)
