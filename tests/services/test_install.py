"""The course works when installed away from the checkout, and writes only where it says it does."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from helpers.paths import ROOT, lesson_notebooks
from tests.lab_server import files_served_by

PIP = [sys.executable, "-m", "pip", "--quiet"]


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_run_and_lab_outside_the_checkout(source, tmp_path):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    prefix, home, work = (tmp_path / name for name in ("venv", "home", "work"))
    venv.create(prefix, symlinks=True)
    subprocess.run([*PIP[:3], "--python", prefix, "install", "--quiet", "--no-deps", package], check=True)
    # The dependencies are 2 GB, so they are borrowed. A folder named in a .pth brings no editable install.
    (next(prefix.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (prefix / "share").symlink_to(Path(sys.prefix, "share"))
    home.mkdir()
    work.mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "PYTHONPATH"))}
    env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache"), "HF_HUB_CACHE": HF_HUB_CACHE}
    grounded, installed = prefix / "bin" / "grounded", files_in(prefix)

    run = subprocess.run(
        [grounded, "run", "--out", "pages"], cwd=work, env=env, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("Real model's run: SmolLM3-3B") >= 5
    assert run.stderr == "The pages are in pages\n"
    assert {page.stem for page in work.glob("pages/*.html")} == {path.stem for path in lesson_notebooks()}
    assert files_served_by([grounded, "lab", "course"], work, env) >= {p.name for p in lesson_notebooks()}

    assert {path.name for path in work.iterdir()} == {"pages", "course"}
    assert {path.name for path in home.iterdir()} == {"cache"}
    assert files_in(prefix) == installed
