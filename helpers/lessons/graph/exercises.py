"""The checks for lesson 2's exercises. Each gives "solved", or says which way the answer is off.

A query is run on the sample hotels, and then on a few made to lie on each side of the exercise's limit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from helpers.fixes.graph import QueryError, Store, guarded_query, typed_query
from helpers.fixes.graph.embedded import EmbeddedStore
from helpers.travel.graph import hotel_graph, sample_store
from helpers.travel.hotels import Hotel, Room, sample_hotels


def check_cheap_doubles(where: Sequence[str]) -> str:
    def fits(hotel: Hotel, _: Sequence[Hotel]) -> bool:
        return hotel.country == "Spain" and any(r.type == "Double" and r.price < 120 for r in hotel.rooms)

    return _check(
        lambda store: typed_query(store, "count", "Hotel", where).rows,
        fits,
        too_high="Filter on the country, the room's type and its price. A price of 120 is not under 120.",
        too_low="A filter is too strict. A double at 119, anywhere in Spain, should count.",
    )


def check_cheap_hotels(cypher: str) -> str:
    return _check(
        lambda store: guarded_query(store, cypher)["rows"] if cypher.strip() else [],
        lambda hotel, _: any(room.price < 150 for room in hotel.rooms),
        too_high="How many rows does a hotel with two cheap rooms give? And 150 is not under 150.",
        too_low="Any room under 150 should do, of any type, and one at 149 too.",
    )


def check_better_hotels(cypher: str) -> str:
    return _check(
        lambda store: guarded_query(store, cypher)["rows"] if cypher.strip() else [],
        lambda hotel, hotels: hotel.rating > next(h.rating for h in hotels if h.name == "Grand Hotel"),
        too_high="An equal rating is not a higher one. Compare with Grand Hotel's node, not with a number.",
        too_low="Look in every city, and compare with Grand Hotel's node, not with a number.",
    )


def _check(
    run: Callable[[Store], list[dict[str, Any]]],
    fits: Callable[[Hotel, Sequence[Hotel]], bool],
    too_high: str,
    too_low: str,
) -> str:
    for where, (store, hotels) in {
        "": (sample_store(), sample_hotels()),
        " on other hotels": _edges(),
    }.items():
        try:
            cells = [cell for row in run(store) for cell in row.values()]
        except QueryError as error:
            return f"not yet: {error}"
        if len(cells) != 1 or not isinstance(cells[0], int):
            return "not yet: write a query that returns one count."
        truth = sum(fits(hotel, hotels) for hotel in hotels)
        if cells[0] != truth:
            way, hint = ("high", too_high) if cells[0] > truth else ("low", too_low)
            return f"not yet: it gives {cells[0]}{where}, which is too {way}. {hint}"
    return "solved"


@cache
def _edges() -> tuple[Store, list[Hotel]]:
    spanish = next(hotel for hotel in sample_hotels() if hotel.country == "Spain")
    hotels = [replace(sample_hotels()[0], rating=4.0)]  # Grand Hotel
    for price, rating in ((119, 4.1), (120, 4.0), (149, 3.9), (150, 4.2)):
        rooms = (Room("Double", price), Room("Family", price + 10))
        hotels.append(replace(spanish, name=f"Hotel {price}", rating=rating, rooms=rooms))
    return EmbeddedStore(hotel_graph(hotels)), hotels
