from helpers.models.scripted import Scripted, Use
from helpers.travel.agent import travel_agent
from helpers.travel.tools import WRITES, booking_tools
from helpers.travel.world import World
from helpers.turn import ask

STAY = {"guest_name": "Ana Silva", "guests": 2, "check_in": "2030-02-01", "check_out": "2030-02-04"}
FULL = Use("book_hotel", {"hotel": "Harbour Lantern Inn"} | STAY)
FREE = Use("book_hotel", {"hotel": "Grand Hotel"} | STAY)
LOOK = Use("get_booking", {"booking_id": "BK-1001"})


def run(*steps):
    agent = travel_agent(Scripted(*steps), booking_tools(World()))
    return agent, ask(agent, "Go.", writes=WRITES)


def test_the_second_repeat_is_the_last_and_the_user_learns_what_ran():
    agent, turn = run(FREE, *[FULL] * 16)
    assert (turn.stop, len(turn.calls), len(agent.model.sent)) == ("repeated_failure", 4, 4)
    assert "kept failing" in turn.reply and "BK-1001" in turn.reply


def test_neither_other_calls_between_nor_the_order_of_arguments_hides_a_repeat():
    backwards = Use(FULL.tool, dict(reversed(FULL.input.items())))
    _, turn = run(FREE, FULL, LOOK, backwards, LOOK, FULL, LOOK, "Done.")
    assert (turn.stop, len(turn.calls)) == ("repeated_failure", 6)


def test_a_model_that_changes_course_after_one_repeat_finishes():
    assert run(FULL, FULL, FREE, "Booked.")[1].finished


def test_calls_that_differ_or_succeed_or_come_together_are_not_repeats():
    different = [Use("get_booking", {"booking_id": f"BK-{n}"}) for n in range(4)]
    assert run(*different, FREE, *[LOOK] * 4, [FULL] * 4, "Done.")[1].finished


def test_the_count_starts_again_with_each_request():
    agent, _ = run(*[FULL] * 3, FULL, "It is still full.")
    assert ask(agent, "Try once more.").reply == "It is still full."
