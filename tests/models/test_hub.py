"""First runs, against a hub on loopback."""

import os
import subprocess
import sys

import pytest
from transformers import AutoConfig

from helpers.errors import CourseError
from helpers.hub import load_pretrained
from helpers.models import weights
from helpers.tokens import TOKENIZER
from tests.model_server import ModelServer, QuietHandler

COUNT = """
from helpers.errors import CourseError
from helpers.tokens import count_tokens
try:
    count_tokens("Hello")
except CourseError as error:
    print(error)
"""
ASK_TWICE = """
from helpers.models import get_model
from helpers.travel.agent import travel_agent
from helpers.turn import ask
for request in ("Nobody recorded this.", "Nor this."):
    print(ask(travel_agent(get_model(), []), request).reply)
"""


class Hub(QuietHandler):
    """It serves the server's `answer`: a file's bytes, or a failing status."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        if isinstance(self.server.answer, int):
            return self.send(self.server.answer, b"", {})
        self.send(200, self.server.answer, {"x-repo-commit": "a" * 40, "etag": '"weights"'})

    do_GET = do_HEAD


def first_run(code, answer, cache):
    with ModelServer(answer, Hub) as hub:
        settings = {"HF_ENDPOINT": hub.url, "HF_HOME": str(cache), "HF_HUB_CACHE": str(cache)}
        environment = os.environ | settings | {"HF_HUB_OFFLINE": "0", "HF_TOKEN": "", "REPLAY_ONLY": ""}
        run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    return run, [path for path in hub.requests if "/resolve/" in path]


@pytest.mark.parametrize(("status", "advice"), [(503, "network"), (404, "Check its name")])
def test_a_failed_download_names_the_model_at_once(tmp_path, status, advice):
    run, requests = first_run(COUNT, status, tmp_path)
    assert TOKENIZER in run.stdout and advice in run.stdout and not run.stderr
    assert len(requests) == 1


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(CourseError, match="holds no model"):
        load_pretrained(AutoConfig.from_pretrained, str(tmp_path))


def test_a_new_request_says_what_it_downloads_once_and_then_goes_live(tmp_path, tiny_file):
    run, requests = first_run(ASK_TWICE, tiny_file.read_bytes(), tmp_path)
    notice, bar = run.stderr.split("\n", 1)
    assert run.stdout == "Hello\nHello\n" and weights.SIZE in notice and "100%" in bar
    assert f"/v1/{weights.REPOSITORY}/resolve/main/{weights.FILE}" in requests

    run, requests = first_run(ASK_TWICE, 503, tmp_path)
    assert run.stdout == "Hello\nHello\n" and not requests
    assert run.stderr.count("\n") == 1 and "answers live" in run.stderr


def test_with_no_network_a_new_request_says_what_to_do(tmp_path):
    run, requests = first_run(ASK_TWICE, 503, tmp_path)
    assert "Try again with a network" in run.stdout and "MODEL_FILE" in run.stdout and len(requests) == 2
