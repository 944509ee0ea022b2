"""A graph from a folder of tables: a node for each row, and a relationship for each id that it refers to."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from inflection import camelize

from helpers.errors import CourseError
from helpers.fixes.graph.schema import Graph
from helpers.fixes.graph.tables.columns import read_columns
from helpers.fixes.graph.tables.links import Entity, Link, find_link, singular
from helpers.fixes.graph.tables.rows import ID, SUFFIXES, WORKBOOKS, Table, flatten, from_records, read_file
from helpers.fixes.graph.tables.totals import refuse_totals

Nesting = tuple[str, str, str, list[int]]  # parent table, relationship, child table, each child's parent row


def read_tables(
    path: str | Path,
    *,
    types: Mapping[str, str] | None = None,
    links: Mapping[str, str | None] | None = None,
    names: Mapping[str, str] | None = None,
    joins: Mapping[str, str] | None = None,
    skip: Collection[str] = (),
    check_totals: bool = True,
    report: Callable[[str], object] | None = print,
) -> Graph:
    """The graph of one CSV, TSV, JSON or JSON Lines file, or of a folder of them. It prints what it inferred.

    To overrule that:
        types={"orders.placed": "day first"}    or another of `columns.CHOICES`
        links={"orders.buyer": "customers.id"}  or None for no link
        names={"staff": "Employee", "orders.buyer": "PLACED_BY"}
        joins={"order_items": "CONTAINS"}       a relationship with properties in place of each row's node
        skip=["notes.csv"]
    """
    types, links, names, joins = types or {}, links or {}, names or {}, joins or {}
    files, notes = _files(Path(path), skip)
    entities: dict[str, Entity] = {}
    nestings: list[Nesting] = []
    for file in files:
        for whole in read_file(file):
            if check_totals:
                refuse_totals(whole)
            if not whole.places:
                notes.append(f"Left out {whole.source}, which has no rows.")
                continue
            for table in _unnest(whole, nestings):
                if twin := entities.get(table.name):
                    raise CourseError(
                        f"{twin.table.source} and {table.source} are both {table.name}. Skip one."
                    )
                chosen = {c: t for c in table.columns if (t := types.get(f"{table.name}.{c}", types.get(c)))}
                entities[table.name] = Entity(table, read_columns(table, chosen))
    if not entities:
        raise CourseError(f"{path} has no rows in any {', '.join(SUFFIXES)} file.")
    _check_options(entities, types, links, names, joins)
    found = _links(entities, links, notes)
    graph, lines = _build(entities, found, nestings, names, joins, notes)
    if report:
        report("\n".join(lines + notes))
    return graph


def _files(path: Path, skip: Collection[str]) -> tuple[list[Path], list[str]]:
    """The tables in a folder, and a note for what else is there."""
    if not path.is_dir():
        return [path], []
    present = sorted(path.iterdir(), key=lambda file: file.name.casefold())
    present = [file for file in present if not file.name.startswith((".", "~$"))]
    for name in skip:
        if not any(name in (file.name, file.stem) for file in present):
            raise CourseError(f"Cannot skip {name!r}: {path} has no such file.")
    present = [file for file in present if file.name not in skip and file.stem not in skip]
    files = [file for file in present if file.suffix.lower() in SUFFIXES + WORKBOOKS and file.is_file()]
    saved = {file.stem for file in files if file.suffix.lower() in SUFFIXES}  # orders.xlsx, saved as CSV
    files = [file for file in files if file.suffix.lower() in SUFFIXES or file.stem not in saved]
    others = [file.name for file in present if file not in files]
    return files, [f"Not read: {', '.join(others)}."] if others else []


def _unnest(table: Table, nestings: list[Nesting], depth: int = 10) -> Iterator[Table]:
    """A table, and one more for each column that holds lists of objects, such as an order's items."""
    table = flatten(table, depth)
    nested = {
        name: cells
        for name, cells in table.columns.items()
        if any(isinstance(cell, list) and cell and isinstance(cell[0], dict) for cell in cells)
    }
    yield replace(table, columns={name: cells for name, cells in table.columns.items() if name not in nested})
    for name, cells in nested.items():
        parents, records = {}, []
        for row, cell in enumerate(cells):
            for number, record in enumerate(cell if isinstance(cell, list) else filter(None, [cell]), 1):
                parents[place := f"{table.places[row]}, {name} {number}"] = row
                records.append((place, record))
        noun = singular(table.name)
        child = from_records(f"{noun}_{name.removeprefix(f'{noun}_')}", f"{table.source}, {name}", records)
        if child.places:
            kind = f"HAS_{singular(name).upper()}"
            nestings.append((table.name, kind, child.name, [parents[place] for place in child.places]))
            yield from _unnest(child, nestings, depth - 1)


def _check_options(
    entities: Mapping[str, Entity],
    types: Collection[str],
    links: Mapping[str, str | None],
    names: Collection[str],
    joins: Collection[str],
) -> None:
    """A misspelt name would otherwise overrule nothing, in silence."""
    columns = [f"{name}.{column}" for name, entity in entities.items() for column in entity.columns]
    for option, given, known in (
        ("types", types, columns + [column.partition(".")[2] for column in columns]),
        ("links", [*links, *filter(None, links.values())], columns),
        ("names", names, [*entities, *columns]),
        ("joins", joins, list(entities)),
    ):
        for name in given:
            if name not in known:
                choices = ", ".join(entities if option == "joins" else columns)
                raise CourseError(f"{option} names {name!r}, which is not one of: {choices}.")


def _links(entities: Mapping[str, Entity], chosen: Mapping[str, str | None], notes: list[str]) -> list[Link]:
    links: list[Link] = []
    unlinked = []
    for name, entity in entities.items():
        inferred: dict[tuple[str, Entity], Link] = {}
        for column in sorted(entity.columns, key=lambda column: not ID.search(column)):
            if (full := f"{name}.{column}") in chosen:
                table, _, key = (chosen[full] or "").partition(".")
                if table:
                    links.append(Link(entity, column, entities[table], key))
            elif link := find_link(entity, column, entities.values()):
                inferred.setdefault((link.type, link.target), link)  # customer_name repeats customer_id
            elif column.endswith(("_id", "_ids")) and not entity.owns(column):
                unlinked.append((entity, column))
        links.extend(inferred.values())
        if entity.keys:
            notes.extend(_repeated_ids(entity, entity.keys[0]))
    for entity, column in unlinked:
        if not any((link.target, link.key) == (entity, column) for link in links):
            full = f"{entity.table.name}.{column}"
            notes.append(f'{full} links to nothing. If it should, pass links={{"{full}": "table.column"}}.')
    return links


def _repeated_ids(entity: Entity, key: str) -> list[str]:
    """An id may repeat, as in a table with a row for each item of an order. A whole row may not."""
    seen: dict[Any, int] = {}
    notes = []
    for row, value in entity.references(key):
        if (first := seen.setdefault(value, row)) != row:
            places = entity.table.places
            twice = f"{places[row]}: the {key} {value!r} is also at {places[first].rpartition(', ')[2]}"
            if all(column.values[row] == column.values[first] for column in entity.columns.values()):
                raise CourseError(f"{twice}, in the same row, which would be counted twice. Remove one.")
            notes.append(f"{twice}. Each row is a node of its own.")
    return notes[:1]


def _build(
    entities: Mapping[str, Entity],
    links: Sequence[Link],
    nestings: Sequence[Nesting],
    names: Mapping[str, str],
    joins: Mapping[str, str],
    notes: list[str],
) -> tuple[Graph, list[str]]:
    """The graph, and a line of the report for each label and each relationship."""
    labels = {entity: names.get(name) or camelize(entity.noun) or "Row" for name, entity in entities.items()}
    nested = {name for parent, _, child, _ in nestings for name in (parent, child)}
    joined = {}
    for name, entity in entities.items():
        if ends := _join_ends(entity, links, asked=name in joins, nested=name in nested):
            joined[entity] = ends
    nodes: list[tuple[str, Mapping[str, Any]]] = []
    edges: list[Any] = []
    lines, first = [], {}
    for entity in entities.values():
        table = entity.table
        if entity not in joined:
            first[entity] = len(nodes)
            nodes.extend((labels[entity], record) for record in _records(entity))
            lines.append(f"{labels[entity]}: {len(table.places):,} from {table.name}, with {_kinds(entity)}")
        if table.title_rows:
            notes.append(f"{table.source}: took the first {table.title_rows} filled row(s) for a title.")

    def connect(start: Entity, kind: str, end: Entity, pairs: Sequence[Any], origin: str) -> None:
        edges.extend((first[start] + a, kind, first[end] + b, *rest) for a, b, *rest in pairs)
        lines.append(f"(:{labels[start]})-[:{kind}]->(:{labels[end]}): {len(pairs):,} from {origin}")

    for parent, kind, child, rows in nestings:
        connect(entities[parent], kind, entities[child], [(a, b) for b, a in enumerate(rows)], "nested lists")
    for link in links:
        if link.source not in joined:
            pairs, dangling = link.follow()
            full, target = f"{link.source.table.name}.{link.column}", f"{link.target.table.name}.{link.key}"
            connect(link.source, names.get(full, link.type), link.target, pairs, f"{full} = {target}")
            if dangling:
                row, value = dangling[0]
                notes.append(
                    f"{len(dangling):,} of {full} are not in {target}. Their rows are kept, with no link. "
                    f"The first is {value!r} at {link.source.table.places[row]}."
                )
    for entity, (start, end) in joined.items():
        used = (start.column, end.column)
        joints = zip(start.follow()[0], end.follow()[0], _records(entity, used), strict=True)
        pairs_and_facts = [(a, b, facts) if facts else (a, b) for (_, a), (_, b), facts in joints]
        kind = joins.get(entity.table.name) or end.type.replace("OF_", "HAS_", 1)
        origin = ", with ".join(filter(None, [entity.table.name, _kinds(entity, used)]))
        connect(start.target, kind, end.target, pairs_and_facts, origin)
    return Graph(nodes, edges), lines


def _join_ends(entity: Entity, links: Sequence[Link], asked: bool, nested: bool) -> list[Link]:
    """The two links of a table whose rows become relationships. Unasked, it must hold nothing else."""
    ends = [
        link for column in entity.columns for link in links if (link.source, link.column) == (entity, column)
    ]
    if not asked and len(entity.columns) != 2:
        return []
    name, rows = entity.table.name, list(range(len(entity.table.places)))
    if len(ends) != 2 or nested or any(link.target is entity for link in links):
        problem = f"{name} must have exactly two links, and none to it"
    elif broken := [end.column for end in ends if [row for row, _ in end.follow()[0]] != rows]:
        problem = f"some rows of {name} would be lost, since their {broken[0]} does not lead to one row"
    else:
        return ends
    if asked:
        raise CourseError(f"Cannot make a relationship: {problem}. Leave it out of joins to see its links.")
    return []


def _records(entity: Entity, without: Collection[str] = ()) -> list[dict[str, Any]]:
    columns = {name: column.values for name, column in entity.columns.items() if name not in without}
    return [
        {name: values[row] for name, values in columns.items() if values[row] is not None}
        for row in range(len(entity.table.places))
    ]


def _kinds(entity: Entity, without: Collection[str] = ()) -> str:
    return ", ".join(
        f"{name} {column.kind}" for name, column in entity.columns.items() if name not in without
    )
