"""One record of what an agent's tools did. Every fix and the harness read it, and meet only through it.

core        is what plugins read and add to: the calls, the declarations, and what the user is owed
recording   writes each call down
store       keeps all that in the agent's state, within a bound
replies     adds notices and the receipt to the reply
resuming    sees that a run which broke off does not repeat a write
"""

from weakref import WeakKeyDictionary, ref

from strands import Agent

from helpers.calls import LookUp, Write
from helpers.ledger.core import Ledger
from helpers.ledger.recording import Recording
from helpers.ledger.replies import Replies
from helpers.ledger.resuming import Resuming

__all__ = ["Ledger", "LookUp", "Write", "ledger_of"]

# An agent's hooks keep its ledger alive, so that the two can be collected together.
_ledgers: WeakKeyDictionary[Agent, ref[Ledger]] = WeakKeyDictionary()


def ledger_of(agent: Agent) -> Ledger:
    """The agent's ledger. A plugin asks for it first, so that the ledger's hooks surround its own."""
    ledger = _ledgers[agent]() if agent in _ledgers else None
    if ledger is None:
        ledger = Ledger(agent)
        _ledgers[agent] = ref(ledger)
        Recording(agent, ledger)
        Replies(agent, ledger)
        Resuming(agent, ledger)
    return ledger
