"""Each command as a reader calls it: wall time from start to exit, and peak memory."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import nbformat

from benchmarks._measure import megabytes
from helpers.cli.chat import EXAMPLE
from helpers.cli.jupyter import notebook_client
from helpers.paths import DATA, lesson_notebooks
from helpers.settings import NAMES
from helpers.travel.tools import WRITES, travel_tools
from helpers.travel.world import World


def command(label: str, *arguments: str | Path, stdin: Path = Path(os.devnull)) -> None:
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with stdin.open() as lines:
        line = [sys.executable, "-m", "helpers", *arguments]
        process = subprocess.Popen(line, stdin=lines, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    # A child starts as a copy of this process, so a smaller peak than ours cannot be seen.
    unseen = usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak = f"{megabytes(usage):>7,} MB peak" + (", at most" if unseen else "")
    print(f"{label:<64}{time.perf_counter() - start:>9.2f} s{peak}", flush=True)


def slowest_cell(path: Path) -> tuple[float, float]:
    """The seconds that the whole notebook took, and that its slowest cell took."""
    notebook, times = nbformat.read(path, as_version=4), []
    client = notebook_client(notebook)
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            start = time.perf_counter()
            client.execute_cell(cell, index)
            times.append(time.perf_counter() - start)
    return sum(times), max(times)


def repeated(source: Path, lines: int, target: Path) -> Path:
    rows = source.read_text(encoding="utf-8").splitlines(keepends=True)
    target.write_text("".join(islice(cycle(rows), lines)), encoding="utf-8")
    return target


def main(data: Path) -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(dict.fromkeys(NAMES, ""), HF_HUB_CACHE=HF_HUB_CACHE, REPLAY_ONLY="1")
        command("grounded --help", "--help")
        for cache in ("empty", "filled"):
            os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
            command(f"grounded run, cache {cache}", "run", "--out", folder)

        command("grounded trials, every headline set", "trials", "--jsonl")

        (folder / "chat").write_text(EXAMPLE)
        command("grounded chat, one recorded request", "chat", "--jsonl", stdin=folder / "chat")

        specs = [tool.tool_spec for tool in travel_tools(World())]
        (folder / "tools.json").write_text(json.dumps(specs))
        for lines in (200, 2_000):
            queries = repeated(DATA / "tool_requests.jsonl", lines, folder / "queries.jsonl")
            command(
                f"grounded tools, 29 tools, {lines:,} requests, cached",
                "tools",
                folder / "tools.json",
                queries,
            )
        for lines in (200, 2_000):
            turns_file = repeated(DATA / "hotel_turns.jsonl", lines, folder / "turns.jsonl")
            command(f"grounded check, {lines:,} turns", "check", turns_file, "--writes", ",".join(WRITES))

        os.environ["XDG_CACHE_HOME"] = str(folder / "another cache")
        for path in lesson_notebooks():
            total, slowest = slowest_cell(path)
            print(f"{path.name:<40}{total:>6.1f} s, slowest cell {slowest:.1f} s")
