from typing import Any

from helpers.fixes.graph.store import Store


def guarded_query(store: Store, cypher: str) -> dict[str, Any]:
    return run_query(store, cypher)


def run_query(store: Store, cypher: str) -> dict[str, Any]:
    return {"rows": store.run(cypher, rows=100)}
