"""How often the live model gives the answer that is recorded.

This one needs the model's weights and is slow, so it runs only if REPEAT_CASES says how many cases a lesson.
"""

import os
from pathlib import Path

from helpers.compare import compare, load_cases, spread, table
from helpers.lessons import LESSONS, arms_of
from helpers.models import LOCAL_TIMEOUT
from helpers.models.answer import Answer, Request
from helpers.models.local import Local
from helpers.models.recordings import Recorded
from helpers.settings import setting


class AskedAgain(Recorded):
    """The agent goes on with the recorded answer, so one that differs does not change the later requests."""

    def __init__(self) -> None:
        super().__init__(setting("MODEL_FILE"), LOCAL_TIMEOUT)
        self.pairs: list[tuple[Answer, Answer]] = []

    async def answer(self, request: Request) -> Answer:
        recorded = await super().answer(request)
        self.pairs.append((recorded, await Local.answer(self, request)))
        return recorded


def main(data: Path) -> None:
    most = os.environ.get("REPEAT_CASES", "")
    if not most.isdigit():
        print("Skipped. It needs a number of cases, such as REPEAT_CASES=2.")
        return
    os.environ["REPLAY_ONLY"] = "1"  # so that no live answer is taken for a recorded one
    for lesson in LESSONS:
        model = AskedAgain()
        *_, fixed = arms_of(lesson).values()
        compare(spread(load_cases(lesson, "headline"), int(most)), {"with the fix": fixed}, model)
        same_calls = [(old, new) for old, new in model.pairs if old.uses == new.uses]
        row = {
            "answers": len(model.pairs),
            "the same calls, or none in both": len(same_calls),
            "the same words too": sum(old.text == new.text for old, new in same_calls),
        }
        print(table([row], f"Lesson {lesson}, asked again", model.evidence), end="\n\n", flush=True)
