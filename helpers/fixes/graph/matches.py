from helpers.fixes.graph.store import Store


def check_values(store: Store, cypher: str) -> None:
    raise NotImplementedError
