"""The FAQ text of each hotel, made from the table. It has every fact in the graph, and some prose."""

import random
import re
from collections.abc import Iterable

from helpers.paths import DATA
from helpers.travel.hotels import Hotel

FAQS = DATA / "hotel_faqs.md"


def sample_faqs() -> list[str]:
    """One text for each sample hotel, in the table's order."""
    return re.split(r"\n\n(?=# )", FAQS.read_text(encoding="utf-8").strip())


def write_faqs(hotels: Iterable[Hotel], seed: int = 0) -> list[str]:
    rng = random.Random(seed)
    return [
        f"# {hotel.name}\n\n"
        f"Where is the hotel? {rng.choice(['It is', 'You will find it'])} in {hotel.city}, {hotel.country}.\n"
        f"What is its rating? {rng.choice(['Guests give it', 'It is rated'])} {hotel.rating} out of 5.\n"
        f"What amenities does it have? {', '.join(hotel.amenities)}.\n"
        f"What do rooms cost a night? {', '.join(f'{room.type} ${room.price}' for room in hotel.rooms)}.\n\n"
        f"What is it like? {hotel.about}"
        for hotel in hotels
    ]
