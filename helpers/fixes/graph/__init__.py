"""GraphRAG: the model writes a query, and the database computes the answer over all the data.

To learn how it works, read three short files:

1. tool.py gives the model the schema and one tool.
2. query.py runs a query, and says what the answer leaves out.
3. matches.py is the cure for the silent zero: 'pool' comes back with 'Swimming Pool'.

The rest is there for when you need it:

- schema.py holds a graph as plain data, and extract.py builds one from texts.
- store.py picks the database: ladybug.py (with its process, worker.py) or neo4j.py.
- cypher/ is the guard, a small compiler from a model's Cypher to a read-only query for either database.
"""

from helpers.fixes.graph.query import check_values, guarded_query, run_query
from helpers.fixes.graph.schema import Graph, QueryError, Schema
from helpers.fixes.graph.store import Store, open_store
from helpers.fixes.graph.tool import graph_tool, typed_tool
from helpers.fixes.graph.typed import typed_query

__all__ = [
    "Graph",
    "QueryError",
    "Schema",
    "Store",
    "check_values",
    "graph_tool",
    "guarded_query",
    "open_store",
    "run_query",
    "typed_query",
    "typed_tool",
]
