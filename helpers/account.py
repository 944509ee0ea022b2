"""What was done, in sentences that code writes for a customer. No model has a say in them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from helpers.calls import Call, Write, Writes, declarations
from helpers.names import AMOUNTS, PRIVATE, in_words, is_id, snake, tool_words
from helpers.outcomes import ENVELOPES, SUCCESS, Outcome

RECEIPT = "Receipt, from the system's records:"
NOTHING_CHANGED = "Nothing was changed."
SENTENCES = {
    "done": "Your request to {action} went through{details}.",
    "failed": "We could not {action}{details}.",
    "refused": "We could not {action}{details}.",
    "unknown": "We cannot confirm that your request to {action} went through{details}.",
}
# These only make a better sentence of a tool's name.
VERBS = """
    add apply approve archive assign book buy cancel change charge close confirm create delete freeze give
    issue make move open order pause pay place post process refund remove renew reschedule reserve reset
    resume return save schedule send set ship submit transfer unsubscribe update upgrade
"""
LONGEST = 80  # characters of a value


@dataclass(frozen=True)
class Line:
    """One attempted write, with only what a customer may see."""

    tool: str
    outcome: Outcome
    details: dict[str, str]
    text: str


def receipt(calls: Sequence[Call], writes: Writes | None = None, said: str = "") -> str:
    """A sentence for each write among these calls, or nothing. `said` is what the user wrote."""
    return as_receipt(lines(calls, writes, said))


def as_receipt(found: Sequence[Line]) -> str:
    return "\n".join([RECEIPT, *(f"- {line.text}" for line in found)]) if found else ""


def lines(calls: Sequence[Call], writes: Writes | None = None, said: str = "") -> list[Line]:
    if writes is not None:
        declared = declarations(writes)
        calls = [call.under(declared) for call in calls]
    found: list[Line] = []
    for place, call in enumerate(calls):
        if not call.write:
            continue
        line = _line(call, said)
        if call.may_have_worked or not (line in found or _is_superseded(calls, place, said)):
            found.append(line)
    return found


def details(call: Call, said: str = "") -> dict[str, str]:
    """Ids, what the user supplied, the amount and the status. Any other field needs a declaration."""
    declared = _declaration(call)
    args = _fields(call.args, call.tool)
    result = _fields(call.data, call.tool) if call.ok else {}
    shown = {}
    ids_first = sorted((args | result).items(), key=lambda field: not is_id(field[0]))
    for key, value in ids_first:
        is_reference = is_id(key) and re.fullmatch(r"[\w#./:-]+", str(value))
        is_the_users = key in args and value == args[key] and _mentions(said, value)
        is_money = key.removesuffix("_cents") in AMOUNTS or key in (snake(declared.amount), "currency")
        is_safe = (is_reference or is_the_users) and not PRIVATE.search(key)
        if (is_safe and not is_money) or key in map(snake, declared.shows):
            label = "reference" if key == "id" else in_words(key.removesuffix("_id"))
            shown[label] = " ".join(str(value).split())[:LONGEST]
    if amount := _amount(result, declared, said) or _amount(args, declared, said):
        shown["amount"] = amount
    # After a refund, "cancelled" may be the status of the order. That of a new record is the call's own.
    is_own_status = call.outcome == "unknown" or any(is_id(key) and key not in args for key in result)
    status = str(result.get("status", "")).replace("_", " ").lower()
    if is_own_status and status not in SUCCESS and re.fullmatch(r"[a-z]{1,20}( [a-z]{1,20})?", status):
        shown["status"] = status
    return shown


def _declaration(call: Call) -> Write:
    return call.declared if isinstance(call.declared, Write) else Write()


def _line(call: Call, said: str) -> Line:
    declared, shown = _declaration(call), details(call, said)
    listed = f" ({', '.join(f'{label}: {value}' for label, value in shown.items())})" if shown else ""
    text = SENTENCES[call.outcome].format(action=declared.action or action_of(call.tool), details=listed)
    line = Line(call.tool, call.outcome, shown, text)
    if declared.words:
        with suppress(Exception):  # A slip in the wording must not cost the customer the line.
            return replace(line, text=" ".join(declared.words(line).split()) or text)
    return line


def action_of(tool: str) -> str:
    """`cancel_order` and `order_cancel` both give "cancel the order"."""
    words = tool_words(tool)
    verbs = [word for word in words if word in VERBS.split()]
    if not verbs:
        return f'carry out "{" ".join(words)}"'
    verb = verbs[-1] if verbs[0] == "order" else verbs[0]
    place = words.index(verb)
    rest = words[place + 1 :] or words[:place]
    article = ["the"] if rest and rest[0] not in ("to", "from", "for", "up", "in", "out", "all") else []
    return " ".join([verb, *article, *rest])


def _fields(data: Any, tool: str) -> dict[str, Any]:
    """The plain values of a record, which may lie in an envelope."""
    if not isinstance(data, dict):
        return {}
    fields: dict[str, Any] = {}
    inner: dict[str, Any] = {}
    for name, value in data.items():
        key = snake(str(name))
        if isinstance(value, dict) and (key in ENVELOPES or key in tool_words(tool) or len(data) == 1):
            if not PRIVATE.search(key):
                inner |= _fields(value, tool)
        elif not isinstance(value, dict | list) and value not in (None, ""):
            fields[key] = value
    return fields | inner


def _amount(fields: dict[str, Any], declared: Write, said: str) -> str:
    names = [snake(declared.amount)] if declared.amount else [*AMOUNTS, *(f"{n}_cents" for n in AMOUNTS)]
    for name in names:
        value = fields.get(name)
        if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", str(value)):
            continue
        units = declared.units or (100 if name.endswith("_cents") else None)
        code = str(fields.get("currency", "")).upper()
        currency = code if re.fullmatch(r"[A-Z]{3}", code) else declared.currency
        if code and not units and float(str(value)).is_integer() and not _mentions(said, value):
            return ""  # Beside a currency, 8999 means 89.99 as often as not.
        number = f"{float(str(value)) / (units or 1):,.{3 if units == 1000 else 2}f}"
        return f"{number} {currency}" if currency.isalpha() else f"{currency}{number}"
    return ""


def _mentions(text: str, value: Any) -> bool:
    written = f"{value:.15g}" if isinstance(value, float) else str(value).strip()
    if not 0 < len(written) <= LONGEST or isinstance(value, bool):
        return False
    return bool(re.search(rf"(?<![\w-]){re.escape(written)}(?![\w-])", text, re.I))


def _is_superseded(calls: Sequence[Call], place: int, said: str) -> bool:
    """Whether a failed attempt was put right afterwards, or was only a repeat that a rule stopped."""
    failed = calls[place]
    known = "\n".join([said, *(call.output for call in calls[:place] if call.ok)])
    for index, other in enumerate(calls):
        if other.tool != failed.tool or not other.may_have_worked:
            continue
        if other.args == failed.args and (index > place or failed.outcome == "refused"):
            return True
        # Within one answer the model has not seen the failure, so its other calls are about other things.
        saw_it = index > place and (other.step > failed.step or not failed.step)
        if saw_it and _same_purpose(failed, other, known):
            return True
    return False


def _same_purpose(failed: Call, later: Call, known: str) -> bool:
    """False if they may be about two things, such as two orders. In doubt, the failure is reported."""
    first, second = (call.args if isinstance(call.args, dict) else {} for call in (failed, later))
    same_record = any(is_id(key) and first[key] == second.get(key) for key in first)
    for key in first.keys() & second.keys():
        old, new = first[key], second[key]
        if snake(str(old)).replace("_", "") == snake(str(new)).replace("_", ""):
            continue
        old_is_real, new_is_real = _mentions(known, old), _mentions(known, new)
        if is_id(key):
            corrected = new_is_real and not old_is_real
        elif old_is_real or new_is_real:
            corrected = old_is_real != new_is_real
        else:
            corrected = same_record or isinstance(new, int | float)
        if not corrected:
            return False
    return True
