"""`grounded run`: run the five lessons headless, write a page for each, and print their headline tables."""

import sys
from argparse import Namespace
from pathlib import Path

import nbformat

from helpers.cli.jupyter import execute, prepare_environment
from helpers.cli.page import render_page
from helpers.paths import lesson_notebooks


def run_notebook(path: Path, out: Path) -> list[str]:
    """Write the notebook's page and return its headline tables. After a failure the page ends there."""
    notebook = nbformat.read(path, as_version=4)
    try:
        execute(notebook, path)
    finally:
        (out / f"{path.stem}.html").write_text(render_page(notebook), encoding="utf-8")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return [output.data["text/plain"] for output in outputs if output.get("metadata", {}).get("headline")]


def main(args: Namespace) -> None:
    args.out.mkdir(parents=True, exist_ok=True)
    prepare_environment()
    for path in lesson_notebooks():
        print(f"## {path.stem}\n", flush=True)
        for headline in run_notebook(path, args.out):
            print(headline, end="\n\n", flush=True)
    print(f"The pages are in {args.out}", file=sys.stderr)
