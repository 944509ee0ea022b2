"""Example queries for the tool's description. A small model learns the form from them, and copies their
names, so they are written in the graph's own. They hold no stored value but those that it is shown anyway.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from helpers.fixes.graph.schema import Schema
from helpers.fixes.graph.typed.fields import Field, all_fields, plain, title_of
from helpers.names import is_id

MADE_UP = "Zeta"


def examples(schema: Schema, shown: Mapping[str, Sequence[str]]) -> str:
    links = Counter(label for start, _, end in schema.relationships for label in (start, end))
    label = max(schema.nodes, key=lambda label: (bool(title_of(schema, label)), links[label]))
    things = f"{plain(label)}s"
    fields = [field for field in all_fields(schema) if not is_id(field.name)]
    numbers = [field for field in fields if field.kind in ("integer", "float")]
    texts = [field for field in fields if field.kind == "text" and str(field) != f"{label}.name"]

    def example(question: str, compute: str, of: object, tests: Sequence[Field], group: object = "") -> str:
        words, where = [], []
        for field in dict.fromkeys(tests):
            value = (shown.get(str(field)) or [MADE_UP])[0]
            words.append(f"{field.words} {value}" if field.kind == "text" else f"{field.words} under 90")
            where.append(f"{field} = {value}" if field.kind == "text" else f"{field} < 90")
        question += f" with {' and '.join(words)}" if words else ""
        return f"{question}? compute={compute}, of={of}, where={where}" + (
            f", group_by={group}." if group else "."
        )

    found = [
        example(f"How many {things} are there", "count", label, texts[:1] + texts[-1:] + numbers[-1:]),
        example(f"Which {things} are there", "list", label, texts[:1] + texts[-2:-1]),
    ]
    for number in numbers[:1]:
        found.append(example(f"Which has the best {number.words}", "highest", number, texts[1:3]))
    for number in numbers[-1:]:
        found.append(example(f"Where is the lowest {number.words}", "lowest", number, texts[:1] + texts[-1:]))
        found.append(example(f"What is the average {number.words}", "average", number, []))
    for text in texts[:1]:
        found.append(example(f"Break down by {text.words} the {things}", "count", label, texts[1:2], text))
        found.append(example(f"Which {text.words} has the most {things}", "count", label, [], text))
    return f"Examples: {' '.join(found)}"
