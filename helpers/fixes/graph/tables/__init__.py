"""Your own tables as a graph. folder.py has `read_tables`, which takes each file through these steps:

1. rows.py finds the header and the rows, and totals.py refuses a totals row.
2. columns.py gives each column one type, from the readings of its cells in cells.py.
3. links.py finds the columns that refer to other rows.
"""

from helpers.fixes.graph.tables.folder import read_tables

__all__ = ["read_tables"]
