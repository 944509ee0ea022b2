"""Finding the draft in a model's answer: in its text, or in its structured output."""

from typing import Any

from strands.middleware import InvokeModelContext, ModelStopReason
from strands.types.content import ContentBlock

from helpers.account import RECEIPT
from helpers.fixes.validation.evidence import fields
from helpers.ledger.replies import output_tools
from helpers.messages import text_of, tool_uses
from helpers.outcomes import parsed


def draft_of(stop: ModelStopReason) -> str:
    """A model that has read receipts soon writes its own. Only the real one may reach the user."""
    return text_of(stop.message["content"]).partition(RECEIPT)[0].strip()


def structured_output(stop: ModelStopReason, context: InvokeModelContext) -> list[Any]:
    """The structured output, if the answer calls for that and for nothing else."""
    uses = tool_uses(stop.message)
    return [use["input"] for use in uses] if all(use["name"] in output_tools(context) for use in uses) else []


def structured_draft(stop: ModelStopReason, context: InvokeModelContext) -> str:
    """The sentences in structured output are checked like any reply. Its other values are not."""
    values = (field.value for field in fields(structured_output(stop, context) or parsed(draft_of(stop))))
    return "\n".join(value for value in values if isinstance(value, str) and len(value.split()) > 2)


def without_structured_output(content: list[ContentBlock], context: InvokeModelContext) -> list[ContentBlock]:
    return [b for b in content if "toolUse" not in b or b["toolUse"]["name"] not in output_tools(context)]
