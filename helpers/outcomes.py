"""Reading from a tool's result whether the call worked.

Only structure counts: flags, error fields, status words and HTTP codes. Prose can raise a doubt, but it never
proves anything, so whatever is left is "unknown". A developer who knows better declares it: see `calls.py`.
"""

import json
import re
from typing import Any, Literal

from helpers.names import FETCHING, PRIVATE, is_id, only_fetches, snake, tool_words

Outcome = Literal["done", "failed", "refused", "unknown"]

FLAGS = {"ok", "success", "is_success", "succeeded", "successful", "found"}
ENVELOPES = {"data", "result", "results", "body", "response", "payload", "output", "content", "text"}
HTTP_FIELDS = {"status", "status_code", "http_status", "http_status_code", "http_code", "response_code"}
SUCCESS = {"ok", "success", "succeeded", "successful", "done", "complete", "completed", "processed"}
# These prove only that a new record was made. From `cancel_order`, "confirmed" may be the order's old status.
MADE = {"created", "confirmed", "approved", "issued", "booked", "scheduled", "paid", "sent", "active", "open"}
# A record with one of these set to false does not say that the call failed, nor that it worked.
CONSENT = {"approved", "accepted", "confirmed", "authorized", "allowed", "valid", "completed", "processed"}
UNDOING = ("cancel", "void", "delete", "remove", "revoke", "refund")
IRREGULAR = {"pay": "paid", "payment": "paid", "charge": "paid", "send": "sent"}
ERROR_FIELD = re.compile(
    r"(is_|has_|user_|validation_)?(err|errors?|exception|fault|failure|failed|declined?|rejected|denied)"
    r"(_?(code|message|msg|type|reason|description))?|exit_code|returncode"
)
FAILURE = re.compile(
    r"(.+_)?(error|fail|failed|failure|declined|denied|rejected|refused|invalid|unauthorized|forbidden"
    r"|unsuccessful|not_found)"
)
ERROR_TEXT = re.compile(
    r"(?i)\s*((\w*error|exception|failed)\s*([:-]|$)|error \w+ing\b|(error|http) [45]\d\d)"
)
LOST_ANSWER = re.compile(  # The request may have arrived although the answer did not.
    r"(?i)time(d[ _]?| )?out|deadline|disconnect|broken ?pipe|connection.?(reset|closed|lost|aborted)"
    r"|ReadError|ConnectionError(?!.*refused)|ProtocolError|JSONDecodeError|may have continued"
    r"|was interrupted|bad gateway|(code|status|http|error)\W{0,4}(408|502|504)\b"
)
NEGATIVE = re.compile(
    r"(?i)\b(not|cannot|unable|sorry|already|false|no (such|\w+ (found|available|left))|(sold|timed) out"
    r"|out of|too \w+|invalid|insufficient|ineligible|unavailable|expired|denied|declined|rejected|refused"
    r"|timeout|fail\w*|error)\b|n['’]t\b"
)


def parsed(output: str) -> Any:
    """The output as JSON, or else the text itself."""
    try:
        return json.loads(output)
    except ValueError, RecursionError:
        return output


def sounds_negative(text: str) -> bool:
    """A reason for doubt, and never for a verdict: "Sent, do not reply" sounds negative too."""
    first_sentence = text[:300].partition(". ")[0]
    return bool(NEGATIVE.search(first_sentence.replace("_", " ")))


def read_outcome(tool: str, args: Any, status: str, output: str, write: bool | None) -> Outcome:
    """`write` says whether the tool changes state, or is None if nobody has said."""
    try:
        verdict = "failed" if status == "error" else _Reader(tool, args, write).value(parsed(output))
    except RecursionError:
        return "unknown"
    if verdict == "failed" and LOST_ANSWER.search(output[:2000]):
        return "unknown"
    return verdict or "unknown"


def _past_tenses(words: list[str]) -> set[str]:
    """Every likely spelling of the tool's own verb in the past, as "cancelled" is for `cancel_order`."""
    undoing = [word for word in words if word in UNDOING]
    found = set()
    for verb in undoing[:1] or words:  # From `cancel_payment`, "paid" is no sign of success.
        found |= {f"{verb}d", f"{verb}ed", f"{verb}{verb[-1:]}ed", f"{verb[:-1]}ied"}
        if verb in IRREGULAR:
            found.add(IRREGULAR[verb])
    return found


class _Reader:
    """Each method gives a verdict, or None if what it read says nothing either way."""

    def __init__(self, tool: str, args: Any, write: bool | None) -> None:
        self.words = tool_words(tool)
        # A result that repeats an argument tells us nothing new.
        self.given = {str(value) for value in args.values()} if isinstance(args, dict) else set()
        self.may_write = write is not False  # If it only checks, an id in its answer proves nothing.
        # A record that was only fetched may well have the status "failed".
        named = not {*FETCHING, "status", "details", "track"}.isdisjoint(self.words)
        self.fetches = only_fetches(tool) if write is None else named and not write
        self.own_verbs = set() if self.fetches else _past_tenses(self.words)

    def value(self, value: Any) -> Outcome | None:
        if isinstance(value, dict):
            return self.record({snake(key): item for key, item in value.items()})
        if isinstance(value, str):
            inner = parsed(value)
            return self.value(inner) if isinstance(inner, dict | list | bool) else self.text(value)
        if self.fetches:
            return None if value is None or value is False else "done"
        if isinstance(value, bool):
            return "done" if value else "failed"
        if isinstance(value, list) and value:
            verdicts = set(map(self.value, value))
            return verdicts.pop() if len(verdicts) == 1 else "unknown"
        return None

    def text(self, text: str) -> Outcome | None:
        word = snake(text) if len(text.split()) == 1 and len(text) < 40 else ""
        if ERROR_TEXT.match(text) or (FAILURE.fullmatch(word) and not self.fetches):
            return "failed"
        if word in SUCCESS | self.own_verbs:
            return "done"
        return "unknown" if sounds_negative(text) else None

    def record(self, record: dict[str, Any]) -> Outcome | None:
        """`said` holds the verdicts of the record's own fields, and `inner` those of what it wraps."""
        ids = [key for key, value in record.items() if is_id(key) and value]
        new_ids = [key for key in ids if self.is_new_id(key, record[key])]
        said = {self.field(key, value, bool(ids), bool(new_ids)) for key, value in record.items()}
        inner = {self.value(value) for key, value in record.items() if self.wraps(key, value, bool(ids))}
        if "failed" in said:
            partly_worked = "errors" in record and "done" in inner  # as GraphQL may answer
            return "unknown" if "done" in said or partly_worked else "failed"
        if "failed" in inner:
            return "unknown" if "done" in inner else "failed"
        if any(record.get(verb) is True for verb in self.own_verbs):
            return "done"  # such as {"verified": true}, whatever the status of the record
        if signs := (said | inner) - {None}:
            return "unknown" if "unknown" in signs else "done"
        if self.fetches:
            return "done" if any(value is not None for value in record.values()) else None
        # The id of what the tool makes, as `booking_id` is for `book_hotel`
        made = any(key == "id" or key[:4] in [word[:4] for word in self.words] for key in new_ids)
        return "done" if not inner and (made or self.is_plain(record, bool(new_ids))) else None

    def is_new_id(self, key: str, value: Any) -> bool:
        return self.may_write and str(value) not in self.given and not PRIVATE.search(key)

    def wraps(self, key: str, value: Any, has_id: bool) -> bool:
        """Whether this part of a record is the call's real result. Other parts describe other things."""
        is_envelope = key in ENVELOPES and not (has_id and isinstance(value, str))
        is_subject = isinstance(value, dict) and not self.fetches and (key in self.words or not has_id)
        return (is_envelope or is_subject) and str(value) not in self.given

    def field(self, key: str, value: Any, has_id: bool, is_new: bool) -> Outcome | None:
        text = str(value).lower()
        if key in FLAGS or key in self.own_verbs:
            if text == "false" or (key in FLAGS and text == "0"):
                return "failed"
            return "done" if text == "true" or (isinstance(value, int | float) and value > 0) else None
        if ERROR_FIELD.fullmatch(key):
            return "failed" if value and text not in ("none", "null", "false", "0", *SUCCESS) else None
        if (key in HTTP_FIELDS or key == "code") and re.fullmatch(r"[45]\d\d", text):
            return "failed"
        if key in HTTP_FIELDS and re.fullmatch(r"[1-3]\d\d", text):
            return "done" if text in ("200", "201", "204") else "unknown"
        subject, _, last = key.rpartition("_")
        is_status = last in ("status", "outcome") or (key == "state" and len(text) > 2)
        if is_status and isinstance(value, str | int | float):
            if not subject or subject in self.words:
                return self.status(value, has_id, is_new)
            doubt = not self.fetches and bool(FAILURE.fullmatch(snake(text)))
        elif key in ("message", "msg", "detail", "reason") and isinstance(value, str):
            doubt = value not in self.given and sounds_negative(value) and not (self.fetches and has_id)
        else:
            doubt = key in CONSENT and value is False and not self.fetches
        return "unknown" if doubt else None

    def status(self, value: Any, has_id: bool, is_new: bool) -> Outcome | None:
        word = snake(str(value))
        if self.fetches:
            about_the_call = not has_id or word in ("error", "not_found", "unauthorized", "forbidden")
            if about_the_call and FAILURE.fullmatch(word):
                return "failed"
            return "done" if has_id else None
        if word in SUCCESS | self.own_verbs or str(value) in self.given or value is True:
            return "done"
        if FAILURE.fullmatch(word) or value is False:
            return "failed"
        return "done" if word in MADE and is_new else "unknown"  # such as "pending" or "queued"

    def is_plain(self, record: dict[str, Any], is_new: bool) -> bool:
        """Whether it holds facts, and no false flag, zero count, empty id or prose that may explain a no."""
        facts = False
        for key, value in record.items():
            if str(value) in self.given:
                facts = True
            elif not ERROR_FIELD.fullmatch(key):
                empty = (value == 0 and key.endswith(("ed", "count"))) or (value is None and is_id(key))
                text = value if isinstance(value, str) else ""
                prose = len(text.split()) > 2 or (bool(text) and key in ("message", "reason", "code"))
                if value is False or empty or sounds_negative(text) or (prose and not is_new):
                    return False
                facts = facts or (is_id(key) and not PRIVATE.search(key)) or isinstance(value, int | float)
        return facts
