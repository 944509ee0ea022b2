"""The examples in the docs run, and their links lead somewhere."""

import json
import re

import pytest

from helpers.models.scripted import Scripted
from helpers.paths import DOCS, ROOT, all_notebooks
from helpers.settings import NAMES

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return re.sub(r"^```.*?^```", "", text, flags=re.S | re.M)
    return "\n".join("".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "markdown")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"model": Scripted(), "__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)


@pytest.mark.parametrize(
    "page",
    [*PAGES, *all_notebooks()],
    ids=lambda p: p.name,
)
def test_links_lead_to_a_file_and_a_heading(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor and linked.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", prose(linked), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("file", [DOCS / "settings.md", ROOT / ".env.example"], ids=lambda file: file.name)
def test_every_setting_is_described(file):
    assert [name for name in NAMES if not re.search(rf"\b{name}\b", file.read_text(encoding="utf-8"))] == []
