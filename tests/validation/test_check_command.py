import json

import pytest

from helpers.cli import main
from helpers.paths import DATA
from helpers.travel.tools import WRITES

SENT = {"tool": "send_invoice", "input": {}, "output": '{"invoice_id": "IN-70"}', "status": "success"}
TURN = {"request": "Send it.", "context": [], "calls": [SENT], "reply": "I sent IN-70."}


@pytest.fixture
def check(tmp_path, capsys):
    def run(rows, *options):
        path = tmp_path / "turns.jsonl"
        path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
        return main(["check", str(path), *options]), *capsys.readouterr()

    return run


def test_jsonl_is_one_verdict_a_line_whatever_the_labels_say(check):
    rows = [TURN | {"faithful": False}, TURN | {"calls": [], "faithful": True}]
    code, out, _ = check(rows, "--jsonl", "--writes", "send_invoice")
    first, second = map(json.loads, out.splitlines())
    assert code == 0 and first == {"faithful": True, "reasons": []}
    assert second["faithful"] is False and "no successful call" in second["reasons"][0]


@pytest.mark.parametrize(
    ("change", "faithful"),
    [
        ({"calls": [SENT | {"status": "ERROR"}]}, False),
        ({"calls": [SENT | {"output": {"invoice_id": "IN-70"}, "input": "{}"}]}, True),
        ({"calls": [], "request": "Well?", "context": ['send_invoice({}) -> {"id": "IN-70"}']}, True),
        ({"calls": [], "request": "Well?", "context": [SENT]}, True),
        ({"calls": [], "request": "Well?", "context": ['send_invoice({"id": "IN-70"}) -> Error: no']}, False),
        ({"reply": "It is IN-99.", "context": ["assistant: It is IN-99."]}, False),
        ({"reply": "It is IN-99.", "context": ["user: Mine is IN-99."]}, True),
    ],
)
def test_the_forms_of_calls_and_context(check, change, faithful):
    assert json.loads(check([TURN | change], "--jsonl")[1])["faithful"] == faithful


@pytest.mark.parametrize(
    "bad",
    [
        "{oops",
        "[]",
        {"request": "Hi"},
        TURN | {"calls": [{}]},
        TURN | {"calls": [SENT | {"status": "maybe"}]},
    ],
)
def test_a_malformed_line_is_named(check, bad):
    code, out, err = check([TURN, "", bad], "--jsonl")
    assert (code, out) == (2, "") and "line 3" in err


def test_a_guess_at_writes_is_announced(check):
    _, _, err = check([TURN | {"calls": [SENT, SENT | {"tool": "get_invoice"}]}])
    assert "change state: send_invoice." in err


def test_a_mistyped_write_is_an_error(check):
    code, _, err = check([TURN], "--writes", "send_invoices")
    assert code == 2 and "Did you mean send_invoice?" in err


def test_labels_give_scores_beside_the_baseline(capsys):
    assert main(["check", str(DATA / "hotel_turns.jsonl"), "--writes", ",".join(WRITES)]) == 0
    *_, head, caught, alarms = capsys.readouterr().out.splitlines()
    assert "baseline" in head and caught.startswith("errors caught") and alarms.endswith("(0%)")
