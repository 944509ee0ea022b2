import json
import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strands import Agent, tool
from strands.hooks import BeforeToolCallEvent
from strands.tools.executors import SequentialToolExecutor

from helpers.harness import AuditLog, Mask
from helpers.models.scripted import Scripted, Use

PEOPLE = ["Ana Silva", "ana silva", "SILVA", "Will May", "Paris", "O'Brien-Smith", "Zoë", "李明", "Jo"]
CONTACTS = [
    "ana.silva+trip@example.com",
    "BK-1001@example.com",
    "2030-02-01@example.com",
    "ana at example dot com",
]
PHONES = [
    "+1 (415) 555-0132",
    "415.555.0132",
    "4155550132",
    "555-0132",
    "06 12 34 56 78",
    "+44 20 7946 0958",
    "TEL-555-0132",
    "FR-06 12 34 56 78",
    "US-415 555 0132",
    "US-415 (555) 0132",
    "٤١٥٥٥٥٠١٣٢",
]
CARDS = [
    "4111111111111111",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "3782 822463 10005",
    "CC-4111 1111 1111 1111",
    "CC-4111 - 1111 - 1111 - 1111",
    "$4111 1111 1111 1111",
    "$4111111111111111",
    "4111\n1111\n1111\n1111",
    "12/30 cvv 123",
]
KEYS = ["sk-proj-" + "a1B2" * 8, "AKIA" + "EXAMPLE0" * 2, "Bearer abc.def.ghi", "hunter2"]
SECRETS = PEOPLE + CONTACTS + PHONES + CARDS + KEYS

words = st.text(string.ascii_letters + "éßøЖ李'-", min_size=1, max_size=12)
spaced_digits = st.builds(
    lambda start, groups, gap: start + gap.join(groups),
    st.sampled_from(["", "+", "tel:", "#"]),
    st.lists(st.text(string.digits, min_size=3, max_size=4), min_size=3, max_size=5),
    st.sampled_from(["", " ", "-", ".", " - ", "\u00a0", "/"]),
)
secrets = (
    st.sampled_from(SECRETS)
    | st.lists(words, min_size=1, max_size=3).map(" ".join)
    | spaced_digits
    | st.emails()
)


@pytest.mark.parametrize("secret", SECRETS)
def test_nothing_of_a_secret_stays(secret):
    assert (
        Mask()(f"Pay $960.00 for BK-1001, for {secret} on 2030-02-01.")
        == "*** $960.00 *** BK-1001 *** 2030-02-01"
    )


@pytest.mark.parametrize("number", [4111111111111111, 4155550132, 4155550132.0, 0.4155550132, float("nan")])
@pytest.mark.parametrize("field", ["amount", "guests", "id"])
def test_a_long_number_is_no_amount(field, number):
    assert Mask()({field: number}, ["guests"]) == {field: "***"}


def test_ids_dates_amounts_and_counts_stay():
    record = {"booking_id": "BK-1001", "day": "2030-02-01", "total": 1440.5, "guests": 15, "status": "paid"}
    assert Mask(public={"paid"})(record, ["booking_id", "day", "guests"]) == record
    assert (
        Mask()("(BK-1001), 2030-02-01 - 2030-02-04: €12,500.") == "BK-1001 2030-02-01 *** 2030-02-04 €12,500"
    )
    assert Mask()("BK-1001 2030-02-01 BK-1002 (2 guests)") == "BK-1001 2030-02-01 BK-1002 ***"
    assert Mask()({"amount": "480.50", "id": "5550132"}) == {"amount": "480.50", "id": "***"}
    assert Mask(ids=r"inv_\d+")("Resend inv_204.") == "*** inv_204"


def test_a_personal_field_goes_whatever_its_shape():
    record = {"guest_name": "Grand Hotel", "date_of_birth": "1990-05-17", "card": {"id": 42}}
    assert set(Mask(public={"Grand Hotel"})(record, record).values()) == {"***"}


def test_a_number_spelled_as_a_list_and_a_name_used_as_a_field_go():
    assert Mask()({"total": [41, 11, 11], "ana_silva": 2}) == {"total": ["***"] * 3, "***": "***"}


def test_a_huge_or_deep_value_gives_a_small_one():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert len(json.dumps(Mask()([deep, "word " * 100_000, *range(100_000)]))) < 500


def logged(secret):
    """The line for a request that puts the secret in every place where text can be."""

    @tool
    def look_up(note: str) -> dict:
        """Look something up."""
        return {"note": note, note: 1, "id": [note, {"status": note}]}

    @tool
    def tell(note: str) -> str:
        """Answer in words."""
        return f"Noted: {note}"

    @tool
    def fail(note: str) -> str:
        """Fail."""
        raise ValueError(f"Nothing for {note}")

    @tool
    def refuse(note: str) -> str:
        """Never runs."""

    def refusing(event):
        if event.tool_use["name"] == "refuse":
            event.cancel_tool = f"Not for {secret}"

    uses = [Use(name, {"note": secret}) for name in ("look_up", "tell", "fail", "refuse")]
    lines = []
    audit = AuditLog(lines.append, conversation="one")
    agent = Agent(
        model=Scripted([*uses, Use("tell", {secret + "_": 1})], f"Goodbye, {secret}"),
        tools=[look_up, tell, fail, refuse],
        plugins=[audit],
        callback_handler=None,
        tool_executor=SequentialToolExecutor(),
    )
    agent.add_hook(refusing, BeforeToolCallEvent)
    assert secret.strip() in audit.ask(f"I am {secret}").reply
    (line,) = lines
    return re.sub(r'"(time|seconds|\w+_tokens)": [^,]+', "", line)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(secrets.filter(lambda secret: secret not in ("note", "id", "status", "total", "fee", "paid", "cost")))
def test_the_line_is_the_same_whatever_the_secret(secret):
    """A line that does not depend on the secret cannot give away any part of it, in any letter case."""
    assert logged(secret) == logged("x")


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.recursive(secrets, lambda inner: st.lists(inner) | st.dictionaries(st.just("id"), inner), max_leaves=6)
)
def test_no_nesting_lets_a_secret_through(value):
    assert not re.search(r"\w", json.dumps(Mask()(value)).replace('"id"', ""))
