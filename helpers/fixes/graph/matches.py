"""The cure for the silent zero: before a query runs, each text that it looks for is tried on its own.

A text that the data spells otherwise is an error. Any other miss is a true zero, and gets a note.
A message never lists what else the data holds: that may be other people's, and a model would answer with it.
"""

import re
import time
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from helpers.fixes.graph.expressions import Filter
from helpers.fixes.graph.guard import Guard
from helpers.fixes.graph.schema import QueryError, Schema
from helpers.fixes.graph.store import SECONDS, Store
from helpers.fixes.graph.values import Source

VERBS = {"=": "is", "<>": "is", "=~": "matches"}
SEARCHED = 100_000  # values of a property, for another spelling
MAX_PLACES = 50  # properties that one text is looked for in
FEW = 30  # values, as a status has, and a customer's name has not
NO_MATCH = "Otherwise, say that the data has none."


def try_filters(store: Store, guard: Guard) -> list[str]:
    """A note for each true miss."""
    missed, matched, notes = [], set(), []
    deadline = time.monotonic() + 4 * SECONDS

    def in_time(items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if time.monotonic() > deadline:
                raise QueryError("Checking the query's texts took too long. Look for fewer.")
            yield item

    for found in in_time(dict.fromkeys(guard.filters)):
        for text in in_time(filter(None, _texts(store, guard, found))):
            if _found(store, guard, [(found, text)]):
                matched.add(text)
            else:
                missed.append((found, text))
    for found, text in in_time(missed):
        notes.append(_explain(store, found, text, matched))
    for filters in in_time(guard.together):
        both = [(f, guard.texts[f.wanted.name]) for f in filters if f.operator != "<>" and not f.wanted.steps]
        exact = all(f.operator == "=" or _is_name(store.schema, f.stored) for f, _ in both)
        if len(both) > 1 and exact and not missed and not _found(store, guard, both):
            raise QueryError(
                f"No single value matches {' and '.join(repr(text) for _, text in both)} at once. For both, "
                "match two nodes, each with its own variable. For either, use IN or OR."
            )
    return notes


def _texts(store: Store, guard: Guard, found: Filter) -> list[str]:
    texts = [guard.texts[found.wanted.name]]
    if found.wanted.steps:
        cypher = f"WITH 0 AS n {_steps(f'${found.wanted.name}', found.wanted)} RETURN v"
        texts = [row["v"] for row in store.run(cypher, guard.texts)]
    return [choice for text in texts for choice in _choices(text)] if found.operator == "=~" else texts


def _choices(pattern: str) -> list[str]:
    """'.*(Spa|pool)' as '.*Spa' and '.*pool', so that each is tried. Any fancier one is tried whole."""
    try:
        re.compile(pattern.replace("\\p", "p"))  # ArcadeDB lets a broken one match nothing
    except (re.error, OverflowError, RecursionError):
        raise QueryError(f"{pattern[:80]!r} is not a regular expression.") from None
    found = re.fullmatch(r"(\(\?i\))?(?:([^()\[\\]*)|([\w .*^]*)\(([\w |]+)\)(\.\*|\$|))", pattern)
    if not found:
        return [pattern]
    flag, whole, before, group, after = found.groups("")
    return [flag + before + choice + after for choice in (whole or group).split("|")]


def _found(store: Store, guard: Guard, tests: list[tuple[Filter, str]]) -> bool:
    """Whether one stored value passes all of these tests."""
    if len(tests[0][0].stored) > MAX_PLACES:
        raise QueryError("The query looks for a text in too many places. Give each node a label.")
    parameters = guard.texts | {f"wanted{number}": text for number, (_, text) in enumerate(tests)}
    for sources in zip(*(found.stored for found, _ in tests), strict=False):
        cypher = _every(store.schema, sources[0])
        for number, ((found, _), source) in enumerate(zip(tests, sources, strict=True)):
            operator = "=" if found.operator == "<>" else found.operator
            cypher += f" {_steps(f'n.`{source.name}`', source)} WITH n WHERE v {operator} $wanted{number}"
        if store.run(f"{cypher} RETURN 1 AS found LIMIT 1", parameters):
            return True
    return False


def _every(schema: Schema, source: Source) -> str:
    return (
        f"MATCH (n:`{source.owner}`)"
        if source.owner in schema.nodes
        else f"MATCH ()-[n:`{source.owner}`]->()"
    )


def _steps(start: str, source: Source) -> str:
    """Clauses that leave the text in `v`. UNWIND passes a text on whole, and a list item by item."""
    return f"UNWIND {start} AS v" + "".join(f" WITH n, {step} AS w UNWIND w AS v" for step in source.steps)


def _explain(store: Store, missed: Filter, text: str, matched: set[str]) -> str:
    """The note for a true miss. A miss that is likely a matter of spelling raises an error."""
    schema, operator = store.schema, missed.operator
    where = " or ".join(sorted(set(map(str, missed.stored))))
    fact = f"No {where} {VERBS.get(operator, operator.lower())} {text[:80]!r}."
    searching = operator not in VERBS or (operator == "=~" and ".*" in text)
    is_name = _is_name(schema, missed.stored) and not _is_code(text)
    spell = partial(_spelling, singular=is_name or " " not in text)  # Ana Roberts is not Ana Robert.
    wanted = spell(re.sub(r"\(\?i\)|\.\*|[$^]", "", text) if operator == "=~" else text)
    values = sorted({value for source in missed.stored for value in _values(store, source)})
    spellings = {value: spell(value) for value in values}
    same = [value for value in values if spellings[value].replace(" ", "") == wanted.replace(" ", "")]
    near = same or [v for v in values if wanted in spellings[v] or (is_name and spellings[v] in wanted)]
    if not wanted.strip() or (near and all(spellings[value] in map(spell, matched) for value in near)):
        return fact  # the query asks for the right spelling too
    if same or (is_name and len(near) == 1):
        raise QueryError(f"{fact} If the user means {near[0]!r}, query again with that. {NO_MATCH}")
    if near and not _is_code(text):
        advice = "Some have it as a part. If the user means those, search with toLower() and CONTAINS."
        raise QueryError(f"{fact} {advice} {NO_MATCH}")
    source = missed.stored[0]
    for other in (Source(label, source.name) for label in schema.nodes if label != source.owner):
        if _is_name(schema, [other]) and not searching and text in _values(store, other):
            raise QueryError(f"{fact} {text!r} is a {other}. If the user means that, match it. {NO_MATCH}")
    if _is_code(text) or (len(values) > FEW and not is_name):
        return fact
    lookup = f"{_every(schema, source)} RETURN DISTINCT n.{source.name}".replace("`", "")
    fact += f" If the data may have another word for the same thing, look with {lookup}."
    if is_name and not searching and operator != "<>":
        raise QueryError(f"{fact} {NO_MATCH}")
    return fact


def _values(store: Store, source: Source) -> list[str]:
    cypher = (
        f"{_every(store.schema, source)} UNWIND n.`{source.name}` AS v WITH DISTINCT toString(v) AS v "
        f"WHERE size(v) <= 100 WITH v LIMIT {SEARCHED} RETURN collect(v) AS found"
    )
    return store.run(cypher)[0]["found"]


def _is_name(schema: Schema, sources: Any) -> bool:
    """Whether these are nodes like a City, which are only a name that other nodes point to."""
    pointed_to = {end for start, _, end in schema.relationships if start != end}
    return all(s.owner in pointed_to and dict(schema.nodes[s.owner]) == {s.name: "text"} for s in sources)


def _is_code(text: str) -> bool:
    """An id, a date or an address has no synonyms, and one that is nearly the same is someone else's."""
    return bool(re.search(r"[\d@]", text))


def _spelling(text: str, singular: bool) -> str:
    """Its words with a space on each side, and without case, accents or a leading article."""
    if _is_code(text):
        return f" {text.casefold().strip()} "
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", bare.removeprefix("the "))
    return "".join(f" {word.removesuffix('s') if singular else word}" for word in words) + " "
