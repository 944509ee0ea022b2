"""Draws the README's chart from the recorded headline sets: `python -m benchmarks._picture`."""

import base64

from helpers.compare import compare, load_cases
from helpers.compare.charts import COLOURS, HATCHES, image, new_axes
from helpers.lessons import LESSONS, arms_of
from helpers.models import recorded_model
from helpers.paths import DOCS

LABELS = (
    "1. Tool selection",
    "2. GraphRAG",
    "3. Validation",
    "4. Guardrails",
    "5. Steering",
    "All five at once",
)
THICKNESS = 0.38

model = recorded_model()
axes = new_axes("Cases passed, without each fix and with it", model.evidence, height=5.4)
for lesson in LESSONS:
    cases = load_cases(lesson, "headline")
    plain, *_, fixed = arms_of(lesson).values()
    comparison = compare(cases, {"without the fix": plain, "with it": fixed}, model)
    for side, arm in enumerate(comparison.runs):
        row = lesson + (side - 0.5) * THICKNESS
        rate, (low, high) = comparison.pass_rate(arm), comparison.interval(arm)
        look = {"color": COLOURS[side], "hatch": HATCHES[side], "edgecolor": "white"}
        axes.barh(row, rate, THICKNESS, label=arm if lesson == 1 else None, **look)
        axes.plot([low, high], [row, row], color="black", linewidth=1, marker="|")
        axes.text(1.01, row, comparison.totals(arm)["passed"], va="center", size=10)
axes.set_yticks(list(LESSONS), LABELS)
axes.invert_yaxis()
axes.set(xlim=(0, 1), xlabel="share of the headline set, with its 95% interval")
axes.xaxis.set_major_formatter("{x:.0%}")
axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)
(DOCS / "scoreboard.png").write_bytes(base64.b64decode(image(axes, "").rich["image/png"]))
