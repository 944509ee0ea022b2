"""Stopping a model that keeps making a call that fails. A small one will go on for as long as it is let."""

import json
from collections import defaultdict

from strands.hooks import BeforeModelCallEvent

from helpers.ledger import ledger_of

MOST_REPEATS = 2
REPEATED = "I stopped, because the same call kept failing."


def stop_repeats(event: BeforeModelCallEvent) -> None:
    """Ends a request once a call has failed, and then failed again on each of two repeats.

    Equal calls in one message are one try: the model had not yet seen any of them fail.
    """
    ledger, tries = ledger_of(event.agent), defaultdict(set)
    for call in ledger.this_request:
        if not call.ok:
            tries[json.dumps([call.tool, call.input], sort_keys=True, default=str)].add(call.step)
    if not (event.cancel or ledger.stopped) and any(len(steps) > MOST_REPEATS for steps in tries.values()):
        event.cancel = REPEATED
        event.invocation_state["repeated_failure"] = True
