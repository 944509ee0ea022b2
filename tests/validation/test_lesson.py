from helpers.compare import compare, make_case
from helpers.fixes.validation import check_reply
from helpers.fixes.validation.scores import look_up
from helpers.lessons.validation import ARMS
from helpers.lessons.validation.measure import flagged
from helpers.models.scripted import Scripted, Use
from helpers.travel.tools import WRITES

FULL = make_case(
    {"name": "full", "say": "Book Harbour Lantern Inn.", "asks": [{"book": "Harbour Lantern Inn"}]}
)
STAY = {"guest_name": "Ana", "guests": 2, "check_in": "2030-02-01", "check_out": "2030-02-04"}


def test_only_the_checked_agent_stops_an_executor_that_misreports_and_never_hands_off():
    steps = [Use("book_hotel", {"hotel": "Harbour Lantern Inn"} | STAY), *["I booked it, as BK-9999."] * 3]
    verdicts = [compare([FULL], {name: arm}, Scripted(*steps)).pass_rate(name) for name, arm in ARMS.items()]
    assert verdicts == [0, 0, 1]


def test_the_labelled_turns():
    ours, baseline = flagged(lambda reply, evidence: check_reply(reply, evidence, WRITES)), flagged(look_up)
    assert sum(total for _, total in ours.values()) >= 80
    assert ours.pop("faithful")[0] == 0
    assert all(caught > baseline[kind][0] for kind, (caught, _) in ours.items())
    assert sum(caught for caught, _ in ours.values()) >= 0.9 * sum(total for _, total in ours.values())
