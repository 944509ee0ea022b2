"""Stopping a model that keeps making a call that fails. A small one will go on for as long as it is let."""

import json
from collections import Counter
from typing import Any

from strands.hooks import AfterToolCallEvent, BeforeModelCallEvent, HookOrder, HookProvider, HookRegistry

from helpers.account import as_it_went
from helpers.calls import read_call

MOST_REPEATS = 2
REPEATED = "I stopped, because the same call kept failing."


class StopRepeats(HookProvider):
    """Ends a request once a call has failed, and then failed again on each of two repeats."""

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(AfterToolCallEvent, _note_failure, order=HookOrder.SDK_LAST)
        registry.add_callback(BeforeModelCallEvent, _stop_if_repeated, order=HookOrder.SDK_LAST)


def _note_failure(event: AfterToolCallEvent) -> None:
    call = as_it_went(read_call(event))
    if not call.ok:
        signature = json.dumps([call.tool, call.input], sort_keys=True, default=str)
        event.invocation_state.setdefault("just_failed", set()).add(signature)


def _stop_if_repeated(event: BeforeModelCallEvent) -> None:
    """Equal calls in one message are one try: the model had not yet seen any of them fail."""
    state = event.invocation_state
    tries = state.setdefault("failed_tries", Counter())
    tries.update(state.pop("just_failed", ()))
    if not event.cancel and any(count > MOST_REPEATS for count in tries.values()):
        event.cancel = REPEATED
        state["repeated_failure"] = True
