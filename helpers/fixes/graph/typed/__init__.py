"""The typed query: a model fills in a small form, and code writes the Cypher. Start with query.py.

- fields.py finds a field in the schema, and the path that leads to it.
- filters.py reads a filter's value, and is the cure for the silent zero.
- writer.py writes the patterns and the conditions.
- wording.py puts the result in a sentence that repeats the question that was answered.
"""

from helpers.fixes.graph.typed.query import COMPUTES, Result, typed_query

__all__ = ["COMPUTES", "Result", "typed_query"]
