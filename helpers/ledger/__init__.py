"""One record of what an agent's tools did. Every fix and the harness read it, and meet only through it.

core        records each call, and holds what the user is owed
store       keeps that in the agent's state, within a bound
replies     adds notices and the receipt to the reply
resuming    sees that a run which broke off does not repeat a write
"""

from weakref import WeakKeyDictionary

from strands import Agent

from helpers.calls import LookUp, Write
from helpers.ledger.core import Ledger
from helpers.ledger.replies import Replies
from helpers.ledger.resuming import Resuming

__all__ = ["Ledger", "LookUp", "Write", "ledger_of"]

_ledgers: WeakKeyDictionary[Agent, Ledger] = WeakKeyDictionary()


def ledger_of(agent: Agent) -> Ledger:
    """The agent's ledger. A plugin asks for it first, so that the ledger's hooks surround its own."""
    if agent not in _ledgers:
        ledger = _ledgers[agent] = Ledger(agent)
        Replies(agent, ledger)
        Resuming(agent, ledger)
    return _ledgers[agent]
