"""Run notebooks with no key and save their outputs: `python -m tests.save_outputs [FILE…]`."""

import sys
from pathlib import Path

import nbformat

import conftest  # noqa: F401  (clears the settings)
from helpers.cli.jupyter import notebook_client
from helpers.paths import all_notebooks

for path in map(Path, sys.argv[1:] or all_notebooks()):
    notebook = nbformat.read(path, as_version=4)
    metadata = notebook.metadata.copy()
    notebook_client(notebook).execute(cwd=path.parent)
    notebook.metadata = metadata  # without this machine's Python version
    nbformat.write(notebook, path)
    print(path.name)
