"""The ledger as plugins use it: what happened, what the tools mean, and what the user is owed."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from strands import Agent
from strands.types.tools import AgentTool, ToolResult, ToolUse

from helpers.account import Line, lines
from helpers.arguments import real_arguments
from helpers.calls import (
    Call,
    Declaration,
    LookUp,
    Part,
    Write,
    Writes,
    declarations,
    read_result,
)
from helpers.errors import CourseError
from helpers.handover import Handover, hand_over
from helpers.ledger.store import Store
from helpers.messages import paired, user_texts


class Ledger:
    """Get it with `ledger_of(agent)`."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._store = agent, Store()
        self._declared: dict[str, Declaration] = {}
        self._all_writes_named = False
        self._listeners: dict[str, list[Callable[[Any], object]]] = defaultdict(list)
        self.running = 0  # how many tools are at work
        self.receipts = False  # whether every reply gets one, or only those that code has to write
        self.stopped = False  # The model is not asked again in this request.
        self.interrupted = False  # No call starts in this request either, even one that code makes.
        self.part: Part | None = None  # set for each call by a plugin that splits, before the last hook runs

    # What happened

    @property
    def store(self) -> Store:
        """Strands replaces an agent's state when it restores a session, so each use checks for that."""
        if self._store.follow(self._agent.state, self._call):
            self._adopt_history()
        return self._store

    @property
    def calls(self) -> list[Call]:
        """The conversation's calls, oldest first. In a very long one, the oldest are only in `history`."""
        return self.store.calls

    @property
    def count(self) -> int:
        """The number of the last call, for `since`."""
        return self.store.head.count

    @property
    def step(self) -> int:
        """How often the model has been asked. Calls that it makes at once share a step."""
        return self.store.head.step

    @property
    def told(self) -> int:
        """The number of the last call that the user has been told of."""
        return self.store.head.told

    def since(self, number: int) -> list[Call]:
        return self.store.since(number)

    @property
    def this_request(self) -> list[Call]:
        return self.since(self.store.head.request_start)

    def history(self) -> list[Call]:
        """Every call that ran, for rules. Calls that were folded away keep their count and their sums."""
        return self.store.folded + [call for call in self.calls if call.outcome != "refused"]

    @property
    def said(self) -> list[str]:
        """The user's latest messages. The last is the current request."""
        return self.store.said

    # What the tools mean

    def declare(self, writes: Writes, complete: bool = False) -> None:
        """`complete` says that every tool which nobody calls a write is a look-up."""
        self._all_writes_named |= complete
        for name, new in declarations(writes).items():
            self._declared[name] = _fuller(self._declared.get(name, new), new)

    def check_names(self, writes: Writes) -> None:
        """A misspelt write would get no receipt. A mapping may cover more tools than this agent has."""
        tools = set(self._agent.tool_registry.registry)
        for name in sorted(set(writes) - tools):
            meant = get_close_matches(name.lower(), sorted(tools - set(writes)), n=1, cutoff=0.8)
            if meant or not isinstance(writes, Mapping):
                hint = f" Did you mean {meant[0]!r}?" if meant else ""
                raise CourseError(f"`writes` names {name!r}, and the agent has no such tool.{hint}")

    def declared(self, name: str, tool: AgentTool | None) -> Declaration | None:
        found = self._declared.get(name)
        if isinstance(own := getattr(tool, "declared", None), Declaration):
            return _fuller(own, found or own)
        # A tool that the model made up can change nothing, and its name is not for a customer to read.
        return found or (LookUp() if self._all_writes_named or not tool else None)

    # What the user is owed

    def tell(self, notice: str) -> None:
        """Add a notice to the reply. If the run breaks off first, it goes with the next reply."""
        if notice and notice not in (notices := self.store.head.notices):
            self.store.update(notices=[*notices, notice])

    def stop(self, notice: str = "") -> None:
        """End the request at the model's next turn. The reply is then the notices and the receipt."""
        self.tell(notice)
        self.stopped = True

    def handover(self, cause: str, advice: str, amount: float | None, id_key: str) -> Handover:
        """This request, written up for a person. Keep it before you announce it: a listener may raise."""
        return hand_over("".join(self.said[-1:]), self.this_request, cause, advice, amount, id_key)

    def receipt(self, since: int | None = None) -> list[Line]:
        """A line for each write that the user has not been told of, or for each after the call `since`."""
        return lines(self.since(self.told if since is None else since), said="\n".join(self.said))

    def mark_told(self) -> None:
        self.store.update(told=self.count, notices=[])

    def save_session(self) -> None:
        """By default a session is saved only when the request ends, so a crash would forget a write."""
        if manager := self._agent._session_manager:  # Strands offers no public way to it.
            manager.sync_agent(self._agent)

    # How plugins hear of each other's work

    def on(self, kind: str, listener: Callable[[Any], object]) -> None:
        """The ledger announces each "call" that has an outcome, and "closing" before a reply goes out."""
        self._listeners[kind].append(listener)

    def announce(self, kind: str, news: Any = None) -> None:
        for listener in self._listeners[kind]:
            listener(news)

    # Making entries

    def _adopt_history(self) -> None:
        """A history that came with no ledger. Anyone may have written it, so its calls prove nothing."""
        self.store.hear(user_texts(self._agent.messages))
        for use, result in paired(self._agent.messages):
            if (call := self.add(use, result, None)).ok:
                self.store.put(replace(call, outcome="unknown"))
        self.store.update(request_start=self.count, told=self.count)

    def add(self, use: ToolUse, result: ToolResult, outcome: Any, tool: AgentTool | None = None) -> Call:
        status, output = read_result(result)
        entry = {"tool": use["name"], "input": use["input"], "status": status, "output": output}
        entry |= {"outcome": outcome, "id": use["toolUseId"], "step": self.step, "time": time.time()}
        return self.store.add(self._call(entry, tool))

    def _call(self, entry: dict[str, Any], tool: AgentTool | None = None) -> Call:
        """A new or a saved entry, with what only the tool can say of it."""
        tool, args = tool or self.tool(entry["tool"]), None
        with suppress(Exception):  # Whatever is wrong with the arguments, the call has to be recorded.
            args = tool and real_arguments(tool, entry["input"])
        return Call(**entry, args=args, declared=self.declared(entry["tool"], tool))

    def tool(self, name: str) -> AgentTool | None:
        registry = self._agent.tool_registry
        return registry.dynamic_tools.get(name) or registry.registry.get(name)


def _fuller(old: Declaration, new: Declaration) -> Declaration:
    """Of two declarations for one tool, a write beats a look-up, and one with details beats a bare one."""
    best = old if new in (Write(), LookUp()) else new
    if not best.changes and (old.changes or new.changes):
        return Write(success=best.success, units=best.units)
    return best
