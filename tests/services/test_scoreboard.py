"""`grounded trials` with no settings replays every headline set, and gives the figures in the docs."""

import re

from helpers.cli import main
from helpers.lessons import LESSONS, arms_of
from helpers.paths import DOCS, ROOT


def test_every_row_of_a_whole_replay_is_in_the_docs(tmp_path):
    assert main(["trials", "--out", str(tmp_path / "trials.md")]) == 0
    written = (tmp_path / "trials.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\|.*\| \d+ of \d+ \|.*", written)
    assert len(rows) == sum(len(arms_of(lesson)) for lesson in LESSONS)
    scoreboard = (DOCS / "results.md").read_text(encoding="utf-8")
    assert [row for row in rows if row not in scoreboard] == []

    no_fixes, *_, all_five = (re.search(r"\d+ of \d+", row)[0] for row in rows[-len(arms_of(6)) :])
    assert f"| {no_fixes} | {all_five} |" in (ROOT / "README.md").read_text(encoding="utf-8")
