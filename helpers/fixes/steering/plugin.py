"""The plugin that steers an agent. A call that breaks a rule is blocked, guided, repaired or handed over."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from strands import Agent, hooks
from strands.plugins import Plugin
from strands.types.tools import AgentTool, ToolResult, ToolUse

from helpers.arguments import BadArguments, real_arguments
from helpers.calls import Call, Part
from helpers.errors import CourseError
from helpers.fixes.steering.executor import Events, Executor, Run
from helpers.fixes.steering.rules import ACTIONS, Arguments, Check, Rule, Terms
from helpers.fixes.steering.sources import Source, rules_file
from helpers.fixes.steering.split import Plan, Split, Transaction, split_sizes
from helpers.handover import HANDED_OVER, Handover
from helpers.ledger import ledger_of
from helpers.messages import is_structured_output, user_texts

MAX_PARTS = 100
PLANS = "steering.plans"  # a key of the agent's state
FIND_A_WAY = "Find another way to meet the request, and reply to the user."


class Steering(Plugin):
    """Holds one agent's tool calls to `rules`. A call that is split is made whole, undone or handed over.

    `tools` is every tool that the rules may name, if the agent does not start with them all. `id_key` and
    `cost_key` are where a tool's result keeps its id and its price. `handovers` grows by one for each
    request that needs a person.
    """

    name = "steering"

    def __init__(
        self,
        rules: str | Path | Source,
        splits: Sequence[Split] = (),
        checks: Mapping[str, Sequence[Check]] | None = None,
        tools: Sequence[AgentTool] = (),
        max_tries: int = 3,
        id_key: str = "booking_id",
        cost_key: str = "total",
    ) -> None:
        super().__init__()
        self.source = rules_file(rules) if isinstance(rules, str | Path) else rules
        self.splits, self.checks = {split.tool: split for split in splits}, checks or {}
        self._known_tools = {tool.tool_name: tool for tool in tools}
        self.max_tries, self.id_key, self.cost_key = max_tries, id_key, cost_key
        self.handovers: list[Handover] = []
        self._transactions: list[Transaction] = []
        self._tries: dict[str, set[int]] = defaultdict(set)  # the model's turns in which each was refused
        self._guided: list[tuple[Rule, Arguments, int]] = []  # with the number of the last call before it
        self._to_hand_over: tuple[str, str, Any] | None = None  # the cause, the advice and the amount
        self._undoing = self._is_attached = False

    def init_agent(self, agent: Agent) -> None:
        if self._is_attached:
            raise CourseError("A Steering follows one conversation. Make a new one for each agent.")
        self._known_tools = {**agent.tool_registry.registry, **self._known_tools}
        self.source.start(self._vocabulary())
        self._agent, self._ledger, self._is_attached = agent, ledger_of(agent), True
        for split in self.splits.values():
            self._ledger.declare([split.tool, *filter(None, [split.undo])])
        self._ledger.on("closing", lambda _: self._close())
        agent.add_hook(self._begin, hooks.BeforeInvocationEvent)
        agent.add_hook(self._judge, hooks.BeforeToolCallEvent, order=hooks.HookOrder.SDK_LAST)

    def _vocabulary(self) -> dict[str, Terms]:
        for name in (*self.splits, *self.checks, *(s.undo for s in self.splits.values() if s.undo)):
            if name not in self._known_tools:
                raise CourseError(f"Steering knows no tool {name!r}. Give it to the agent, or in `tools`.")
        known = {}
        for name, tool in self._known_tools.items():
            split, checks = self.splits.get(name), [check.__name__ for check in self.checks.get(name, ())]
            known[name] = Terms(tool, checks, split.argument if split else None)
            if split and split.argument not in known[name].arguments("integer"):
                raise CourseError(f"{name} has no whole-number argument {split.argument!r} to split.")
        return known

    def _begin(self, event: hooks.BeforeInvocationEvent) -> None:
        event.agent.tool_executor = Executor(self._carry_out)  # Only now, so that no plugin replaces it.
        plans = [Plan(**saved) for saved in event.agent.state.get(PLANS) or ()]
        self._transactions = [self._open(plan) for plan in plans if plan.use["name"] in self.splits]
        if user_texts(event.messages):  # A run that resumes brings none, and its request goes on.
            self._tries, self._guided, self._to_hand_over = defaultdict(set), [], None
            self._transactions = [t for t in self._transactions if t.left_halfway]
            self._save()
            if not all(t.plan.handed_over for t in self._transactions):  # The process died in mid-split.
                self._ledger.stop()

    def _open(self, plan: Plan) -> Transaction:
        return Transaction(plan, self.splits[plan.use["name"]], self._ledger, self.id_key, self.cost_key)

    def _save(self) -> None:
        self._agent.state.set(PLANS, [asdict(transaction.plan) for transaction in self._transactions])

    # Block, guide or hand over

    def _judge(self, event: hooks.BeforeToolCallEvent) -> None:
        self._ledger.part, tool = None, event.selected_tool
        if event.cancel_tool or tool is None or is_structured_output(tool):
            return
        try:
            refusal = self._refusal(event, tool.tool_name, real_arguments(tool, event.tool_use["input"]))
        except BadArguments as error:  # What cannot be read cannot be judged.
            refusal = str(error)
        except Exception as error:  # Fail closed. Only our own errors are known to hold no secret.
            is_ours = isinstance(error, CourseError)
            refusal = str(error) if is_ours else f"A check raised {type(error).__name__}."
            self._halt(refusal, "Repair the steering rules or their source, then repeat the request.")
        if refusal:
            event.cancel_tool = f"Refused: {tool.tool_name} did not run. {refusal}"

    def _refusal(self, event: hooks.BeforeToolCallEvent, tool: str, arguments: Arguments) -> str:
        if self._ledger.stopped and event.agent.is_invoking and not self._undoing:
            return "The request has been stopped."
        rules = self._broken(tool, arguments)
        transaction = self._covering(event.tool_use, arguments) if event.agent.is_invoking else None
        if transaction and all(map(transaction.split.divides, rules)):
            return self._admit(transaction, event, arguments.get(transaction.split.argument) or 0)
        return self._refuse(rules, arguments) if rules else ""

    def _broken(self, tool: str, arguments: Arguments) -> list[Rule]:
        """The rules that this call breaks, each with what its check found added to its message."""
        found = {check.__name__: text for check in self.checks.get(tool, ()) if (text := check(arguments))}
        earlier = [c.args for c in self._ledger.history() if c.tool == tool and c.outcome != "failed"]
        rules = list(self.source.broken(tool, arguments, found, earlier))
        split = self.splits.get(tool)
        if split and (whole := arguments.get(split.whole)):  # It is a part, whoever cut it up.
            on_whole = self.source.broken(tool, {**arguments, split.argument: whole}, (), ())
            rules += [rule for rule in on_whole if not split.divides(rule)]
        return [replace(r, message=f"{r.message} {found[r.when]}") if r.when in found else r for r in rules]

    def _refuse(self, rules: Sequence[Rule], arguments: Arguments) -> str:
        split = self.splits.get(rules[0].tool)
        rules = [rule for rule in rules if not (split and split.divides(rule))] or rules
        rule = min(rules, key=lambda rule: ACTIONS.index(rule.action))
        advice, amount = rule.recommend or FIND_A_WAY, arguments.get("amount")
        if rule.action == "handover":
            self._ledger.tell(rule.text)
            self._halt(rule.text, advice, amount)
        elif self._out_of_tries(rule.name):
            self._halt(f"The agent found no legal way in {self.max_tries} tries. {rule.text}", advice, amount)
        if rule.action != "guide":
            return rule.text
        self._guided.append((rule, arguments, self._ledger.count))
        return f"{rule.text} If the user would accept that, call {rule.tool} again now, with that change."

    def _out_of_tries(self, name: str) -> bool:
        """Several refusals in one turn are one try: the model has not seen any of them yet."""
        self._tries[name].add(self._ledger.step)
        return len(self._tries[name]) >= self.max_tries

    def _halt(self, cause: str, advice: str, amount: Any = None) -> None:
        self._to_hand_over = cause, advice, amount
        self._ledger.stop()

    # Split

    async def _carry_out(self, use: ToolUse, run: Run, results: list[ToolResult]) -> Events:
        """One call of the model's. It gets one result, however many calls are made for it."""
        transaction, id = self._plan(use), use["toolUseId"]
        if transaction and transaction.plan.handed_over:
            transaction = None  # `_judge` refuses the call.
        if transaction and transaction.plan.repair and transaction.plan.use["toolUseId"] == id:
            events = transaction.repair(run, results)
        else:
            events = run(use, results)
        async for event in events:
            yield event
        if not (transaction and transaction.begun and results):
            return
        if transaction.calls[-1] not in transaction.made[-1:]:
            self._ledger.stop()  # The latest part has failed. `_close` takes the others back.
        elif id in transaction.plan.results:
            results[0]["content"] = [*results[0]["content"], {"text": transaction.next_step()}]

    def _plan(self, use: ToolUse) -> Transaction | None:
        """The transaction that this call belongs to. A call whose only fault is its size begins one."""
        if (split := self.splits.get(use["name"])) is None:
            return None
        try:
            arguments = real_arguments(self._known_tools[split.tool], use["input"])
            known = self._covering(use, arguments)
            if known and known.begun:
                return known
            rules = self._broken(split.tool, arguments)
            if not rules or not all(map(split.divides, rules)):
                return known
            rule = min(rules, key=lambda rule: rule.limit)
            size, limit = arguments[split.argument], int(rule.limit)
            if not self._has_legal_parts(split, arguments, limit):
                return None
        except Exception:  # `_judge` meets the same fault, and refuses the call.
            return None
        if split.whole:
            use = {**use, "input": use["input"] | {split.whole: max(size, arguments.get(split.whole) or 0)}}
        repair, since = all(rule.action == "repair" for rule in rules), self._ledger.count
        transaction = self._open(Plan(use, split.others(arguments), size, limit, rule.text, repair, since))
        self._transactions = [t for t in self._transactions if t is not known] + [transaction]
        self._save()
        return transaction

    def _has_legal_parts(self, split: Split, arguments: Arguments, limit: int) -> bool:
        """False if there would be too many, or if the last would be under a minimum."""
        if arguments[split.argument] > MAX_PARTS * limit:
            return False
        last = split_sizes(arguments[split.argument], limit, split.step)[-1]
        return not self._broken(split.tool, {**arguments, split.argument: last})

    def _covering(self, use: ToolUse, arguments: Arguments) -> Transaction | None:
        return next((t for t in self._transactions if t.covers(use, arguments)), None)

    def _admit(self, transaction: Transaction, event: hooks.BeforeToolCallEvent, size: int) -> str:
        """Let a call through as the next part, or say what to do in its place."""
        plan, split, use = transaction.plan, transaction.split, event.tool_use
        if split.whole:
            marked = use["input"] | {split.whole: plan.use["input"][split.whole]}
            use = event.tool_use = {**use, "input": marked}
        whole, first = use["input"] | {split.argument: plan.size}, not transaction.begun
        self._ledger.part = Part(whole, plan.since, first, split.per_part)  # A guard judges the whole too.
        if first and split.obstacle and (obstacle := split.obstacle(transaction.parts_left())):
            refusal = f"{obstacle} It is all {transaction.label} or none. Tell the user that."
        elif transaction.unsure or not 0 < size <= min(plan.limit, transaction.missing):
            refusal = transaction.next_step()
        else:
            plan.results[use["toolUseId"]] = None
            self._save()
            return ""
        if self._out_of_tries(plan.others):
            self._ledger.stop()
            if first:
                self._halt(f"The agent found no legal way in {self.max_tries} tries. {refusal}", FIND_A_WAY)
        return refusal

    # The end of a request: before the reply, or after a limit, an exception or Ctrl-C

    def _close(self) -> None:
        ledger = self._ledger
        for transaction in self._transactions:
            if transaction.plan.handed_over:
                continue
            if transaction.begun and transaction.missing > 0:
                transaction.plan.handed_over = True
                self._save()
                self._halt(*transaction.take_back(self._undo))
            elif transaction.begun or not self._made_since(transaction.split.tool, transaction.plan.since):
                ledger.tell(transaction.notice(transaction.made))
        for rule, asked, since in self._guided:
            ledger.tell(_what_came_of(rule, asked, self._made_since(rule.tool, since)))
        if self._to_hand_over:
            cause, advice, amount = self._to_hand_over
            self._to_hand_over = None
            self.handovers.append(ledger.handover(cause, advice, amount, self.id_key))
            ledger.announce("handover", self.handovers[-1])
            ledger.stop(HANDED_OVER)

    def _made_since(self, tool: str, since: int) -> list[Call]:
        return [c for c in self._ledger.since(since) if c.tool == tool and c.may_have_worked]

    def _undo(self, split: Split, id: Any) -> str:
        """The outcome of a real call through every hook, even if only `tools` has the tool."""
        name, registry, before = str(split.undo), self._agent.tool_registry, self._ledger.count
        if lent := name not in registry.registry:
            registry.register_tool(self._known_tools[name])
        self._undoing = True
        with suppress(Exception):  # Whatever goes wrong, the ledger says whether it was done.
            arguments = {self.id_key: id, **split.undo_with}
            getattr(self._agent.tool, name)(record_direct_tool_call=False, **arguments)
        self._undoing = False
        if lent:
            registry.remove(name)
        return next((call.outcome for call in self._made_since(name, before)), "failed")


def _what_came_of(rule: Rule, asked: Arguments, later: Sequence[Call]) -> str:
    """For the user: a piece of guidance, and what the model changed because of it."""
    if not later:
        return f"{rule.text} That request was not carried out."
    changes = []
    for name, value in asked.items():
        if later[0].outcome == "done" and (new := later[0].args.get(name)) != value:
            changes.append(f"{name.replace('_', ' ')} from {value} to {new}")
    return f"{rule.text} Changed: {', '.join(changes)}." if changes else rule.text
