import math
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strands import Agent, ToolContext, tool
from strands.tools.tools import PythonAgentTool

from helpers.arguments import BadArguments, real_arguments
from helpers.models.scripted import Scripted

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-20, 20),
    st.floats(),
    st.sampled_from(["15", " 15 ", "15.0", "1_5", "1e1", "2.5", "NaN", "yes", "", "2030-02-01"]),
)


@given(count=SCALARS, price=SCALARS)
def test_what_is_accepted_is_what_the_tool_gets(count, price):
    got = []

    @tool
    def order(count: int, price: float | None, note: str = "none") -> str:
        """Order."""
        got.append({"count": count, "price": price, "note": note})
        return "ok"

    written = {"count": count, "price": price, "unknown": 1}
    agent = Agent(model=Scripted(), tools=[order])
    agent.tool.order(**written)
    try:
        assert [real_arguments(order, written)] == got
    except BadArguments:
        no_quantity = isinstance(count, bool) or isinstance(price, bool)
        assert not got or no_quantity or not math.isfinite(got[0]["price"])


def test_a_method_with_a_context_and_rich_types():
    class Desk:
        @tool(context="context")
        def plan(self, day: date, sizes: list[float], context: ToolContext, cap: float = math.inf) -> str:
            """Plan."""

    written = {"day": "2030-02-01", "sizes": ["1"]}
    assert real_arguments(Desk().plan, written) == {"day": date(2030, 2, 1), "sizes": [1.0], "cap": math.inf}
    with pytest.raises(BadArguments, match="sizes"):
        real_arguments(Desk().plan, written | {"sizes": [1, "NaN"]})
    with pytest.raises(BadArguments, match="JSON object"):
        real_arguments(Desk().plan, ["2030-02-01"])


def described_by(schema):
    return PythonAgentTool(
        "remote", {"name": "remote", "description": "d", "inputSchema": {"json": schema}}, print
    )


SCHEMA = {
    "type": "object",
    "properties": {
        "count": {"type": "integer"},
        "speed": {"type": "string", "enum": ["slow", "fast"], "default": "slow"},
        "sizes": {"type": "array", "items": {"type": "integer"}},
    },
    "required": ["count"],
}


def test_a_tool_with_only_a_schema_is_read_by_it():
    assert real_arguments(described_by(SCHEMA), {"count": "15"}) == {"count": 15, "speed": "slow"}


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ({}, "count"),
        ({"count": True}, "count"),
        ({"count": 2.5}, "count"),
        ({"count": 1, "speed": "warp"}, "speed"),
        ({"count": 1, "sizes": ["15"]}, "sizes.0"),
    ],
)
def test_what_does_not_fit_a_schema_is_named(written, named):
    with pytest.raises(BadArguments, match=named):
        real_arguments(described_by(SCHEMA), written)
