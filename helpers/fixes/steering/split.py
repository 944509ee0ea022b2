"""Splitting one call that is too large into several that are not."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from helpers.calls import Call
from helpers.fixes.steering.rules import Arguments, Rule

MAX_PARTS = 100


def split_sizes(size: int, limit: int, step: int = 1) -> list[int]:
    """Parts of at most `limit` that add up to `size`.

    All but the last are multiples of `step`. Where two share a room, 7 + 7 costs a room more than 10 + 4.
    """
    full = limit // step * step or limit
    count = max(0, -(-(size - limit) // full))
    return [full] * count + [size - full * count] if size > 0 else []


@dataclass(frozen=True)
class Asked:
    """What the user's words say of one call. By default, nothing."""

    whole: int = 0  # the size of the party that the call may be a part of; a shortfall is pointed out
    certain: bool = False  # the words can mean nothing else, so code may complete or undo the party
    more: bool = False  # the user wants these people too, even if the call looks like an earlier one
    apart: bool = False  # the user gave several sizes, and this is one of them


@dataclass(frozen=True)
class Split:
    """What code must know to divide `argument` of `tool`. The whole that is divided is called a party."""

    tool: str
    argument: str
    undo: str | None = None  # the tool that takes one part back, given its id
    final_after: Collection[str] = ()  # tools, such as a payment, after which only a person may undo a part
    step: int = 1
    obstacle: Callable[[Sequence[Arguments]], str | None] | None = None  # why these parts would not all run
    exists: Callable[[Sequence[Arguments]], bool] | None = None  # whether these parts were made before
    same: Callable[[Arguments, Arguments, str], bool] | None = None  # given two calls and the user's words
    # Given the user's messages since the last party, a call, and how many this request has placed so far.
    asked: Callable[[Sequence[str], Arguments, int], Asked] | None = None

    def divides(self, rule: Rule) -> bool:
        return rule.action in ("guide", "repair") and rule.argument == self.argument and rule.max >= 1

    def total(self, calls: Sequence[Call]) -> int:
        return sum(call.input.get(self.argument) or 0 for call in calls)

    def label(self, size: int) -> str:
        return f"{size} {self.argument.replace('_', ' ')}"


@dataclass(eq=False)
class Party:
    split: Split
    rule: Rule
    arguments: Arguments
    size: int
    from_request: bool  # the size is the user's word, and no call asked for it
    parts: list[Call] = field(default_factory=list)  # those that stand
    caps: Sequence[Rule] = ()  # rules against the whole, which no split may get round
    obstacle: str = ""  # why it could not start; other arguments may get past it
    failure: str = ""  # why it is closed, in words for the customer
    cause: str = ""  # what a failed part returned, for staff
    unsure: bool = False  # Nobody knows whether a part was made, or undone.
    undone: list[str] = field(default_factory=list)  # ids

    @property
    def missing(self) -> int:
        return max(0, self.size - self.split.total(self.parts))

    @property
    def label(self) -> str:
        return self.split.label(self.size)

    @property
    def reason(self) -> str:
        return self.failure or self.obstacle or self.rule.text

    def sizes(self, size: int) -> list[int]:
        return split_sizes(size, int(self.rule.max), self.split.step)

    def plan(self, size: int) -> list[Arguments]:
        return [{**self.arguments, self.split.argument: part} for part in self.sizes(size)]

    def obstacle_for(self, size: int) -> str:
        return (self.split.obstacle and self.split.obstacle(self.plan(size))) or ""
