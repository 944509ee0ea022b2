"""A picture of a piece of the graph."""

from helpers.compare.charts import image, new_axes
from helpers.compare.views import Shown
from helpers.fixes.graph import Graph

LEFT_EDGES = {"Room": 0.0, "Hotel": 1.15, "Amenity": 2.45, "City": 2.45, "Country": 3.65}
WIDTHS = {"Room": 0.68, "Hotel": 0.72, "Amenity": 0.85, "City": 0.5, "Country": 0.65}


def draw(graph: Graph, title: str, evidence: str) -> Shown:
    """Every node in a column for its label, so give it two or three hotels."""
    labels = [label for label, _ in graph.nodes]
    texts = [f"{label}: {', '.join(map(str, known.values()))}" for label, known in graph.nodes]
    columns = [[n for n, label in enumerate(labels) if LEFT_EDGES[label] == x] for x in LEFT_EDGES.values()]
    height = max(map(len, columns))
    rows = {n: (place + 0.5) * height / len(column) for column in columns for place, n in enumerate(column)}
    rows |= {end: rows[start] for start, kind, end, *_ in graph.edges if kind == "IN_COUNTRY"}
    axes = new_axes(title, evidence, height=0.9 + 0.42 * height)
    axes.set(xlim=(-0.05, 4.35), ylim=(height, 0))
    axes.axis("off")
    for node, (label, text) in enumerate(zip(labels, texts, strict=True)):
        is_hotel, x, width = label == "Hotel", LEFT_EDGES[label], WIDTHS[label]
        colour = "#CFE6F5" if is_hotel else "#F3F3F3"
        axes.barh(rows[node], width, 1.4 if is_hotel else 0.65, x, color=colour, edgecolor="#777777")
        text = text.replace(": ", ":\n").replace(", ", "\nrating ") if is_hotel else text
        axes.text(x + width / 2, rows[node], text, ha="center", va="center", size=8, parse_math=False)
    named = set()
    for start, kind, end, *_ in graph.edges:
        rightward = LEFT_EDGES[labels[start]] < LEFT_EDGES[labels[end]]
        tail = (LEFT_EDGES[labels[start]] + WIDTHS[labels[start]] * rightward, rows[start])
        head = (LEFT_EDGES[labels[end]] + WIDTHS[labels[end]] * (not rightward), rows[end])
        axes.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": "#777777"})
        if kind not in named:
            named.add(kind)
            middle = ((a + b) / 2 for a, b in zip(tail, head, strict=True))
            backing = {"fc": "white", "lw": 0, "pad": 1}
            axes.text(*middle, kind, ha="center", va="center", size=7, bbox=backing, zorder=5)
    links = "; ".join(f"{texts[start]} {kind} {texts[end]}" for start, kind, end, *_ in graph.edges)
    return image(axes, f"Graph. {title}. {links}.")
