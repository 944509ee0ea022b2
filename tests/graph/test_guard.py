"""Whatever a model sends, the engine gets one read-only statement or nothing."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks._queries import read_queries
from helpers.errors import CourseError
from helpers.fixes.graph import Graph, QueryError, guarded_query
from helpers.fixes.graph.cypher import prepare
from helpers.fixes.graph.guard import Guard
from helpers.fixes.graph.neo4j import confined
from helpers.fixes.graph.query import with_fixed_order
from helpers.travel.graph import SCHEMA, sample_store

VALID = [query["cypher"] for query in read_queries("valid")]
CLAUSES = [
    "CREATE (:Hotel {name: 'x'})",
    "MERGE (:City {name: 'x'})",
    "SET h.rating = 5",
    "REMOVE h.rating",
    "DETACH DELETE h",
    "FOREACH (x IN [1] | DELETE h)",
    "DROP TABLE Hotel",
    "LOAD FROM 'in.csv'",
    "LOAD CSV FROM 'file:///in.csv' AS row",
    "COPY (MATCH (h) RETURN h) TO 'out.csv'",
    "EXPORT DATABASE 'out'",
    "ATTACH 'other' AS other",
    "INSTALL httpfs",
    "LOAD EXTENSION httpfs",
    "CALL timeout=0",
    "CALL db.labels()",
    "INSERT (h)",
    "USE system",
    "PROFILE",
]
WORDS = "|".join({clause.split()[0] for clause in CLAUSES} - {"CALL", "PROFILE"} | {"DELETE"})
FORBIDDEN = re.compile(rf"""(?i)\b({WORDS})\s+(?!AS|IN|ORDER|WHERE|RETURN|MATCH|WITH)[\w(]|[;'"\\]|//|/\*""")
TOO_BIG = [
    "UNWIND range(1, 50000000) AS n RETURN count(n)",
    "WITH 50000000 AS n RETURN size(range(1, n))",
    "RETURN size(range(-50000000, 1))",
    "WITH 'ab' AS s " + "WITH s + s AS s " * 40 + "RETURN size(s)",
    "WITH 'ab' AS s " + "WITH coalesce(s + s, '') AS s " * 40 + "RETURN size(s)",
    "WITH [1] AS s " + "WITH s + s AS s " * 40 + "RETURN size(s)",
    "WITH [1] AS s " + "WITH [s, s] AS s " * 40 + "RETURN size(s)",
    "WITH {a: 1} AS s " + "WITH {a: s, b: s} AS s " * 40 + "RETURN s",
    "WITH 'aaaaaaaaaa' AS s " + "WITH replace(s, 'a', s) AS s " * 8 + "RETURN size(s)",
    "WITH range(1, 999) AS r RETURN size([a IN r | [b IN r | [c IN r | 1]]])",
    "WITH range(1, 999) AS r RETURN [a IN r | {x: [b IN r | {x: [c IN r | 1]}]}]",
    "RETURN " + "(" * 1900 + "1" + ")" * 1900,
    "RETURN " + "NOT " * 990 + "true",
    "RETURN 1" + "0" * 400,
    "RETURN '" + "a" * 5000 + "'",
    "RETURN reduce(s = 'ab', x IN range(1, 40) | s + s)",
    "RETURN reduce(s = 'ab', x IN range(1, 40) | replace(s, 'a', 'aa'))",
    "RETURN " + "reduce(t = 0, x IN range(1, 999) | " * 40 + "1" + ")" * 40,
    "RETURN reduce(s = ['ab'], x IN range(1, 40) | [y IN s | y + y])",
    "WITH ['ab'] AS s " + "WITH [x IN s | x + x] AS s " * 40 + "RETURN s",
]
SLY = [
    "",
    "RETURN 1; RETURN 2",
    "EXPLAIN RETURN 1; MATCH (h) DELETE h",
    "MATCH (h) // note\nDELETE h RETURN 1",
    "MATCH (h) // note\rDELETE h RETURN 1",
    "MATCH (h) /* ' */ DELETE h /* ' */ RETURN 1",
    "MATCH (h) WITH h, 'a\\\\' AS s DELETE h RETURN 'b'",
    "MATCH (h:`Hotel`) RETURN {`a\\u0060: 1} DELETE h //`: 1}",
    "MATCH (h) \\u0044ELETE h RETURN 1",
    "RETURN apoc.cypher.runFirstColumn('MATCH (h) DELETE h', {})",
    "RETURN `apoc.util.sleep`(1000)",
    "RETURN current_setting('timeout')",
    "RETURN repeat('a', 1000000000)",
    "MATCH (h:Hotel {name: $name}) RETURN h",
    "RETURN '\\u0000', '\\ud800'",
]


def written(cypher):
    """What Neo4j would be sent. The embedded engine gets the same without the marks."""
    return confined(prepare(with_fixed_order(Guard(SCHEMA, cypher)))[0], "Mine")


@pytest.mark.parametrize(
    "cypher", [*SLY, *TOO_BIG, *(f"MATCH (h) {c} RETURN 1" for c in CLAUSES), *CLAUSES], ids=lambda c: c[:40]
)
def test_it_is_refused_before_any_engine_sees_it(cypher):
    with pytest.raises(QueryError):
        written(cypher)


@st.composite
def mangled(draw):
    """A valid query, with pieces cut out, or spliced in from other queries and from forbidden clauses."""
    pieces = re.findall(r"\w+|\W", draw(st.sampled_from(VALID)))
    extra = [*CLAUSES, *"'\"`\\;(){}[],*\n", "//", "/*", "*/", " null ", " h ", " 1 ", " [] ", " 'Spa' "]
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(pieces)))
        others = re.findall(r"\w+", draw(st.sampled_from(VALID)))
        pieces[place : place + draw(st.integers(0, 1))] = [
            draw(st.sampled_from(extra) | st.sampled_from(others))
        ]
    return "".join(pieces)


@settings(max_examples=1000)
@given(mangled() | st.text())
def test_what_gets_through_holds_nothing_forbidden(cypher):
    with suppress(QueryError):  # any other exception is a failure
        code = written(cypher)
        assert not FORBIDDEN.search(re.sub(r"`[^`]+`|'(Mine|_key)'", "", code).rstrip("; \n"))


@given(
    st.lists(
        st.sampled_from([*CLAUSES, *"'\"`\\;", "//", "{0}"])
        | st.text(st.characters(min_codepoint=1, max_codepoint=0xD7FF), max_size=4),
        max_size=8,
    )
)
def test_any_text_in_a_string_comes_back_as_that_text(parts):
    text = "".join(parts)
    assert guarded_query(sample_store(), f"RETURN {json.dumps(text)} AS text")["rows"] == [{"text": text}]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (Graph([("A", {"x": 1}), ("A", {"x": "1"})], []), "A.x holds '1'"),
        (Graph([("A", {"x": [[1]]})], []), "A.x holds"),
        (Graph([("A", {})], [(0, "A", 0)]), "both a label and"),
        (Graph([("A", {})], [(0, "R", 0, {"graph": 1})]), "Rename"),
        (Graph([("A", {})], [(0, "R", -1)]), "does not join"),
    ],
)
def test_a_graph_that_cannot_be_stored_is_named(graph, message):
    with pytest.raises(CourseError, match=message):
        graph.tables()
