import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from helpers.errors import CourseError
from helpers.fixes.graph import Graph, QueryError
from helpers.fixes.graph.embedded import SHARED, EmbeddedStore, Engine
from helpers.paths import ROOT
from helpers.travel.graph import sample_store
from tests.graph.test_any_store import *  # noqa: F403
from tests.graph.test_any_store import count, people

POINTS = Graph([("Point", {"x": x}) for x in range(300)], [])
ENDLESS = "MATCH (a), (b), (c), (d) RETURN max(a.x + b.x + c.x + d.x)"
GREEDY = "WITH 'ab' AS s " + "WITH s + s AS s " * 40 + "RETURN size(s)"


@pytest.fixture
def store():
    return sample_store()


@pytest.fixture
def open_graph():
    return EmbeddedStore


@pytest.mark.parametrize(
    ("cypher", "seconds", "message"),
    [(ENDLESS, 0.5, "time limit"), (GREEDY, 120, "memory")],
    ids=["time", "memory"],
)
def test_a_runaway_query_is_ended_and_the_next_one_works(cypher, seconds, message):
    with closing(Engine(megabytes=100)) as engine:
        store = EmbeddedStore(POINTS, seconds, engine)
        with pytest.raises(QueryError, match=message):
            store.run(cypher)
        store.seconds = 30
        assert count(store) == 300
        process = engine.process
    assert process.poll() is not None and not Path(engine.folder).exists()


def test_a_store_outlives_its_engine():
    store = EmbeddedStore(people("Ana"))
    SHARED.process.kill()
    SHARED.process.wait()
    assert count(store) == 1


def test_a_closed_or_forgotten_store_leaves_no_files(store):
    closed = EmbeddedStore(people("Ana"))
    folders = [Path(SHARED.folder, name) for name in (closed._name, EmbeddedStore(people("Bo"))._name)]
    assert all(folder.exists() for folder in folders)
    closed.close()
    count(store)
    assert not any(folder.exists() for folder in folders)
    with pytest.raises(CourseError, match="closed"):
        count(closed)


def test_a_busy_engine_ends_with_its_killed_parent_and_leaves_nothing(tmp_path, monkeypatch):
    script = f"""
from helpers.fixes.graph import Graph
from helpers.fixes.graph.embedded import SHARED, EmbeddedStore
store = EmbeddedStore(Graph([("Point", {{"x": x}}) for x in range(300)], []), seconds=600)
print(SHARED.process.pid, flush=True)
store.run({ENDLESS!r})"""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        engine = psutil.Process(int(parent.stdout.readline()))
        idle = engine.cpu_times().user
        while engine.cpu_times().user < idle + 1:
            time.sleep(0.01)
        assert engine.net_connections() == []
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(1000):
            if engine.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.01)
        else:
            engine.kill()
            pytest.fail("The engine outlived its parent.")
    assert list(tmp_path.iterdir()) == []


def test_the_engine_itself_neither_writes_nor_loads(tmp_path):
    store = EmbeddedStore(people("Ana"))
    (file := tmp_path / "private.csv").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        for cypher, message in {
            "MATCH (p) DETACH DELETE p": "not idempotent",
            f"LOAD CSV FROM '{file.as_uri()}' AS row RETURN row": "allowFileUrls",
            f"LOAD CSV FROM '{url}' AS row RETURN row": "allowRemoteUrls",
        }.items():
            with pytest.raises(QueryError, match=message):
                SHARED.ask("query", store._name, cypher, {}, 1, seconds=30)
    assert count(store) == 1
