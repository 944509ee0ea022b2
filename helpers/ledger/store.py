"""The ledger's home in the agent's state, which trimming leaves alone and every session manager saves.

Strands copies a value whenever it is set, so each call has a key of its own.
"""

import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any
from uuid import uuid4

from strands.agent.state import AgentState

from helpers.calls import Call
from helpers.names import is_id

HEAD, SAID, TOTALS, CALL = "ledger", "ledger.said", "ledger.totals", "ledger.call."
SAVED = ("tool", "input", "status", "output", "outcome", "id", "number", "step", "time", "error")
WHOLE = 40  # The latest calls stay as they are. Of older ones, refusals go, and long outputs are cut.
LONGEST_OUTPUT = 2_000  # characters
WRITES_KEPT, LOOK_UPS_KEPT = 500, 100  # of each tool. Older ones are folded into totals.
SAID_KEPT = 40_000  # characters

_number = attrgetter("number")


@dataclass
class Head:
    """Where the conversation stands. Calls are named by their numbers."""

    conversation: str = field(default_factory=lambda: uuid4().hex)
    count: int = 0  # the last call
    request_start: int = 0  # the last call before this request
    told: int = 0  # the last call that the user has been told of
    notices: list[str] = field(default_factory=list)  # that the user has not had yet
    step: int = 0  # how often the model has been asked
    seen: int = 0  # the last call before the model was last asked
    open: bool = False  # A run began and has not ended with a result.
    lost: list[int] = field(default_factory=list)  # writes whose results did not reach the model


class Store:
    def __init__(self) -> None:
        self.head = Head()
        self.calls: list[Call] = []
        self.said: list[str] = []
        self.folded: list[Call] = []
        self._totals: dict[str, dict[str, Any]] = {}
        self._state = AgentState()

    def follow(self, state: AgentState, restored: Callable[[dict[str, Any]], Call]) -> bool:
        """Move to this state if it is a new one. True if there is no ledger yet, either there or here.

        An older snapshot of this conversation, or the blank state that a Swarm gives its agents, takes back
        no payment. So what is known here is written into it.
        """
        if state is self._state:
            return False
        self._state, saved = state, state.get()
        head = Head(**saved[HEAD]) if HEAD in saved else None
        if head and (head.conversation != self.head.conversation or head.count > self.head.count):
            calls = [restored(value) for key, value in saved.items() if key.startswith(CALL)]
            self.head = head
            self.calls[:] = sorted(calls, key=_number)
            self.said, self._totals = saved.get(SAID, []), saved.get(TOTALS, {})
            self._unfold()
            return False
        for key in saved:
            if key.startswith(CALL):
                state.delete(key)
        for call in self.calls:
            self.put(call)
        state.set(SAID, self.said)
        state.set(TOTALS, self._totals)
        self.update()
        return not (self.head.count or self.said)

    def update(self, **changes: Any) -> None:
        """The one way to change the head, so that no change goes unsaved."""
        vars(self.head).update(changes)
        self._state.set(HEAD, vars(self.head))

    def since(self, number: int) -> list[Call]:
        return self.calls[bisect_right(self.calls, number, key=_number) :]

    def add(self, call: Call) -> Call:
        self.update(count=self.head.count + 1)
        self.calls.append(call := replace(call, number=self.head.count))
        self.put(call)
        return call

    def put(self, call: Call) -> None:
        self.calls[bisect_left(self.calls, call.number, key=_number)] = call
        self._state.set(f"{CALL}{call.number}", _plain({name: getattr(call, name) for name in SAVED}))

    def remove(self, call: Call) -> None:
        del self.calls[bisect_left(self.calls, call.number, key=_number)]
        self._state.delete(f"{CALL}{call.number}")

    def hear(self, texts: list[str]) -> None:
        self.said += texts
        while len(self.said) > 1 and sum(map(len, self.said)) > SAID_KEPT:
            del self.said[0]
        self._state.set(SAID, self.said)

    def shrink(self) -> None:
        """Runs between requests, so that a request's own calls are always whole."""
        old = min(self.head.count - WHOLE, self.head.told)
        later: Counter[str] = Counter()
        for call in self.calls[::-1]:
            later[call.tool] += call.outcome != "refused"
            if call.outcome == "refused":
                if call.number <= old:
                    self.remove(call)
            elif later[call.tool] > LOOK_UPS_KEPT and (later[call.tool] > WRITES_KEPT or not call.write):
                self._fold(call)
            elif call.number <= old and len(call.output) > LONGEST_OUTPUT:
                self.put(replace(call, output=_shortened(call)))

    def _fold(self, call: Call) -> None:
        """Numbers are summed. Any other field stays only while every call agrees on it."""
        key = f"{call.outcome} {call.tool}"
        total = self._totals.setdefault(key, {"count": 0, "time": 0})
        for part, fields in ("input", _plain(call.args)), ("data", call.data):
            fields = fields if isinstance(fields, dict) else {}
            kept = {}
            for name, value in total.get(part, {}).items():
                if _adds_up(name, value) and _adds_up(name, fields.get(name)):
                    kept[name] = round(value + fields[name], 9)
                elif name in fields and fields[name] == value:
                    kept[name] = value
            total[part] = kept if total["count"] else fields
        total.update(count=total["count"] + 1, time=max(total["time"], call.time))
        self._state.set(TOTALS, self._totals)
        self.remove(call)
        self._unfold()

    def _unfold(self) -> None:
        """As many calls as were folded. One carries the sums, and the rest carry zeros."""
        self.folded = []
        for key, total in self._totals.items():
            outcome, _, tool = key.partition(" ")
            status = "error" if outcome == "failed" else "success"
            args, data = total["input"], total["data"]
            known: dict[str, Any] = {
                "tool": tool,
                "status": status,
                "outcome": outcome,
                "time": total["time"],
            }
            sums = _Folded(input=_Partial(args), output=json.dumps(data), **known)
            zeros = _Folded(input=_Partial(_zeroed(args)), output=json.dumps(_zeroed(data)), **known)
            self.folded += [sums] + [zeros] * (total["count"] - 1)


class _Partial(dict[str, Any]):
    """A rule that asks for a field which was not kept must fail, and not take it for an empty one."""

    def get(self, key: str, default: Any = None) -> Any:
        return self[key]


class _Folded(Call):
    @property
    def data(self) -> Any:
        return _Partial(json.loads(self.output))


def _adds_up(name: str, value: Any) -> bool:
    return type(value) in (int, float) and not is_id(name)


def _zeroed(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: 0 if _adds_up(name, value) else value for name, value in fields.items()}


def _shortened(call: Call) -> str:
    """A record loses its longest fields, which leaves its ids and amounts."""
    record = call.data
    if not isinstance(record, dict):
        return call.output[:LONGEST_OUTPUT]
    kept, room = {}, LONGEST_OUTPUT - 2
    for name, value in sorted(record.items(), key=lambda item: len(str(item))):
        room -= len(json.dumps({name: value}))
        if room >= 0:
            kept[name] = value
    return json.dumps(kept)


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str, skipkeys=True))
