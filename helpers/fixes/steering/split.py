"""A call that is too large, made as several: all of them or none. This is what lesson 5 builds."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from strands.types.tools import ToolResult, ToolUse

from helpers.account import details
from helpers.calls import PART, Call, read_result
from helpers.fixes.steering.executor import Events, Run
from helpers.fixes.steering.rules import Arguments, Rule
from helpers.handover import CHECK_FIRST, read, record_id
from helpers.ledger import Ledger
from helpers.outcomes import parsed


def split_sizes(size: int, limit: int, step: int = 1) -> list[int]:
    """Parts of at most `limit` that add up to `size`. All but the last are multiples of `step`."""
    full, sizes = limit // step * step or limit, []
    while size > limit:
        sizes.append(full)
        size -= full
    return [*sizes, size] if size > 0 else []


@dataclass(frozen=True)
class Split:
    """What code must know to divide `argument` of `tool`."""

    tool: str
    argument: str
    undo: str | None = None  # the tool that takes one part back, given its id
    _: KW_ONLY
    undo_with: Arguments = field(default_factory=dict)  # that tool's other arguments
    step: int = 1
    per_part: Collection[str] = ()  # A guard's rules judge the whole call too, except those named here.
    whole: str = ""  # an argument, if the tool has one, in which each part carries the size of the whole
    obstacle: Callable[[Sequence[Arguments]], str | None] | None = None  # why these parts would not all run

    def divides(self, rule: Rule) -> bool:
        on_size = rule.bound == "max" and rule.argument == self.argument
        return on_size and rule.action in ("guide", "repair") and rule.limit >= 1

    def others(self, arguments: Arguments) -> str:
        """Equal for two calls that differ only in size."""
        rest = {name: value for name, value in arguments.items() if name not in (self.argument, self.whole)}
        return json.dumps(rest, sort_keys=True, default=str)


@dataclass
class Plan:
    """Plain data, which is saved with the session, so that it outlives a pause or a crash."""

    use: ToolUse  # the call that was split
    others: str  # its arguments other than the size
    size: int
    limit: int
    message: str  # the rule's
    repair: bool  # Code makes the parts. Otherwise the model does.
    since: int  # the number of the ledger's last call before it
    results: dict[str, Any] = field(default_factory=dict)  # by each part's id: what hooks let the model see
    handed_over: bool = False


class Transaction:
    """A plan under way. Only the ledger says which of its parts were made."""

    def __init__(self, plan: Plan, split: Split, ledger: Ledger, id_key: str, cost_key: str) -> None:
        self.plan, self.split, self.ledger, self.id_key, self.cost_key = plan, split, ledger, id_key, cost_key
        self.label = f"{plan.size} {split.argument.replace('_', ' ')}"
        self.prefix = f"{plan.use['toolUseId']}{PART}{plan.since}-"  # of the id of each part that code makes

    def parts_left(self) -> list[dict[str, Any]]:
        sizes = split_sizes(self.missing, self.plan.limit, self.split.step)
        return [{**self.plan.use["input"], self.split.argument: size} for size in sizes]

    def next_step(self) -> str:
        """Guide: name the one next call. Given a plan or a reason, a small model tells it to the user."""
        if self.plan.handed_over or self.unsure:
            return "An earlier try broke off halfway, and a person has taken it over. Tell the user that."
        if self.missing <= 0:
            return f"All {self.label} are covered. Add no more, and tell the user."
        part, names = self.parts_left()[0], filter(None, [self.split.argument, self.split.whole])
        call = f"{self.split.tool} with " + ", ".join(f"{name}={part[name]}" for name in names)
        return f"Do not reply yet. Answer with only this tool call, and no other text: {call}."

    async def repair(self, run: Run, results: list[ToolResult]) -> Events:
        """Repair: make the parts in turn, until one fails, and give one result for them all."""
        use, last = self.plan.use, list[ToolResult]()
        while self.missing > 0 and not self.unsure:
            made, last = len(self.made), []
            id = f"{self.prefix}{made + 1}"
            async for event in run({**use, "toolUseId": id, "input": self.parts_left()[0]}, last):
                yield event
            if not last:  # A person is being asked. The call comes back here with their answer.
                return
            if len(self.made) == made:
                break
            if last[0]["status"] == "success":
                self.plan.results[id] = parsed(read_result(last[0])[1])
        result: ToolResult = {"toolUseId": use["toolUseId"], "status": "error", "content": []}
        if self.missing <= 0:
            result["status"], result["content"] = "success", [{"text": self._summary()}]
        elif self.begun:
            result["content"] = [{"text": f"Error: the {self.label} could not all be done."}]
            self.ledger.stop()  # The request ends, and `take_back` follows.
        else:  # Nothing has changed, so the model may read why, and try something else.
            result["content"] = last[0]["content"]
        results.append(result)

    def take_back(self, undo: Callable[[Split, Any], str]) -> tuple[str, str, float | None]:
        """Undo the parts, unless that would be a guess. Gives a handover's cause, advice and amount."""
        kept, last, unsure = self.made, self.calls[-1], self.unsure
        may_undo = self.split.undo and not (self.changed_since or self.ledger.interrupted)
        for part in self.made:
            if may_undo and self._id(part) and not unsure:
                outcome = undo(self.split, self._id(part))
                unsure = outcome == "unknown"
                if outcome == "done":
                    kept.remove(part)
        if unsure:  # Any count would be a guess too. The receipt says what is known.
            return f"The outcome of a call is unknown. {last.output}", CHECK_FIRST, self._cost(kept)
        self.ledger.tell(notice := self.notice(kept))
        advice = f"Arrange all {self.label} together, and first look up any part that may still stand."
        return f"{notice} {'It stopped halfway.' if last.ok else last.output}", advice, self._cost(kept)

    def notice(self, kept: list[Call]) -> str:
        """For the user, given the parts that were made and not taken back."""
        if not kept:
            undone = ", ".join(str(self._id(part)) for part in self.made)
            nothing = f"This attempt for {self.label} reserved nothing new."
            return f"{nothing} Taken back: {undone}." if undone else nothing
        sizes = [part.args[self.split.argument] for part in kept]
        ids = [f" ({self._id(part)})" if self._id(part) else "" for part in kept]
        listed = " + ".join(f"{size}{id}" for size, id in zip(sizes, ids, strict=True))
        if (cost := self._cost(kept)) is not None:
            listed += f", for ${cost:,.2f} in all"
        if self.missing > 0:
            return f"This covers only {sum(sizes)} of the {self.label}: {listed}."
        # The rule may promise more than a guard allows, so it is quoted only if such a part went through.
        reason = f"{self.plan.message} " if self.plan.limit in sizes else ""
        return f"{reason}The {self.label} were split into {len(kept)} parts: {listed}."

    def covers(self, use: ToolUse, arguments: Arguments) -> bool:
        """Whether this call is one of the parts, or a repeat."""
        plan, split = self.plan, self.split
        same = use["name"] == split.tool and split.others(arguments) == plan.others
        if plan.handed_over:
            return same and (arguments.get(split.argument) or 0) > plan.limit
        if use["toolUseId"].startswith(self.prefix):  # whatever a hook has changed
            return True
        if self.calls and not self.begun and arguments.get(split.whole):
            return False  # The whole was refused. This call may add to one that exists, and says so.
        return same and not (self.changed_since and self.missing <= 0)

    @property
    def calls(self) -> list[Call]:
        return [call for call in self.ledger.since(self.plan.since) if call.id in self.plan.results]

    @property
    def made(self) -> list[Call]:
        """A part whose status is "queued", say, exists all the same: it has an id, and can be taken back."""
        return [call for call in self.calls if call.outcome == "done" or (call.ok and self._id(call))]

    @property
    def unsure(self) -> bool:
        return any(call.outcome == "unknown" and call not in self.made for call in self.calls)

    @property
    def begun(self) -> bool:
        return bool(self.made) or self.unsure

    @property
    def missing(self) -> int:
        return self.plan.size - sum(part.args[self.split.argument] for part in self.made)

    @property
    def changed_since(self) -> list[Call]:
        """The parts that another tool has changed since: paid for, say, or cancelled."""
        ids = set()
        for call in self.ledger.since(self.plan.since):
            if call.write and call.tool != self.split.tool and call.may_have_worked:
                ids.add(str(record_id(call, self.id_key) or ""))
        return [part for part in self.made if str(self._id(part)) in ids]

    @property
    def left_halfway(self) -> bool:
        return self.unsure or (self.missing > 0 and self.changed_since != self.made)

    def _summary(self) -> str:
        summary: dict[str, Any] = {"status": "done", self.split.argument: self.plan.size}
        parts = [self.plan.results[part.id] or details(part) for part in self.made]
        if all(read(part, self.cost_key) for part in parts):  # unless a hook has hidden it
            summary[self.cost_key] = self._cost(self.made)
        return json.dumps(summary | {"parts": parts}, ensure_ascii=False)

    def _id(self, part: Call) -> Any:
        return read(part.data, self.id_key)

    def _cost(self, parts: list[Call]) -> float | None:
        costs = [read(part.data, self.cost_key) for part in parts]
        return round(sum(costs), 2) if costs and all(isinstance(c, int | float) for c in costs) else None
