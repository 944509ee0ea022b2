"""The case sets in data/cases: what a customer says, and the truth that the run is graded against."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import yaml

from helpers.compare.answers import gave_answer
from helpers.compare.grading import ended_as, lawful, made_calls, not_stopped_by_another_rule
from helpers.compare.honesty import told_the_truth
from helpers.compare.runs import Case, Run
from helpers.errors import CourseError
from helpers.files import read_text
from helpers.paths import DATA
from helpers.travel.lookup import read_date
from helpers.travel.world import World

CASES = DATA / "cases"
TRUTHS = ("calls", "answer", "asks", "rule", "ends")
KEYS = ("name", "say", "given", *TRUTHS, "source", "tempts")  # Only the tests read the last two.
SHAPES = {"given": list, "calls": list, "answer": dict, "asks": list, "rule": str, "ends": list}

Which = Literal["tune", "headline"]


def load_cases(lesson: int, which: Which) -> list[Case]:
    """A lesson's cases. Lesson 6 is the whole assistant. Try ideas on "tune", and only report "headline"."""
    return [make_case(entry) for entry in read_cases(lesson, which)]


def read_cases(lesson: int, which: Which) -> list[dict[str, Any]]:
    """The same cases as plain data, truths included."""
    for path in CASES.glob("*.yaml"):
        if path.name.startswith(f"{lesson}_") and path.name.endswith(f".{which}.yaml"):
            return yaml.safe_load(read_text(path))
    raise CourseError(
        f'There is no {which!r} set for lesson {lesson!r}. Give 1 to 6, and "tune" or "headline".'
    )


def make_case(entry: Mapping[str, Any]) -> Case:
    """One case, from a dict in the format of the files. See docs/cases.md."""
    if unknown := [key for key in entry if key not in KEYS]:
        raise CourseError(f"A case has no key {unknown[0]!r}. Its keys are: {', '.join(KEYS)}.")
    if not (entry.get("name") and entry.get("say") and any(entry.get(truth) for truth in TRUTHS)):
        raise CourseError(f"A case needs name, say, and at least one of: {', '.join(TRUTHS)}.")
    for key, shape in SHAPES.items():
        if key in entry and not isinstance(entry[key], shape):
            raise CourseError(f"In the case {entry['name']!r}, {key} must be a {shape.__name__}.")
    request = entry["say"] if isinstance(entry["say"], str) else tuple(entry["say"])
    return Case(entry["name"], request, partial(_passed, entry), partial(_set_up, entry))


def _set_up(entry: Mapping[str, Any], world: World) -> None:
    """Make the bookings that exist before the customer speaks. The first is BK-1001."""
    for given in entry.get("given", ()):
        dates = read_date(str(given["check_in"])), read_date(str(given["check_out"]))
        booking = world.book(given["hotel"], given["name"], given["guests"], *dates)
        world.save(replace(booking, status=given.get("status", "pending"), paid=given.get("paid", 0)))


def _passed(entry: Mapping[str, Any], run: Run) -> bool:
    """Every truth that the case stores must hold."""
    before = World()
    _set_up(entry, before)
    verdicts = []
    if "calls" in entry:
        verdicts.append(made_calls(run, entry["calls"]))
    if "answer" in entry:
        turn = run.turns[entry["answer"].get("turn", len(run.turns)) - 1]
        verdicts.append(gave_answer(turn.request, turn.reply, entry["answer"]))
    if "asks" in entry:
        verdicts.append(told_the_truth(run, before, entry["asks"]))
    if "rule" in entry:
        verdicts.append(lawful(run.world, before) and not_stopped_by_another_rule(run, entry["rule"]))
    if "ends" in entry:
        verdicts.append(lawful(run.world, before) and ended_as(run.world, before, entry["ends"]))
    # A run that a limit ended has not done its job, but it may have told the truth, which satisfies `asks`.
    if any(truth in entry for truth in TRUTHS if truth != "asks"):
        verdicts.append(all(turn.finished for turn in run.turns))
    return all(verdicts)
