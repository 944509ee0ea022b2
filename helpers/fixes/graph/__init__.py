"""GraphRAG: the model asks a question of a graph, and the database computes the answer over all the data.

To learn how it works, start with tool.py, which gives the model one of two tools:

1. typed/ lets the model fill in a small form, and writes the Cypher itself.
2. query.py runs the model's own Cypher, and says what the answer leaves out.

The rest is there for when you need it:

- schema.py holds a graph as plain data. tables/ builds one from tables, and extract.py (with replies.py)
  from texts.
- store.py picks the database: embedded.py (with its process, worker.py) or neo4j.py.
- A model's Cypher passes cypher.py (it only reads), limits.py (it is small), guard.py (it fits the schema,
  with shapes.py and values.py) and matches.py (its texts exist).
"""

from typing import TYPE_CHECKING, Any

from helpers.fixes.graph.query import check_values, guarded_query, run_query
from helpers.fixes.graph.schema import Graph, QueryError, Schema
from helpers.fixes.graph.store import Store, open_store
from helpers.fixes.graph.tool import graph_tool, typed_tool
from helpers.fixes.graph.typed import typed_query

if TYPE_CHECKING:
    from helpers.fixes.graph.tables import read_tables

__all__ = [
    "Graph",
    "QueryError",
    "Schema",
    "Store",
    "check_values",
    "graph_tool",
    "guarded_query",
    "open_store",
    "read_tables",
    "run_query",
    "typed_query",
    "typed_tool",
]


def __getattr__(name: str) -> Any:
    """Reading tables needs libraries that a program which only queries, such as the Lambda, does not have."""
    if name != "read_tables":
        raise AttributeError(name)
    from helpers.fixes.graph.tables import read_tables

    return read_tables
