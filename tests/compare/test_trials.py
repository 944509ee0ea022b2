import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.cli import main
from helpers.compare import compare, load_cases, spread
from helpers.lessons import arms_of
from helpers.models import get_model
from tests.model_server import Fail, ModelServer


def trials(out, *arguments):
    return main(["trials", "--cases", "4", "--out", str(out), *arguments])


@given(st.integers(1, 200), st.integers(1, 250))
def test_a_sample_is_spread_over_the_whole_set(size, most):
    sample = spread(range(size), most)
    assert len(set(sample)) == min(size, most)
    assert all(
        after - before <= size / len(sample) + 1
        for before, after in zip([0, *sample], [*sample, size], strict=True)
    )


def test_with_no_settings_it_replays_and_a_run_keeps_earlier_tables(tmp_path, capsys):
    assert [trials(tmp_path / "t.md", "--lessons", lesson) for lesson in "45"] == [0, 0]
    for text in (capsys.readouterr().out, (tmp_path / "t.md").read_text()):
        assert (
            text.count("Real model's run: SmolLM3-3B") == 2 and "4 of 42 headline cases, 1 trial each" in text
        )


def test_jsonl_is_a_line_for_each_arm_and_nothing_else(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["trials", "--cases", "4", "--lessons", "5", "--jsonl"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    result = compare(spread(load_cases(5, "headline"), 4), arms_of(5), get_model())
    same = {"lesson": 5, "model": "SmolLM3-3B", "cases": 4}
    assert lines == [same | {"arm": arm, "passed": 4 * result.pass_rate(arm)} for arm in arms_of(5)]
    assert not list(tmp_path.iterdir())


def test_a_failure_in_one_lesson_keeps_the_tables_before_it(tmp_path, capsys, monkeypatch):
    out = tmp_path / "t.md"
    with ModelServer(lambda body: Fail(401) if out.read_text() else "Hello.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert trials(out, "--set", "tune", "--lessons", "3", "5", "--trials", "2") == 2
    table = out.read_text()
    assert "Lesson 3" in table and "Lesson 5" not in table
    assert "| one agent | 0 of 8 | 0% (0% to 49%) | 0% | 0 |" in table
    assert "OPENAI_API_KEY" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["missing/t.md", "."])
def test_nothing_is_spent_if_the_table_cannot_be_written(tmp_path, monkeypatch, name):
    with ModelServer(lambda body: "OK") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert trials(tmp_path / name) == 2 and not server.requests
