"""`grounded record`: ask the live model for every answer that the course needs and does not have."""

import os
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from helpers.cli.jupyter import execute, prepare_environment
from helpers.compare import Arm, Case, load_cases, run_case
from helpers.errors import CourseError
from helpers.lessons import LESSONS, arms_of
from helpers.models import recorded_model, recordings
from helpers.paths import all_notebooks
from helpers.progress import progress
from helpers.settings import NAMES

AT_ONCE = 4  # cases. Writing waits on memory, so a CPU writes four answers in the time of two.


def main(args: Namespace) -> None:
    notebooks = {path.stem: partial(execute, nbformat.read(path, 4), path) for path in all_notebooks()}
    sets = {f"headline_{lesson}": partial(_run_set, lesson) for lesson in LESSONS}
    parts, recorded = notebooks | sets, {file.stem for file in recordings.FOLDER.glob("*.jsonl")}
    if unknown := [name for name in args.parts if name not in parts]:
        raise CourseError(f"There is no part called {unknown[0]}. The parts are: {', '.join(parts)}.")
    # Recordings are for readers who have set nothing. An empty value also overrules `.env`.
    os.environ.update(dict.fromkeys(set(NAMES) - {"MODEL_FILE", "MODEL_TIMEOUT"}, ""))
    recorded_model()  # A wrong MODEL_FILE fails now.
    prepare_environment()
    recordings.FOLDER.mkdir(exist_ok=True)
    for name in args.parts or [name for name in parts if name in notebooks or name in recorded]:
        _record(recordings.FOLDER / f"{name}.jsonl", parts[name])
    for name in () if args.parts else recorded - parts.keys():  # such as a notebook that was renamed
        (recordings.FOLDER / f"{name}.jsonl").unlink()
        print(f"{name}: dropped, because there is no such part")


def _record(file: Path, run: Callable[[], None]) -> None:
    """Record what is missing while this part runs. If it ends well, its file holds just what it used."""
    before = set(file.read_bytes().splitlines() if file.exists() else ())
    recordings.lines.cache_clear()
    with TemporaryDirectory() as folder:
        used = Path(folder, file.name)
        used.touch()
        os.environ[recordings.USED] = str(used)
        try:
            run()
        finally:
            del os.environ[recordings.USED]
        after = dict.fromkeys(used.read_bytes().splitlines())
    file.with_suffix(".new").write_bytes(b"".join(line + b"\n" for line in after))
    file.with_suffix(".new").replace(file)
    if not after:
        file.unlink()
    new, dropped = len(after.keys() - before), len(before - after.keys())
    print(f"{file.stem}: {len(after)} answers, {new} new, {dropped} dropped", flush=True)


def _run_set(lesson: int) -> None:
    cases = load_cases(lesson, "headline")
    recordings.lines()  # Read now, or each thread might get a copy of its own.
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for name, arm in arms_of(lesson).items():
            list(progress(pool.map(partial(_run_case, arm), cases), name, len(cases)))


def _run_case(arm: Arm, case: Case) -> None:
    model = recorded_model()  # A model counts its calls, so each case has its own. They share the engine.
    model.slots = AT_ONCE
    run_case(case, arm, model)
