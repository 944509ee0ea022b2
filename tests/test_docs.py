"""The examples in the docs run, and their links lead somewhere."""

import json
import re

import pytest

from helpers.calls import read_result
from helpers.messages import tool_results, user_texts
from helpers.models.scripted import Scripted, Use
from helpers.paths import DOCS, ROOT, all_notebooks, lesson_notebooks
from helpers.settings import NAMES

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return re.sub(r"^```.*?^```", "", text, flags=re.S | re.M)
    return "\n".join("".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "markdown")


GOLD = {"compute": "sum", "of": "Order.total", "where": ["Customer.tier = gold"]}
STAY = {"hotel": "Grand Hotel", "guest_name": "Ana Silva", "guests": 2}
# Each request in the docs, the call that answers it, and something that the result must hold.
CALLS = {
    "Can I still take a week of vacation?": (Use("leave_balance", {"employee": "me"}), "12"),
    "How much have gold customers spent?": (Use("query_records", GOLD), "215.5"),
    "How much has Ana spent?": (Use("query_records", GOLD | {"where": ["Customer.name = Ana"]}), "215.5"),
    "Invoice Acme for $120.": (Use("send_invoice", {"customer": "Acme", "amount": 120}), "IN-70"),
    "Take 10% off order A1.": (Use("discount", {"order_id": "A1", "percent": 10}), "A1"),
    "Send 20 crates to Oslo.": (Use("ship", {"city": "Oslo", "crates": 20}), '"price": 240'),
    "Send IN-204 for $90 to ana@example.com.": (
        Use("send_invoice", {"invoice_id": "IN-204", "amount": 90}),
        "sent",
    ),
    "What is the weather in Rome?": (Use("get_weather", {"city": "Rome"}), "celsius"),
    "Book Grand Hotel for Ana Silva, 2 guests, 1 to 4 Feb.": (
        Use("book_hotel", STAY | {"check_in": "2030-02-01", "check_out": "2030-02-04"}),
        "BK-1001",
    ),
}


class Caller(Scripted):
    """It answers each request with its call, and keeps the result. Asked with no tools, it is a reviewer."""

    def __init__(self):
        super().__init__()
        self.results = {}

    async def answer(self, request):
        asked = user_texts(request.messages)[-1]
        if results := tool_results(request.messages[-1]):
            self.results[asked] = read_result(results[0])
            self.steps.append("Here you are.")
        else:
            self.steps.append(CALLS[asked][0] if request.tools else "false")
        return await super().answer(request)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_and_their_tools_answer(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = Caller()
    namespace = {"model": model, "__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)
    assert set(model.results) == {request for request in CALLS if request in "".join(examples(page))}
    for request, (status, output) in model.results.items():
        assert status == "success" and CALLS[request][1] in output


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


@pytest.mark.parametrize("notebook", lesson_notebooks(), ids=lambda path: path.stem)
def test_the_scoreboard_has_the_figures_that_the_lesson_computes(notebook):
    """nbval holds a lesson's saved outputs to a replay."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    first = next(output for output in outputs if output.get("metadata", {}).get("headline"))
    _title, _heading, *rows = first["data"]["text/plain"]
    scoreboard, readme = ((path.read_text(encoding="utf-8")) for path in (DOCS / "results.md", PAGES[0]))
    for row in rows:
        assert f"| {' | '.join(re.split(' {2,}', row.strip()))} |" in scoreboard
    before, *_, after = (re.search(r"\d+ of \d+", row)[0] for row in rows)
    assert f"| {before} | {after} |" in readme
