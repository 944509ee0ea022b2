"""Where the course's files are, in a checkout and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "data").is_dir()
ROOT = PACKAGE.parent if IN_CHECKOUT else PACKAGE
DATA = ROOT / "data"
DOCS = ROOT / "docs"
NOTEBOOKS = ROOT / "notebooks"


def lesson_notebooks() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))


def all_notebooks() -> list[Path]:
    return [*lesson_notebooks(), *sorted(NOTEBOOKS.glob("extras/*.ipynb"))]


def cache_dir(name: str) -> Path:
    """A folder in the user's cache, for files that can be made again."""
    from platformdirs import user_cache_path

    folder = user_cache_path("grounded-agents") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
