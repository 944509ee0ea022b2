"""Questions about the hotels. Each can be put in words, in Cypher, or straight to any list of hotels."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from statistics import mean
from typing import Any

from helpers.travel.cities import CITIES
from helpers.travel.hotels import Hotel, sample_hotels
from helpers.travel.invent import ABOUT, AMENITIES
from helpers.travel.lookup import fold

Answer = frozenset[Any]  # every name and number in the answer; empty when the data has none
PER_KIND = 20
_fold = lru_cache(fold)
BEST = "WITH max(h.rating) AS best {match} WHERE h.rating = best"


def _best(hotels: Sequence[Hotel]) -> list[Hotel]:
    top = max(hotel.rating for hotel in hotels)
    return [hotel for hotel in hotels if hotel.rating == top]


@dataclass(frozen=True)
class Measure:
    words: str  # {} is where the filters go
    cypher: str  # follows a MATCH that binds h
    of: Callable[[Sequence[Hotel]], list[Any]]


MEASURES = {
    "count": Measure(
        "How many hotels are there{}?",
        "RETURN count(h) AS hotels",
        lambda hotels: [len(hotels)],
    ),
    "average": Measure(
        "What is the average rating of the hotels{}?",
        "RETURN round(avg(h.rating), 2) AS average",
        lambda hotels: [round(mean(hotel.rating for hotel in hotels) + 1e-9, 2)],  # half up, as Cypher rounds
    ),
    "ranking": Measure(
        "Which is the best-rated hotel{}?",
        f"{BEST} RETURN h.name AS hotel",
        lambda hotels: [hotel.name for hotel in _best(hotels)],
    ),
    "multi-hop": Measure(
        "Which is the best-rated hotel{}, and what are its rooms and prices?",
        f"{BEST} MATCH (h)-[:HAS_ROOM]->(r) "
        "RETURN h.name AS hotel, r.type AS room, r.price AS price ORDER BY price",
        lambda hotels: [
            cell for h in _best(hotels) for room in h.rooms for cell in (h.name, room.type, room.price)
        ],
    ),
    "list": Measure(
        "Which hotels are there{}?",
        "RETURN h.name AS hotel ORDER BY hotel",
        lambda hotels: [hotel.name for hotel in hotels],
    ),
}


@dataclass(frozen=True)
class Question:
    measure: str  # a key of MEASURES
    place: str = ""
    amenity: str = ""

    @property
    def kind(self) -> str:
        return self.measure if self.answer(sample_hotels()) else "no answer"

    @property
    def text(self) -> str:
        filters = f" in {self.place}" * bool(self.place) + f" with {self.amenity}" * bool(self.amenity)
        return MEASURES[self.measure].words.format(filters)

    @property
    def cypher(self) -> str:
        """The reference query: what a model that knows Cypher and the graph's values would write."""
        label = "City)-[:IN_COUNTRY]->(:Country" if any(c.country == self.place for c in CITIES) else "City"
        links = [f"-[:IN_CITY]->(:{label} {{name: {_quote(self.place)}}})"] * bool(self.place)
        links += [f"-[:HAS_AMENITY]->(:Amenity {{name: {_quote(self.amenity)}}})"] * bool(self.amenity)
        match = "MATCH (h:Hotel)" + ", (h)".join(links)
        return f"{match} {MEASURES[self.measure].cypher.format(match=match)}"

    def answer(self, hotels: Sequence[Hotel]) -> Answer:
        """What a reader who makes no mistakes would answer, knowing only these hotels."""
        return frozenset(self.cells(hotels))

    def cells(self, hotels: Sequence[Hotel]) -> list[Any]:
        place, amenity = _fold(self.place), _fold(self.amenity)
        fitting = [
            hotel
            for hotel in hotels
            if (not place or place in (_fold(hotel.city), _fold(hotel.country)))
            and (not amenity or any(amenity in _fold(name) for name in hotel.amenities))
        ]
        return MEASURES[self.measure].of(fitting) if fitting or self.measure == "count" else []

    def accepts(self, answer: Answer, hotels: Sequence[Hotel]) -> bool:
        return answer == self.answer(hotels)


@dataclass(frozen=True)
class OpenQuestion:
    """One that only the prose answers. It shares few words with that prose, and any fitting hotel will do."""

    about: str  # a key of ABOUT
    kind = "open"
    cypher = None

    @property
    def text(self) -> str:
        return f"Which hotel would suit {ABOUT[self.about]}?"

    def answer(self, hotels: Sequence[Hotel]) -> Answer:
        return frozenset(hotel.name for hotel in hotels if hotel.about == self.about)

    def accepts(self, answer: Answer, hotels: Sequence[Hotel]) -> bool:
        return bool(answer) and answer <= self.answer(hotels)


def generate_questions(seed: int = 0) -> list[Question | OpenQuestion]:
    """Twenty of each kind. Half of the computed ones are about a few hotels, to give retrieval a chance."""
    rng = random.Random(seed)
    cities = [city.name for city in CITIES]
    broad = [*product(cities, [""]), *product([""], AMENITIES)]
    narrow = [pair for pair in product(cities, AMENITIES) if Question("list", *pair).answer(sample_hotels())]
    questions: list[Question | OpenQuestion] = [
        Question(measure, *filters)
        for measure in ("count", "average", "ranking", "multi-hop")
        for filters in (*rng.sample(broad, PER_KIND // 2), *rng.sample(narrow, PER_KIND // 2))
    ]
    places = "Antarctica Oslo Lima Nairobi Seoul Dublin Toronto Iceland Mumbai Vienna Havana Porto Osaka Lyon"
    amenities = ("Casino", "Golf Course", "Ski Storage", "Helipad", "Bowling Alley", "Private Beach")
    questions += [Question("list", place) for place in places.split()]
    questions += [Question("list", "", amenity) for amenity in amenities]
    return questions + [OpenQuestion(about) for about in ABOUT]


def _quote(text: str) -> str:
    return json.dumps(text) if "'" in text else f"'{text}'"
