"""SmolLM3-3B itself. Its words may differ between processors, so this looks at what was done."""

import subprocess

from helpers.models import get_model
from helpers.paths import ROOT
from helpers.travel.agent import travel_agent
from helpers.travel.tools import travel_tools
from helpers.travel.world import World
from helpers.turn import ask


def test_an_edited_request_runs_live(monkeypatch, capsys):
    file = subprocess.check_output(["bash", ROOT / "tests/services/weights.sh"], text=True).strip()
    monkeypatch.setenv("MODEL_FILE", file)
    monkeypatch.setenv("REPLAY_ONLY", "")
    agent = travel_agent(get_model(), travel_tools(world := World(), "book_hotel"))
    turn = ask(agent, "Book Grand Hotel for Zoe Clarke, 3 guests, from March 21 to March 23.").or_raise()
    (booking,) = world.bookings.values()
    assert (booking.guest_name, booking.guests, str(booking.check_in)) == ("Zoe Clarke", 3, "2030-03-21")
    assert turn.finished and "<" not in turn.reply and "answers live" in capsys.readouterr().err
