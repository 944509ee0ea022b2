"""The Strands plugin that swaps the tools on offer."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from strands import Agent, tool
from strands.hooks import (
    AfterInvocationEvent,
    BeforeInvocationEvent,
    BeforeModelCallEvent,
    BeforeToolCallEvent,
    HookOrder,
)
from strands.plugins import Plugin, hook
from strands.types.tools import AgentTool

from helpers.calls import Call, LookUp
from helpers.errors import CourseError
from helpers.fixes.tool_search.index import ToolIndex, check_k, check_names
from helpers.fixes.tool_search.menu import Links, Menu
from helpers.fixes.tool_search.request import read_request, user_text
from helpers.ledger import ledger_of


class ToolSelection(Plugin):
    """Offers the model about `k` of the agent's tools for each request, and `find_tools` to get others.

    It chooses among the tools that the agent has when the plugin is attached. Those in `pinned`, and those
    added later, such as a Swarm's handoff, are always on offer. `goes_with` names, for a tool, the tools
    that tend to come just before or after it, and `leads_to` those that the user tends to want in the next
    turn. `index` makes what ranks the tools: see `ToolIndex`.
    """

    name = "tool-selection"

    def __init__(
        self,
        examples: Mapping[str, Sequence[str]] | None = None,
        k: int = 3,
        pinned: Collection[str] = (),
        goes_with: Links | None = None,
        leads_to: Links | None = None,
        index: Callable[..., Any] = ToolIndex,
    ) -> None:
        super().__init__()
        check_k(k)
        self.examples, self.k, self.pinned, self.goes_with = examples or {}, k, pinned, goes_with or {}
        self.leads_to, self._make_index = leads_to or {}, index
        self._selectable: set[str] = set()
        self._hidden: dict[str, AgentTool] = {}  # out of the registry until the turn ends
        self._needed: list[str] = []  # these stay for the rest of the turn
        self._guesses: list[str] = []  # these give up their places to needed tools
        self._offered: list[str] = []  # at the last model call

    def init_agent(self, agent: Agent) -> None:
        if self._selectable:
            raise CourseError("This ToolSelection belongs to another agent. Make one for each agent.")
        tools = agent.tool_registry.registry
        if "find_tools" in tools:
            raise CourseError("ToolSelection adds a tool called find_tools. Rename the one that you have.")
        check_names(self.pinned, tools, "pinned")
        for option, links in (("goes_with", self.goes_with), ("leads_to", self.leads_to)):
            check_names(chain(links, *links.values()), tools, option)
        specs = {name: found.tool_spec for name, found in tools.items() if name not in self.pinned}
        self.index = self._make_index(
            {name: spec["description"] for name, spec in specs.items()},
            {name: texts for name, texts in self.examples.items() if name not in self.pinned},
        )
        self._menu = Menu(specs.values(), self.k, self.goes_with, self.leads_to)
        self._selectable = set(specs)
        ledger_of(agent).declare({"find_tools": LookUp()})
        ledger_of(agent).on("call", self._follow)
        agent.add_hook(self._refuse_hidden, BeforeToolCallEvent, order=HookOrder.SDK_FIRST)

    @tool
    async def find_tools(self, need: str) -> list[str]:
        """Get more tools if none here fits.

        Args:
            need: The task.
        """
        found = self.index.search(need, self.k)
        self._needed += found
        return found

    @hook
    def _choose(self, event: BeforeInvocationEvent) -> None:
        """A run that resumes after an interrupt has no new request, and keeps its tools."""
        new = event.messages or []
        if any(map(user_text, new)) or not self._offered:
            request = read_request([*event.agent.messages, *new])
            [votes] = self.index.vote([request], self.k)
            self._needed, self._guesses = self._menu.choose(request, votes)
            self._offered = self._menu.fill(self._needed, self._guesses)
        self._swap(event.agent)

    @hook
    def _update(self, event: BeforeModelCallEvent) -> None:
        """The offer changes only here, so a call runs only if the model that made it had seen the tool."""
        self._offered = self._menu.fill(self._needed, self._guesses)
        self._swap(event.agent)

    def _swap(self, agent: Agent) -> None:
        registry = agent.tool_registry
        for name, found in list(registry.registry.items()):
            if name in self._selectable:
                self._hidden[name] = found
                registry.remove(name)
        for name in self._offered:
            if name in self._hidden:
                registry.register_tool(self._hidden.pop(name))

    def _refuse_hidden(self, event: BeforeToolCallEvent) -> None:
        """Strands would say "Unknown tool", and the model would give up on one that exists."""
        name = event.tool_use["name"]
        if event.selected_tool is None and name in self._hidden:
            event.cancel_tool = f"{name} did not run, because it was not on offer. It is now: call it again."

    def _follow(self, call: Call) -> None:
        """Keep the tool that was called, and add those that go with it or that its error points to."""
        self._needed += [call.tool, *self.goes_with.get(call.tool, ())]
        if not call.ok:
            named = [word for word in re.findall(r"[\w-]+", call.output) if word in self._hidden]
            self._needed += named[: self.k]

    @hook
    def _restore(self, event: AfterInvocationEvent) -> None:
        """Between turns the agent has all its tools, so `agent.tool.name(...)` works as usual."""
        event.agent.tool_registry.registry.update(self._hidden)  # register_tool would rescan all for each
        self._hidden = {}
