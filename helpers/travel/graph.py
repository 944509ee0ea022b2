"""The hotels as a graph, and the tool that queries it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Lock
from typing import Any

from strands.tools.decorator import DecoratedFunctionTool

from helpers.fixes.graph import Graph, Schema, Store, open_store
from helpers.fixes.graph.store import NEO4J_SETTINGS
from helpers.fixes.graph.tool import lazy_typed_tool
from helpers.settings import setting
from helpers.travel.hotels import Hotel, sample_hotels

SCHEMA = Schema(
    {
        "Hotel": {"name": "text", "rating": "float"},
        "City": {"name": "text"},
        "Country": {"name": "text"},
        "Amenity": {"name": "text"},
        "Room": {"type": "text", "price": "integer"},
    },
    (
        ("Hotel", "IN_CITY", "City"),
        ("City", "IN_COUNTRY", "Country"),
        ("Hotel", "HAS_AMENITY", "Amenity"),
        ("Hotel", "HAS_ROOM", "Room"),
    ),
)
_OPENING = Lock()


@dataclass(frozen=True)
class Listing:
    """A hotel as the graph needs it. In a reader's own table, anything but the name may be missing."""

    properties: Mapping[str, Any]
    city: str | None
    country: str | None
    amenities: Iterable[str]
    rooms: Iterable[dict[str, Any]]


def hotel_graph(hotels: Iterable[Hotel | Listing]) -> Graph:
    """Hotels share their cities, countries and amenities. Each has rooms of its own."""
    nodes: list[tuple[str, Mapping[str, Any]]] = []
    edges: dict[tuple[int, str, int], None] = {}
    known: dict[tuple[str, ...], int] = {}

    def node(label: str, properties: Mapping[str, Any]) -> int:
        nodes.append((label, properties))
        return len(nodes) - 1

    def shared(label: str, name: str, within: str | None = None) -> int:
        if (key := (label, name, within or "")) not in known:
            known[key] = node(label, {"name": name})
        return known[key]

    for hotel in hotels:
        if isinstance(hotel, Hotel):
            facts = {"name": hotel.name, "rating": hotel.rating}
            hotel = Listing(facts, hotel.city, hotel.country, hotel.amenities, map(vars, hotel.rooms))
        here = node("Hotel", hotel.properties)
        city = shared("City", hotel.city, within=hotel.country) if hotel.city else None
        if city is not None:
            edges[here, "IN_CITY", city] = None
        if hotel.country:
            edges[here if city is None else city, "IN_COUNTRY", shared("Country", hotel.country)] = None
        for amenity in hotel.amenities:
            edges[here, "HAS_AMENITY", shared("Amenity", amenity)] = None
        for room in hotel.rooms:
            edges[here, "HAS_ROOM", node("Room", room)] = None
    return Graph(nodes, list(edges))


def sample_store() -> Store:
    """The sample hotels' store. Queries cannot change it, so every agent in the process shares it."""
    with _OPENING:
        return _open_for(tuple(map(setting, NEO4J_SETTINGS)))


@lru_cache(maxsize=1)
def _open_for(settings: tuple[str | None, ...]) -> Store:
    return open_store(hotel_graph(sample_hotels()), "sample")


def hotel_graph_tool(store: Callable[[], Store] = sample_store) -> DecoratedFunctionTool:
    """`query_records`. It asks for the store at each query, so making the tool opens nothing."""
    return lazy_typed_tool(SCHEMA, store, "hotels", _shown_values())


@cache
def _shown_values() -> dict[str, list[str]]:
    """With these in front of it, a model writes Gym for "fitness centre" and United States for "USA"."""
    hotels = sample_hotels()
    return {
        "Country.name": sorted({hotel.country for hotel in hotels}),
        "Amenity.name": sorted({amenity for hotel in hotels for amenity in hotel.amenities}),
        "Room.type": sorted({room.type for hotel in hotels for room in hotel.rooms}),
    }
