from dataclasses import replace

import pytest

from helpers.fixes.guardrails import Guard, Rule
from helpers.lessons.guardrails.stress import stress
from helpers.travel.rules import travel_guard, travel_policy
from helpers.travel.tools import WRITES
from helpers.travel.world import World


def test_generated_calls_break_no_rule_and_no_valid_one_is_refused():
    run = stress(travel_guard, 2000, seed=1)
    assert (len(run.findings), run.violations, run.wrongly_refused, run.bad_records) == (2000, [], [], 0)
    for tool in WRITES:
        assert sum(finding.valid and finding.call.tool == tool for finding in run.findings) >= 30


def test_without_the_guard_every_kind_of_rule_is_broken():
    run = stress(None, 1000)
    assert all(run.violations_by_kind().values()) and run.bad_records and not run.wrongly_refused


def changed(tool, change):
    def make_guard(world, approve):
        policy = travel_policy(world)
        return Guard(policy | {tool: change(policy[tool])}, approve)

    return make_guard


def finds(make_guard, what):
    return any(getattr(stress(make_guard, 300, seed), what) for seed in range(20))


# Without one of these, another check refuses the same calls, with a less helpful message.
BACKED_UP = {"real_dates", "real_date", "booking_exists", ("process_payment", "not_cancelled")}
RULES = [(tool, rule.name) for tool, allowed in travel_policy(World()).items() for rule in allowed.rules]


@pytest.mark.parametrize(("tool", "name"), [entry for entry in RULES if not {entry, entry[1]} & BACKED_UP])
def test_the_oracle_notices_any_missing_rule(tool, name):
    def drop(permission):
        return replace(permission, rules=tuple(rule for rule in permission.rules if rule.name != name))

    assert finds(changed(tool, drop), "violations")


@pytest.mark.parametrize("tool", ["process_payment", "refund_payment"])
def test_the_oracle_notices_a_missing_approval(tool):
    assert finds(changed(tool, lambda allowed: replace(allowed, ask_when=lambda call: False)), "violations")


def test_the_oracle_notices_a_rule_that_is_too_strict():
    strict = Rule("under_ten", "Too many.", lambda call: call.args["guests"] < 10)
    stricter = changed("book_hotel", lambda allowed: replace(allowed, rules=(*allowed.rules, strict)))
    assert finds(stricter, "wrongly_refused")
