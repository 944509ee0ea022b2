"""Lesson 3: no reply reaches the user until it has been held against what the tools really did.

plugin                  holds each draft back, and asks for a rewording
drafts                  finds the draft in a model's answer
check                   the check in code: what it can be sure of
  wording               what the reply says
  actions, amounts,
  details               whether that follows from the calls
  arithmetic            what a model may have worked out
review                  the check by a validator and a critic, whose prompts are in reviewers.yaml
excerpts                what they are shown: one claim, and the records that bear on it
evidence                what a reply may rest on
leaks                   internal values that a draft must not repeat
transcripts, scores     recorded turns (and, with messages, logs), for `grounded check`
"""

from typing import TYPE_CHECKING, Any

from helpers.fixes.validation.check import check_reply
from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.review import review

if TYPE_CHECKING:
    from helpers.fixes.validation.plugin import Validation

__all__ = ["Evidence", "Validation", "check_reply", "review"]


def __getattr__(name: str) -> Any:
    """Strands takes seconds to import, and the check in code does not need it."""
    if name != "Validation":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from helpers.fixes.validation.plugin import Validation

    return Validation
