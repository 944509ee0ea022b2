"""Reading from a tool's result whether the call worked.

Only structure counts: flags, error fields, status words and HTTP codes. Prose can raise a doubt, but it never
proves anything, so whatever is left is "unknown". A developer who knows better declares it: see `calls.py`.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from helpers.names import FETCHING, PRIVATE, is_id, only_fetches, snake, tool_words

Outcome = Literal["done", "failed", "refused", "unknown"]

FLAGS = {"ok", "success", "is_success", "succeeded", "successful", "found"}
ENVELOPES = {"data", "result", "results", "body", "response", "payload", "output", "content", "text"}
HTTP_FIELDS = {"status", "status_code", "http_status", "http_status_code", "http_code", "response_code"}
ERROR_FIELD = re.compile(
    r"(is_|has_|user_|validation_)?(err|errors?|exception|fault|failure|failed|declined?|rejected|denied)"
    r"(_?(code|message|msg|type|reason|description))?|exit_code|returncode"
)
SUCCESS = {"ok", "success", "succeeded", "successful", "done", "complete", "completed", "processed"}
# These prove only that a new record was made. From `cancel_order`, "confirmed" may be the order's old status.
MADE = {"created", "confirmed", "approved", "issued", "booked", "scheduled", "paid", "sent", "active", "open"}
FAILURE = re.compile(
    r"(.+_)?(error|fail|failed|failure|declined|denied|rejected|refused|invalid|unauthorized|forbidden"
    r"|unsuccessful|not_found)"
)
# A record with one of these set to false does not say that the call failed, nor that it worked.
CONSENT = {"approved", "accepted", "confirmed", "authorized", "allowed", "valid", "completed", "processed"}
UNDOING = ("cancel", "void", "delete", "remove", "revoke", "refund")
IRREGULAR = {"pay": "paid", "payment": "paid", "charge": "paid", "send": "sent"}

ERROR_TEXT = re.compile(
    r"\s*((\w*error|exception|failed)\s*([:-]|$)|error \w+ing\b|(error|http) [45]\d\d)", re.I
)
# The request may have arrived although the answer did not.
LOST_ANSWER = re.compile(
    r"time(d[ _]?| )?out|deadline|disconnect|broken ?pipe|connection.?(reset|closed|lost|aborted)|ReadError"
    r"|ConnectionError(?!.*refused)|ProtocolError|JSONDecodeError|may have continued|was interrupted"
    r"|bad gateway|(code|status|http|error)\W{0,4}(408|502|504)\b",
    re.I,
)
NEGATIVE = re.compile(
    r"\b(not|cannot|unable|sorry|already|false|no (such|\w+ (found|available|left))|(sold|timed) out|out of"
    r"|too \w+|invalid|insufficient|ineligible|unavailable|expired|denied|declined|rejected|refused|timeout"
    r"|fail\w*|error)\b|n['’]t\b",
    re.I,
)


def parsed(output: str) -> Any:
    """The output as JSON, or else the text itself."""
    try:
        return json.loads(output)
    except (ValueError, RecursionError):
        return output


def sounds_negative(text: str) -> bool:
    """A reason for doubt, and never for a verdict: "Sent, do not reply" sounds negative too."""
    first_sentence = text[:300].partition(". ")[0]
    return bool(NEGATIVE.search(first_sentence.replace("_", " ")))


def read_outcome(tool: str, args: Any, status: str, output: str, write: bool | None) -> Outcome:
    """`write` says whether the tool changes state, or is None if nobody has said."""
    words = tool_words(tool)
    if write is None:
        fetches = only_fetches(tool)
    else:
        fetches = not write and not {*FETCHING, "status", "details", "track"}.isdisjoint(words)
    given = {str(value) for value in args.values()} if isinstance(args, dict) else set()
    verdict = (
        "failed"
        if status == "error"
        else _Reader(words, given, write is not False, fetches).value(parsed(output))
    )
    if verdict == "failed" and LOST_ANSWER.search(output[:2000]):
        return "unknown"
    return verdict or "unknown"


@dataclass(frozen=True)
class _Reader:
    """Each method gives a verdict, or None if what it read says nothing either way."""

    words: list[str]  # of the tool's name
    given: set[str]  # the arguments' values. A result that repeats one tells us nothing new.
    makes: bool  # A tool that only checks makes no record, so an id in its answer proves nothing.
    fetches: bool  # A record that was only fetched may well have the status "failed".

    def value(self, value: Any, depth: int = 0) -> Outcome | None:
        if depth > 6:
            return "unknown"
        if isinstance(value, dict):
            return self.record({snake(key): item for key, item in value.items()}, depth)
        if isinstance(value, str):
            return self.text(value, depth)
        if self.fetches:
            return None if value is None or value is False else "done"
        if isinstance(value, bool):
            return "done" if value else "failed"
        if isinstance(value, list) and value:
            verdicts = {self.value(item, depth + 1) for item in value}
            return verdicts.pop() if len(verdicts) == 1 else "unknown"
        return None

    def text(self, text: str, depth: int) -> Outcome | None:
        if isinstance(inner := parsed(text), dict | list | bool):
            return self.value(inner, depth + 1)
        word = snake(text) if len(text.split()) == 1 and len(text) < 40 else ""
        if ERROR_TEXT.match(text) or (FAILURE.fullmatch(word) and not self.fetches):
            return "failed"
        if word in SUCCESS or self.is_own_verb(word):
            return "done"
        return "unknown" if sounds_negative(text) else None

    def record(self, record: dict[str, Any], depth: int) -> Outcome | None:
        has_id = any(is_id(key) and value for key, value in record.items())
        is_new = any(self.is_new_id(key, value) for key, value in record.items())
        said = {self.field(key, value, has_id, is_new) for key, value in record.items()}
        inner = {self.value(value, depth + 1) for value in self.wrapped(record, has_id)}
        if "failed" in said:
            partly = "done" in said or ("errors" in record and "done" in inner)
            return "unknown" if partly else "failed"
        if "failed" in inner:
            return "unknown" if "done" in inner else "failed"
        if any(value is True and self.is_own_verb(key) for key, value in record.items()):
            return "done"  # such as {"verified": true}, whatever the status of the record
        for verdict in ("unknown", "done"):
            if verdict in said | inner:
                return verdict
        if self.fetches:
            return "done" if any(value is not None for value in record.values()) else None
        made = any(self.is_new_id(key, value) and self.is_own_id(key) for key, value in record.items())
        return "done" if not inner and (made or self.is_plain_record(record, is_new)) else None

    def field(self, key: str, value: Any, has_id: bool, is_new: bool) -> Outcome | None:
        text = str(value).lower()
        if ERROR_FIELD.fullmatch(key) and not self.is_own_verb(key):
            return "failed" if value and text not in ("none", "null", "false", "0", *SUCCESS) else None
        if key in FLAGS or self.is_own_verb(key):
            if text == "false" or (key in FLAGS and text == "0"):
                return "failed"
            return "done" if text == "true" or (isinstance(value, int | float) and value > 0) else None
        if key in CONSENT and value is False and not self.fetches:
            return "unknown"
        if re.fullmatch(r"[1-5]\d\d", text) and (key in HTTP_FIELDS or key == "code" and text >= "400"):
            return "failed" if text >= "400" else "done" if text in ("200", "201", "204") else "unknown"
        subject, _, last = key.rpartition("_")
        if last in ("status", "outcome") or (key == "state" and len(text) > 2):
            if value is None or isinstance(value, dict | list):
                return None
            if not subject or subject in self.words:
                return self.status(value, has_id, is_new)
            return "unknown" if FAILURE.fullmatch(snake(text)) and not self.fetches else None
        if key in ("message", "msg", "detail", "reason") and str(value) not in self.given:
            doubt = isinstance(value, str) and sounds_negative(value) and not (self.fetches and has_id)
            return "unknown" if doubt else None
        return None

    def status(self, value: Any, has_id: bool, is_new: bool) -> Outcome | None:
        word = snake(str(value))
        if self.fetches:
            about_the_call = not has_id or word in ("error", "not_found", "unauthorized", "forbidden")
            return "failed" if about_the_call and FAILURE.fullmatch(word) else "done" if has_id else None
        if word in SUCCESS or self.is_own_verb(word) or str(value) in self.given or value is True:
            return "done"
        if FAILURE.fullmatch(word) or value is False:
            return "failed"
        return "done" if word in MADE and is_new else "unknown"  # such as "pending" or "queued"

    def wrapped(self, record: dict[str, Any], has_id: bool) -> list[Any]:
        """The parts of an envelope that may hold the real answer. Other parts describe other things."""
        parts = []
        for key, value in record.items():
            is_envelope = key in ENVELOPES and not (has_id and isinstance(value, str))
            is_subject = isinstance(value, dict) and not self.fetches and (key in self.words or not has_id)
            if (is_envelope or is_subject) and str(value) not in self.given:
                parts.append(value)
        return parts

    def is_plain_record(self, record: dict[str, Any], is_new: bool) -> bool:
        """Whether it holds facts, and no false flag, zero count, empty id or prose that may explain a no."""
        facts = False
        for key, value in record.items():
            if str(value) in self.given:
                facts = True
            elif not ERROR_FIELD.fullmatch(key):
                empty = value == 0 and key.endswith(("ed", "count")) or value is None and is_id(key)
                text = value if isinstance(value, str) else ""
                prose = len(text.split()) > 2 or (bool(text) and key in ("message", "reason", "code"))
                if value is False or empty or sounds_negative(text) or (prose and not is_new):
                    return False
                facts = facts or (is_id(key) and not PRIVATE.search(key)) or isinstance(value, int | float)
        return facts

    def is_own_id(self, key: str) -> bool:
        """Whether it names what the tool makes, as `booking_id` does for `book_hotel`."""
        return key == "id" or any(key[:4] == word[:4] for word in self.words)

    def is_new_id(self, key: str, value: Any) -> bool:
        new = self.makes and bool(value) and str(value) not in self.given
        return new and is_id(key) and not PRIVATE.search(key)

    def is_own_verb(self, word: str) -> bool:
        """Whether this is the tool's own action in the past tense, as "cancelled" is for `cancel_order`."""
        verbs = [verb for verb in self.words if verb in UNDOING][:1] or self.words
        for verb in verbs if word and not self.fetches else ():
            if word in (
                f"{verb}d",
                f"{verb}ed",
                f"{verb}{verb[-1:]}ed",
                f"{verb[:-1]}ied",
                IRREGULAR.get(verb),
            ):
                return True
        return False
