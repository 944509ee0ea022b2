"""When a hook raises or the process dies after a write, Strands tells the model of an error, or runs the call
again. Either way the customer would pay twice. The ledger knows that the write ran, so it steps in.
"""

import json
import math

from strands import Agent, hooks

from helpers.account import details
from helpers.calls import Call
from helpers.ledger.core import Ledger
from helpers.messages import paired

WHAT_HAPPENED = {"done": "succeeded", "failed": "failed", "unknown": "outcome unknown"}
NOT_RUN = "This call did not run, because the run broke off. Make it again if it is still needed."


class Resuming:
    def __init__(self, agent: Agent, ledger: Ledger) -> None:
        self.ledger = ledger
        agent.add_hook(self.begin, hooks.BeforeInvocationEvent, order=-math.inf)
        agent.add_hook(self.skip_old_batch, hooks.BeforeToolsEvent, order=-math.inf)
        agent.add_hook(self.refuse_repeat, hooks.BeforeToolCallEvent, order=-math.inf)
        agent.add_hook(self.notice_failed_hook, hooks.AfterToolCallEvent, order=-math.inf)
        agent.add_hook(self.correct_history, hooks.BeforeModelCallEvent, order=-math.inf)
        agent.add_hook(self.end, hooks.AfterInvocationEvent, order=-math.inf)

    def unseen(self) -> list[Call]:
        """The writes that ran since the model was last asked."""
        calls = self.ledger.since(self.ledger.store.head.seen)
        return [call for call in calls if call.write and call.outcome in WHAT_HAPPENED]

    def lost(self) -> list[Call]:
        lost = self.ledger.store.head.lost
        return [call for call in self.ledger.since(min(lost) - 1) if call.number in lost] if lost else []

    def begin(self, event: hooks.BeforeInvocationEvent) -> None:
        head = self.ledger.store.head
        if head.open:  # The last run broke off.
            head.lost += [call.number for call in self.unseen() if call.number not in head.lost]
        head.open = True
        self.ledger.store.save()

    def notice_failed_hook(self, event: hooks.AfterToolCallEvent) -> None:
        """If a hook raises, Strands fires this event again, with that exception in place of the result."""
        for call in self.unseen() if event.exception else ():
            if call.id == event.tool_use["toolUseId"] and call.error != type(event.exception).__name__:
                self.ledger.store.head.lost.append(call.number)
                self.ledger.store.save()

    def skip_old_batch(self, event: hooks.BeforeToolsEvent) -> None:
        """Resumed with no new request, Strands would run the model's last calls again."""
        ids = [block["toolUse"]["toolUseId"] for block in event.message["content"] if "toolUse" in block]
        if any(call.id in ids and call.number > self.ledger.store.head.seen for call in self.lost()):
            event.cancel = NOT_RUN

    def refuse_repeat(self, event: hooks.BeforeToolCallEvent) -> None:
        use = event.tool_use
        for call in self.lost():
            same = call.tool == use["name"] and use["input"] in (call.input, call.args)
            if same and call.outcome != "failed":
                event.cancel_tool = (
                    f"This call ran already ({WHAT_HAPPENED[call.outcome]}). Tell the user that."
                )

    def correct_history(self, event: hooks.BeforeModelCallEvent) -> None:
        """The hook that failed may be one that redacts, so the model gets only what a customer may see."""
        head = self.ledger.store.head
        lost = {call.id: call for call in self.lost() if call.number > head.seen}
        results = {use["toolUseId"]: result for use, result in paired(event.agent.messages)} if lost else {}
        for id, call in lost.items():
            if id in results and results[id]["status"] == "error":
                told = {f"call to {call.tool}": WHAT_HAPPENED[call.outcome], **details(call)}
                results[id]["content"] = [{"text": json.dumps(told, ensure_ascii=False)}]
                results[id]["status"] = "success" if call.outcome == "done" else "error"
        head.seen, head.step = head.count, head.step + 1
        self.ledger.store.save()

    def end(self, event: hooks.AfterInvocationEvent) -> None:
        """Once the user has had a reply, the same call again is a new wish of theirs."""
        head = self.ledger.store.head
        if event.result:
            head.open = False
            if event.result.stop_reason in ("end_turn", "stop_sequence", "tool_use"):
                head.lost = [number for number in head.lost if number > head.seen]
            self.ledger.store.save()
