"""`grounded record`: ask the live model for every answer that the course needs and does not have."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nbformat

from helpers.cli.jupyter import execute, prepare_environment
from helpers.compare import compare, load_cases
from helpers.errors import CourseError
from helpers.lessons import LESSONS, arms_of
from helpers.models import recorded_model, recordings
from helpers.paths import all_notebooks
from helpers.settings import NAMES


def main(args: Namespace) -> None:
    notebooks = {path.stem: partial(_run_notebook, path) for path in all_notebooks()}
    sets = {f"headline_{lesson}": partial(_run_set, lesson) for lesson in LESSONS}
    parts: dict[str, Callable[[], None]] = {**notebooks, **sets}
    recorded = [file.stem for file in sorted(recordings.FOLDER.glob("*.jsonl"))]
    if unknown := [name for name in args.parts if name not in parts]:
        raise CourseError(f"There is no part called {unknown[0]}. The parts are: {', '.join(parts)}.")
    _use_default_settings()
    prepare_environment()
    for name in args.parts or [*notebooks, *(name for name in sets if name in recorded)]:
        before = recordings.keys(name)
        with recordings.recording(name):
            parts[name]()
        after = recordings.keys(name)
        print(
            f"{name}: {len(after)} answers, {len(after - before)} new, {len(before - after)} dropped",
            flush=True,
        )
    if not args.parts:
        for name in set(recorded) - set(parts):  # such as a notebook that was renamed
            (recordings.FOLDER / f"{name}.jsonl").unlink()
            print(f"{name}: dropped, because there is no such part")


def _use_default_settings() -> None:
    """Recordings are for readers who have set nothing. An empty value also overrules `.env`."""
    for name in set(NAMES) - {"MODEL_FILE", "MODEL_TIMEOUT"}:
        os.environ[name] = ""
    recorded_model()  # A wrong MODEL_FILE fails now.


def _run_notebook(path: Path) -> None:
    execute(nbformat.read(path, as_version=4), path)


def _run_set(lesson: int) -> None:
    compare(load_cases(lesson, "headline"), arms_of(lesson), recorded_model())
