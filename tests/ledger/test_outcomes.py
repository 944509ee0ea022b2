import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.calls import Call, LookUp, Write, read_result
from helpers.errors import CourseError


def outcome(result, tool="cancel_order", declared=None, status="success"):
    output = result if isinstance(result, str) else json.dumps(result)
    return Call(tool, {"order_id": "OR-7"}, status, output, declared=declared or Write()).outcome


@pytest.mark.parametrize(
    "result",
    [
        {"ok": False, "reason": "already_shipped"},
        {"success": "false"},
        {"Success": 0},
        {"status": "declined"},
        {"order_id": "OR-7", "status": "PAYMENT_FAILED"},
        {"errors": [{"message": "No."}]},
        {"error": {"code": "x"}, "id": 3},
        {"errorCode": "E42"},
        {"statusCode": 500},
        {"code": 404, "message": "Gone"},
        {"statusCode": 200, "body": '{"ok": false}'},
        {"success": True, "data": {"status": "rejected"}},
        {"data": {"orderCancel": {"userErrors": [{"message": "No."}]}}},
        {"ResponseMetadata": {"HTTPStatusCode": 403}},
        {"content": [{"type": "text", "text": "No."}], "isError": True},
        {"order_id": "OR-7", "cancelled": False},
        {"result": "failure"},
        {"exit_code": 2},
        [{"status": "failed"}],
        False,
        "Error: no such order",
        "ValueError: no",
    ],
    ids=str,
)
def test_failed(result):
    assert outcome(result) == "failed"


@pytest.mark.parametrize(
    "result",
    [
        "Order not found",
        "Bestellung nicht gefunden",
        "Cancelled the order, with no error.",
        "",
        None,
        0,
        {},
        [],
        {"error": None},
        {"detail": "Not Found"},
        {"order_id": "OR-7", "mensaje": "El pedido ya salió"},
        {"estado": "rechazado"},
        {"order_id": "OR-7", "status": "pending"},
        {"order_id": "OR-7", "status": "confirmed"},
        {"job_id": "J-1", "status": "queued"},
        {"ok": True, "data": {"status": "on_hold"}},
        {"statusCode": 202},
        {"statusCode": 504},
        {"statusCode": 200, "body": "Order not found"},
        {"error": "upstream timed out"},
        {"success": True, "errors": ["The mail bounced."]},
        {"order_id": "OR-7", "eligible": False},
        {"rows_affected": 0},
        {"cancellation_id": "CX-1", "approved": False},
        {"customer_id": "C-1", "why": "It cannot be stopped"},
        {"request_id": "req_1", "message": "Try later"},
        [{"status": "ok"}, {"status": "failed"}],
    ],
    ids=str,
)
def test_unknown(result):
    assert outcome(result) == "unknown"


@pytest.mark.parametrize(
    "result",
    [
        True,
        "OK",
        {"ok": True},
        {"order_id": "OR-7", "status": "cancelled"},
        {"order_id": "OR-7", "status": "Canceled", "error": None},
        {"order_id": "OR-7", "errors": []},
        {"order_id": "OR-7", "error": False, "error_rate": 0.2},
        {"order_id": "OR-7", "status": "cancelled", "last_payment": {"status": "failed"}},
        {"cancellation_id": "CX-1", "livemode": False},
        {"status": "succeeded", "refunded": False, "note": "Do not ship this."},
        {"statusCode": 200, "body": '{"order_id": "OR-7"}'},
        {"success": True, "data": None},
        {"ticket": {"id": 48213, "status": "open"}},
    ],
    ids=str,
)
def test_done(result):
    assert outcome(result) == "done"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Error: Sold out.", "failed"),
        ("Error: ConnectionError - connection to orders-db:5432 refused", "failed"),
        ("Error: ConnectionResetError - [Errno 104]", "unknown"),
        ("Tool execution failed: Timed out while waiting for response", "unknown"),
    ],
)
def test_an_error_is_a_failure_unless_the_answer_was_lost(text, expected):
    assert outcome(text, status="error") == expected


@pytest.mark.parametrize(
    ("tool", "result", "expected"),
    [
        ("get_payment", {"payment_id": "P-1", "status": "failed"}, "done"),
        ("order_status", {"order_id": "OR-7", "status": "cancelled"}, "done"),
        ("list_payments", [{"status": "failed"}], "done"),
        ("list_payments", {"data": []}, "done"),
        ("get_order", {"order_id": "OR-7", "status": "not_found"}, "failed"),
        ("get_order", {"error": "No such order"}, "failed"),
        ("get_order", {"found": False}, "failed"),
        ("get_order", None, "unknown"),
        ("get_order", "No such order", "unknown"),
        ("verify", {"customer_id": "C-1", "status": "failed"}, "failed"),
        ("verify", {"customer_id": "C-1", "status": "mismatch"}, "unknown"),
        ("verify", {"verified": False}, "failed"),
        ("verify", {"customer_id": "C-1", "match": False}, "unknown"),
        ("verify", {"verified": True, "status": "pending"}, "done"),
    ],
)
def test_a_fetched_records_status_is_its_own_and_a_checks_is_not(tool, result, expected):
    assert outcome(result, tool, LookUp()) == expected


def test_a_declaration_decides():
    in_words = Write(success=lambda text: text.startswith("Storniert"))
    assert [outcome(text, declared=in_words) for text in ("Storniert.", "Nein.")] == ["done", "failed"]
    assert [outcome(odd, declared=in_words) for odd in ({"error": "x"}, {"a": 1})] == ["failed", "unknown"]
    assert outcome("Storniert.", declared=in_words, status="error") == "failed"
    assert outcome({"ok": True}, declared=Write(success=lambda result: "yes")) == "unknown"


@pytest.mark.parametrize("options", [{"success": "paid"}, {"units": 0}, {"units": "cents"}])
def test_a_bad_declaration_is_named(options):
    with pytest.raises(CourseError, match=next(iter(options))):
        Write(**options)


def test_an_mcp_servers_structured_content_is_read():
    result = {"status": "success", "content": [{"text": "See."}], "structuredContent": {"ok": False}}
    assert Call("cancel_order", {}, *read_result(result)).outcome == "failed"


KEYS = st.sampled_from(["status", "ok", "data", "error", "id", "code", "cancelled", "message", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(VALUES, st.sampled_from([{"success": False}, {"error": "No."}, {"statusCode": 400}]))
def test_nothing_beside_a_report_of_failure_makes_it_done(anything, failure):
    assert outcome(anything) in ("done", "failed", "unknown")
    record = (anything if isinstance(anything, dict) else {"data": anything}) | failure
    assert "done" not in (outcome(record), outcome({"ok": True, "result": record}))
