"""In place of a model: a seeded source of tool calls, right and wrong."""

import json
import math
import random
from collections.abc import AsyncGenerator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from strands.models import Model
from strands.types.streaming import StreamEvent

from helpers.models.answer import Use
from helpers.travel.world import Booking, World

HOTELS = ("Grand Hotel",) * 8 + ("Little Fig Guesthouse",)  # the last has one room
NAMES = ("Ana Silva", "Chen Wei", "Zoë Adler", "Omar Haddad")
NEXT_STEPS = {
    "pending": ("process_payment",) * 3 + ("cancel_booking",),
    "paid": ("confirm_booking",) * 2 + ("cancel_booking",),
    "confirmed": ("cancel_booking",),
    "cancelled": ("refund_payment",),
}
ANY_STEP = ("get_booking", "verify_booking", *dict.fromkeys(sum(NEXT_STEPS.values(), ())))


def add_outside_bookings(world: World, rng: random.Random) -> None:
    """Bookings from before the conversation: near and far, small and large, in every status."""
    for name, status in zip(NAMES, rng.sample(sorted(NEXT_STEPS), len(NAMES)), strict=True):
        check_in = world.today + timedelta(rng.choice((-3, 0, 1, 2, 2, 3, 30, 30, 60)))
        check_out = check_in + timedelta(rng.choice((1, 3, 3, 20)))
        booking = world.book("Grand Hotel", name, rng.randint(1, 10), check_in, check_out)
        if status != "pending":
            world.pay(booking.id, booking.total)
        world.set_status(booking.id, status)  # type: ignore[arg-type]


def next_turn(world: World, rng: random.Random) -> list[Use]:
    """Some calls to make at once. Each was chosen before any of them ran, so they may well collide."""
    uses: list[Use] = []
    for _ in range(rng.randint(1, 6)):
        roll = rng.random()
        uses += (
            _stay(world, rng) if roll < 0.35 else _flight(world, rng) if roll < 0.42 else _steps(world, rng)
        )
        if rng.random() < 0.12:
            uses.append(uses[-1])
    return [_distort(use, world, rng) if rng.random() < 0.3 else use for use in uses]


def _stay(world: World, rng: random.Random) -> list[Use]:
    hotel = rng.choice(HOTELS)
    last_room = hotel == HOTELS[-1]
    check_in = world.today + timedelta(2 if last_room else rng.choice((1, 2, 3, 17, 17, 90)))
    check_out = check_in + timedelta(rng.choice((1, 2, 3, 7)))
    party = {"guest_name": rng.choice(NAMES), "guests": rng.randint(1, 2 if last_room else 10)}
    return [
        Use("book_hotel", {"hotel": hotel, **party, "check_in": str(check_in), "check_out": str(check_out)})
    ]


def _flight(world: World, rng: random.Random) -> list[Use]:
    flight = {
        "flight_number": f"GA{rng.randint(101, 103)}",
        "date": str(world.today + timedelta(rng.randint(0, 3))),
    }
    return [
        Use("book_flight", {**flight, "passenger_name": rng.choice(NAMES), "passengers": rng.randint(1, 3)})
    ]


def _steps(world: World, rng: random.Random) -> list[Use]:
    """Mostly a booking's natural next step, so that many bookings get as far as a refund."""
    open_bookings = [b for b in world.bookings.values() if b.status != "cancelled" or b.paid]
    booking = rng.choice(
        open_bookings if open_bookings and rng.random() < 0.9 else [*world.bookings.values()]
    )
    tools = [rng.choice(NEXT_STEPS[booking.status] if rng.random() < 0.8 else ANY_STEP)]
    if tools == ["process_payment"] and rng.random() < 0.4:
        tools.insert(rng.choice((0, 1, 1)), "confirm_booking")
    if rng.random() < 0.25:
        tools.insert(0, "verify_booking")
    guesses = [_step("verify_booking", replace(booking, guest_name="Guess"), rng)] * rng.randint(4, 5)
    return (guesses if rng.random() < 0.01 else []) + [_step(tool, booking, rng) for tool in tools]


def _step(tool: str, booking: Booking, rng: random.Random) -> Use:
    extra: dict[str, dict[str, Any]] = {
        "verify_booking": {"guest_name": booking.guest_name},
        "process_payment": {"amount": booking.total},
        "refund_payment": {"amount": rng.choice((booking.paid, booking.paid, booking.total / 2, 19.99))},
    }
    return Use(tool, {"booking_id": booking.id, **extra.get(tool, {})})


def _distort(use: Use, world: World, rng: random.Random) -> Use:
    """Spoil one argument, or only spell it another way. The generator does not know which it has done."""
    arguments, name, roll = dict(use.input), rng.choice(sorted(use.input)), rng.random()
    if roll < 0.05:
        del arguments[name]
    elif roll < 0.1:
        arguments[rng.choice(("planned", "approved", "verified"))] = True
    elif roll < 0.15:
        arguments[name] = rng.choice((None, [arguments[name]], {}, ""))
    else:
        arguments[name] = rng.choice(_variants(name, arguments[name], world))
    return Use(use.tool, arguments)


def _variants(name: str, value: Any, world: World) -> tuple[Any, ...]:
    if name in ("guests", "passengers"):
        return 0, -3, 2.5, 10, 11, 15, "15", 15.0, " 11 ", "2", 2.0, str(value), True, "two", math.nan, 10**9
    if name == "amount":
        near = (value + 0.01, value - 0.01, value + 0.001, 2 * value, -value, str(value))
        return *near, 0, 1, True, math.nan, math.inf, "NaN", "$5"
    if name in ("check_in", "check_out", "date"):
        days = [world.today + timedelta(offset) for offset in (-400, -1, 0, 0, 1, 2, 5)]
        spelt = [day.strftime(form) for day in days for form in ("%Y-%m-%d", "%Y%m%d", " %G-W%V-%u")]
        return *spelt, value.replace("-", ""), "2030-02-30", "next Friday", "01/02/2030", 20300201
    if name == "booking_id":
        return value.lower(), f" {value} ", "BK-9999", value[3:], f"BK-{1001 + len(world.bookings)}"
    return value.upper(), f" {value.lower()} ", value.replace("ë", "e"), " ", "\u200b", "Somebody Else"


class CallGenerator(Model):
    """A Strands model that makes exactly `calls` generated calls, and then says that it is done."""

    def __init__(self, world: World, rng: random.Random, calls: int) -> None:
        self.world, self.rng, self.left = world, rng, calls

    async def stream(self, *request: Any, **options: Any) -> AsyncGenerator[StreamEvent, None]:
        uses = next_turn(self.world, self.rng)[: self.left]
        yield {"messageStart": {"role": "assistant"}}
        for use in uses:
            self.left -= 1
            yield {
                "contentBlockStart": {
                    "start": {"toolUse": {"toolUseId": f"call_{self.left}", "name": use.tool}}
                }
            }
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(use.input)}}}}
            yield {"contentBlockStop": {}}
        if not uses:
            yield {"contentBlockDelta": {"delta": {"text": "Done."}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if uses else "end_turn"}}

    def structured_output(self, *args: Any, **options: Any) -> Any:
        raise NotImplementedError("The generator only makes tool calls.")

    def get_config(self) -> dict[str, Any]:
        return {}

    def update_config(self, **config: Any) -> None:
        """There is nothing to configure."""
