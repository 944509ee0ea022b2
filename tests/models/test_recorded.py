"""Recording and replay, with the real engine on tiny weights, in a folder of the test's own."""

import hashlib
import json
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.cli import main
from helpers.compare import Case, compare
from helpers.files import read_jsonl
from helpers.models import get_model, recordings
from helpers.models.engine import SAMPLING
from helpers.models.local import TEMPLATE
from helpers.paths import DATA, all_notebooks
from helpers.travel.agent import travel_agent
from helpers.travel.tools import travel_tools
from helpers.travel.world import World
from helpers.turn import ask

START = """
from pathlib import Path
from helpers.models import get_model, recordings
from helpers.travel.agent import travel_agent
recordings.FOLDER = Path({folder!r})
def say(text):
    travel_agent(get_model(), [])(text)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch, tiny_file):
    monkeypatch.setattr(recordings, "FOLDER", tmp_path / "recordings")
    monkeypatch.setattr("helpers.paths.NOTEBOOKS", tmp_path)
    before = dict(os.environ)
    os.environ["MODEL_FILE"] = str(tiny_file)
    recordings.lines.cache_clear()
    yield recordings.FOLDER
    os.environ.clear()
    os.environ.update(before)
    recordings.lines.cache_clear()


def record(folder, code):
    cells = [new_code_cell(START.format(folder=str(folder))), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), folder.parent / "01_lesson.ipynb")
    return main(["record"]), (folder / "01_lesson.jsonl").read_text().splitlines()


def say(text, *tools, **options):
    return ask(travel_agent(get_model(), tools, **options), text)


def test_recording_resumes_asks_only_for_what_is_missing_and_drops_what_is_unused(folder, tiny_file, capsys):
    code, interrupted = record(folder, "say('one'); say('two'); raise KeyboardInterrupt")
    assert code == 2 and len(interrupted) == 2
    (folder / "renamed.jsonl").touch()

    code, lines = record(folder, "say('two'); say('three'); say('two')")
    assert code == 0 and len(lines) == 2 and lines[0] == interrupted[1]
    assert "01_lesson: 2 answers, 1 new, 1 dropped" in capsys.readouterr().out
    assert [file.name for file in folder.iterdir()] == ["01_lesson.jsonl"]
    line = json.loads(lines[1])
    assert (line["model"], line["sampling"], line["answer"]["text"]) == ("SmolLM3-3B", SAMPLING, "Hello")
    assert line["weights_sha256"] == hashlib.sha256(tiny_file.read_bytes()).hexdigest()
    assert "llama.cpp" in line["engine"]

    os.environ.update(MODEL_FILE="", REPLAY_ONLY="1")  # With no weights, only the same request is answered.
    recordings.lines.cache_clear()
    assert say("three").reply == "Hello"
    for other in (
        say("Three"),
        say("three", prompt="Be brief."),
        say("three", *travel_tools(World(), "search")),
    ):
        assert other.stop == "error" and "`grounded record`" in other.reply


def test_a_set_that_is_recorded_several_cases_at_once_replays_whole(folder, monkeypatch):
    cases = [Case(f"case {n}", f"Request {n}", lambda run: run.reply == "Hello") for n in range(9)]
    arms = {"plain": lambda model, world: travel_agent(model, [])}
    monkeypatch.setattr("helpers.cli.record.load_cases", lambda lesson, which: cases)
    monkeypatch.setattr("helpers.cli.record.arms_of", lambda lesson: arms)
    assert main(["record", "headline_1"]) == 0
    assert len((folder / "headline_1.jsonl").read_text().splitlines()) == 9

    os.environ.update(MODEL_FILE="", REPLAY_ONLY="1")
    recordings.lines.cache_clear()
    assert compare(cases, arms, get_model()).pass_rate("plain") == 1


def test_an_unknown_part_lists_the_known_ones(folder, capsys):
    assert main(["record", "lesson9"]) == 2 and "headline_6" in capsys.readouterr().err


def test_a_readers_live_answer_is_never_written_down(folder):
    os.environ["REPLAY_ONLY"] = ""
    assert say("Something new").reply == "Hello" and not folder.exists()


def test_the_key_ignores_call_ids_and_nothing_else():
    def request(call_id, result):
        call = {"id": call_id, "function": {"name": "f", "arguments": "{}"}}
        return {"messages": [{"tool_calls": [call]}, {"tool_call_id": call_id, "content": result}]}

    key = recordings.key_of(request("a", "yes"), TEMPLATE)
    assert key == recordings.key_of(request("b", "yes"), TEMPLATE)
    assert key != recordings.key_of(request("a", "no"), TEMPLATE)
    assert key != recordings.key_of(request("a", "yes"), TEMPLATE + " ")


def test_the_shipped_recordings_are_one_models_with_one_answer_to_a_request():
    files = sorted((DATA / "recordings").glob("*.jsonl"))
    lines = [line for file in files for _, line in read_jsonl(file)]
    assert {path.stem for path in all_notebooks() if path.name[0] == "0"} <= {file.stem for file in files}
    assert len({(line["model"], line["weights_sha256"], line["engine"]) for line in lines}) == 1
    assert len({json.dumps([line["request"], line["answer"]]) for line in lines}) == len(
        {line["request"] for line in lines}
    )
