"""The course's assistant, for one user in one session, with its tools behind the Gateway."""

import logging
import math
import os
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from strands.hooks import AfterToolCallEvent, BeforeToolCallEvent

from deploy.service.contract import tool_specs
from deploy.service.gateway import CALL_SECONDS, GatewaySearch, GatewayTool, gateway_client
from deploy.service.memory import EventStorage
from deploy.service.tables import QUICK, aws, open_table, table_rules
from deploy.service.world import TableWorld
from helpers.assistant import assistant, travel_fixes
from helpers.errors import CourseError
from helpers.fixes.steering import Handover
from helpers.harness import AuditLog, ToolTimeout, UserMemory
from helpers.ledger import ledger_of
from helpers.models import real_model
from helpers.travel.agent import prompt_for
from helpers.travel.audit import travel_mask
from helpers.travel.selection import travel_selection
from helpers.travel.steering import travel_steering
from helpers.travel.tools import WRITES
from helpers.turn import Turn, ask

FAILED = "A service that I depend on failed. Please try again later."

logger = logging.getLogger(__name__)


def user_memory(user: str) -> UserMemory:
    client = aws().client("bedrock-agentcore", config=QUICK)
    return UserMemory(EventStorage(client, os.environ["MEMORY_ID"], user), user, "travel")


class Conversation:
    def __init__(self, user: str) -> None:
        if (model := real_model()) is None:
            raise CourseError("The Runtime needs a real model. Set MODEL.")
        # Not the session's id: that is the client's choice, and outlives what the agent remembers.
        self.id = uuid4().hex
        self.world = TableWorld(open_table("BOOKINGS_TABLE"), user)  # for the fixes to read
        self.gateway, self.memory = gateway_client(os.environ["GATEWAY_URL"], aws()), user_memory(user)
        tools = [GatewayTool(spec, self.gateway, user, self.id) for spec in tool_specs()]
        plugins = travel_fixes(self.world) | {
            "tool selection": travel_selection(index=lambda names, _: GatewaySearch(self.gateway, names)),
            "steering": travel_steering(self.world, table_rules(open_table("RULES_TABLE")), tools),
            "timeout": ToolTimeout(CALL_SECONDS + 1, WRITES),
        }
        self.audit = AuditLog(_print, mask=travel_mask(), conversation=self.id)
        self.agent = assistant(
            model, self.world, plugins | {"audit": self.audit}, tools, memory_manager=self.memory.manager()
        )
        ledger_of(self.agent).on("handover", self._tell_staff)
        for event in (BeforeToolCallEvent, AfterToolCallEvent):
            self.agent.add_hook(lambda _: self.world.refresh(), event, order=-math.inf)

    def ask(self, request: str) -> Turn:
        request = request.encode(errors="replace").decode()  # JSON can hold half an emoji, and MCP cannot.
        turn = self.audit.ask(request, through=self._answer)
        if turn.stop != "error":
            return turn
        cause, _, what_was_done = turn.reply.partition("\n")  # The cause names settings and resources.
        logger.error("Conversation %s: %s", self.id, cause)
        return replace(turn, reply=f"{FAILED}\n{what_was_done}")

    def _tell_staff(self, handover: Handover) -> None:
        """Without its request and its cause, which may hold a guest's details."""
        ids = travel_mask().text(" ".join(handover.booking_ids))
        logger.warning(
            "Handover in conversation %s (bookings: %s). %s", self.id, ids, handover.recommended_action
        )

    def _answer(self, request: str) -> Turn:
        """Since the last request, the date may have changed, and another session may have acted."""
        self.world.refresh()
        self.memory.storage.refresh()  # type: ignore[attr-defined]
        self.agent.system_prompt = prompt_for(self.world.today)
        self.gateway.start()
        try:
            return ask(self.agent, request, writes=WRITES)
        finally:
            with suppress(RuntimeError):  # The connection broke, which the reply tells of. It must go out.
                self.gateway.stop(None, None, None)


def _print(line: str) -> None:
    print(line, flush=True)  # The Runtime sends standard output to CloudWatch.
