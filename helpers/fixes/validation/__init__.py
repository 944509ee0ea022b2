"""Lesson 3: no reply reaches the user until it has been held against what the tools really did.

plugin                  holds each draft back, and asks for a rewording
leaks                   internal values that a draft must not repeat
review                  the check by a Swarm: a validator and a critic
check                   the check in code, which has three parts:
  reading/                what the reply says
  evidence                what the calls did
  comparing/              whether the one follows from the other
transcripts, scores     recorded turns, for `grounded check`
"""

from helpers.fixes.validation.check import check_reply
from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.plugin import Validation
from helpers.fixes.validation.review import review

__all__ = ["Evidence", "Validation", "check_reply", "review"]
