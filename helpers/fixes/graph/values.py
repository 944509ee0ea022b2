"""What the guard knows about a value before the query runs, and what the schema says about a pattern."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from helpers.fixes.graph.schema import QueryError, Schema

NUMBERS = ("integer", "float")
DATE_PARTS = "year quarter month week weekYear day dayOfWeek dayOfQuarter ordinalDay"
PARTS = {
    "date": DATE_PARTS,
    "datetime": f"{DATE_PARTS} hour minute second millisecond epochMillis",
    "duration": "years quarters months weeks days hours minutes seconds milliseconds",
}
LONGEST_WALK = 12  # hops through the schema; a longer path joins no new labels in any ordinary graph


@dataclass(frozen=True)
class Source:
    """Where a text comes from: a property of a label or type, or, with no owner, a parameter."""

    owner: str
    name: str
    steps: tuple[str, ...] = ()  # what was done to it since, such as "toLower(v)"

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}"


@dataclass(frozen=True)
class Value:
    kind: str = "any"  # a property's kind, or node, relationship, map, duration, null or any
    names: frozenset[str] = frozenset()  # the labels or types that it can have
    sources: tuple[Source, ...] = ()
    inner: "Value | None" = None  # a list's item
    fields: Mapping[str, "Value"] = field(default_factory=dict)  # a map's
    optional: bool = False  # whether it may be null, which matters for a node or a relationship

    @property
    def item(self) -> "Value":
        return self.inner or Value()

    def expect(self, *kinds: str) -> None:
        if self.kind not in (*kinds, "any", "null"):
            raise QueryError(f"The query has {self} where it needs a {kinds[0]} value.")

    def __str__(self) -> str:
        places = [str(source) for source in self.sources if source.owner and not source.steps]
        return f"the {self.kind} {places[0]}" if places else f"a {self.kind} value"


def one_of(values: Iterable[Value]) -> Value:
    """What is known of a value that may be any of these."""
    values = list(values)
    known = [value for value in values if value.kind != "null"]
    kinds = {value.kind for value in known}
    if len(kinds) != 1:
        return Value("float" if kinds == set(NUMBERS) else "any")
    traced = all(value.sources for value in known)
    keys = dict.fromkeys(key for value in known for key in value.fields)
    return Value(
        kinds.pop(),
        frozenset(name for value in known for name in value.names),
        tuple(dict.fromkeys(source for value in known for source in value.sources if traced)),
        one_of(value.item for value in known) if known[0].kind == "list" else None,
        {key: one_of(value.fields[key] for value in known if key in value.fields) for key in keys},
        any(value.optional or value.kind == "null" for value in values),
    )


def properties(schema: Schema, value: Value) -> dict[str, Value]:
    """Those of a node, a relationship or a map."""
    owners = schema.nodes if value.kind == "node" else schema.relationship_properties
    found: dict[str, list[Value]] = {}
    for owner in sorted(value.names):
        for name, kind in owners.get(owner, {}).items():
            sources = (Source(owner, name),)
            inner = Value(sources=sources) if kind == "list" else None
            found.setdefault(name, []).append(Value(kind, sources=sources, inner=inner))
    return {name: one_of(values) for name, values in found.items()} | dict(value.fields)


def read(schema: Schema, owner: Value, name: str) -> Value:
    if owner.kind in ("any", "null"):
        return Value()
    owner.expect("node", "relationship", "map", *PARTS)
    known = properties(schema, owner) | dict.fromkeys(PARTS.get(owner.kind, "").split(), Value("integer"))
    if name not in known:
        raise unknown("property", f"{name} on {' or '.join(sorted(owner.names)) or owner}", known)
    return replace(known[name], optional=True)


def joins(
    schema: Schema, left: Value, link: Value, right: Value, arrows: Sequence[str], hops: Sequence[int]
) -> set[tuple[str, str]]:
    """The pairs of labels that a relationship can join. With none, it could only ever match nothing."""
    forward = {(start, end) for start, kind, end in schema.relationships if kind in link.names}
    backward = {(end, start) for start, end in forward}
    step = {("-", "->"): forward, ("<-", "-"): backward}.get((arrows[0], arrows[1]), forward | backward)
    walks = [{(label, label) for label in left.names}]
    while len(walks) <= min(hops[1], LONGEST_WALK):
        walks.append({(a, d) for a, b in walks[-1] for c, d in step if b == c})
    pairs = {pair for walk in walks[min(hops[0], LONGEST_WALK) :] for pair in walk if pair[1] in right.names}
    if not pairs:
        start, kind, end = ("|".join(sorted(value.names)) for value in (left, link, right))
        raise unknown("pattern", f"({start}){arrows[0]}[:{kind}]{arrows[1]}({end})", patterns(schema))
    return pairs


def patterns(schema: Schema) -> list[str]:
    return [f"({start})-[:{kind}]->({end})" for start, kind, end in schema.relationships]


def unknown(what: str, name: str, known: Iterable[str]) -> QueryError:
    return QueryError(f"There is no {what} {name}. These exist: {', '.join(known) or 'none'}.")
