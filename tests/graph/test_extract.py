import json
from datetime import date

import pytest

from helpers.errors import CourseError
from helpers.fixes.graph import Schema, guarded_query, open_store
from helpers.fixes.graph.extract import extract_graph, facts, read_texts
from helpers.fixes.graph.replies import instructions
from helpers.models.scripted import Scripted
from helpers.travel.graph import SCHEMA


def page(name, rating=4.5, price=90):
    nodes = [
        {"id": "0", "label": "Hotel", "properties": {"name": name, "rating": rating}},
        {"id": "1", "label": "City", "properties": {"name": "Lyon"}},
        {"id": "2", "label": "Room", "properties": {"type": "Double", "price": price}},
    ]
    links = [
        {"type": "IN_CITY", "start_node_id": "0", "end_node_id": "1"},
        {"type": "HAS_ROOM", "start_node_id": "0", "end_node_id": "2"},
    ]
    return json.dumps({"nodes": nodes, "relationships": links})


def extracted(reply, schema=SCHEMA):
    return extract_graph(["A text."], schema, Scripted(reply)).graph


ELM = page("Elm")
NODES, LINKS = json.loads(ELM).values()
ROOM = ("Elm", "HAS_ROOM", (("price", 90), ("type", "Double")))
FACTS = {("Elm", "rating", 4.5), ("Elm", "IN_CITY", "Lyon"), ROOM}
REPLIES = {
    "as asked": ELM,
    "numeric ids": ELM.replace('"0"', "0").replace('"1"', "1").replace('"2"', "2"),
    "numeric ids on nodes only": ELM.replace('"id": "0"', '"id": 0'),
    "in a list": f"[{ELM}]",
    "under a key": f'{{"graph": {ELM}}}',
    "two blocks": json.dumps({"nodes": NODES}) + "\n" + json.dumps({"relationships": LINKS}),
    "thinking with a draft": f"<think>Perhaps {page('Oak')}, or not.</think>\n{ELM}",
    "prose and a fence": f"Here is the graph [1]:\n```json\n{ELM}\n```\nAsk if you need more.",
    "Python's quotes": repr(json.loads(ELM)),
    "null properties": ELM.replace('"end_node_id": "1"', '"end_node_id": "1", "properties": null'),
    "keys of its own": ELM.replace('"id": "0"', '"id": "0", "confidence": 0.9'),
    "a property of its own": ELM.replace('"rating"', '"address": {"street": null}, "rating"'),
    "a stray item": ELM.replace('"nodes": [', '"nodes": [null, "Elm", {"label": "Person"}, '),
    "other letter case": ELM.replace("Hotel", "hotel").replace("IN_CITY", "inCity").replace("name", "Name"),
    "source and target": ELM.replace("start_node_id", "source").replace("end_node_id", "target"),
    "names for ids": ELM.replace('"start_node_id": "0"', '"start_node_id": "Elm"'),
    "arrows reversed": ELM.replace("start_", "x_").replace("end_", "start_").replace("x_", "end_"),
    "one id for every label": ELM.replace('"1"', '"0"').replace('"2"', '"0"'),
    "inline properties": json.dumps(
        [{"id": n["id"], "label": n["label"]} | n["properties"] for n in NODES] + LINKS
    ),
    "numbers as text": page("Elm", "4.5", "$90.00"),
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_the_form_of_a_reply_loses_no_fact(reply):
    assert facts(extracted(reply)) == FACTS


@pytest.mark.parametrize("rating", [None, "great", "N/A", {"stars": 4}, [], True, float("nan"), 1e999])
def test_a_value_that_cannot_be_read_costs_only_itself(rating):
    assert facts(extracted(page("Elm", rating))) == FACTS - {("Elm", "rating", 4.5)}


@pytest.mark.parametrize(("written", "price"), [("$1,200", 1200), ("99,50 €", 99.5), (99.5, 99.5)])
def test_a_price_keeps_its_value(written, price):
    assert ("Room", {"type": "Double", "price": price}) in extracted(page("Elm", price=written)).nodes


def test_dates_are_dates_unless_they_can_be_read_two_ways():
    schema = Schema({"Event": {"name": "text", "on": "date"}}, ())
    days = {"A": "2020-03-01", "B": "1 March 2020", "C": "3/1/2020"}
    reply = json.dumps([{"label": "Event", "name": name, "on": day} for name, day in days.items()])
    assert facts(extracted(reply, schema)) == {(name, "on", date(2020, 3, 1)) for name in "AB"}


def test_lists_and_properties_on_relationships_are_kept():
    schema = Schema(
        {"Person": {"name": "text", "skills": "list"}},
        [("Person", "KNOWS", "Person")],
        {"KNOWS": {"since": "integer"}},
    )
    reply = [
        {"id": 1, "label": "Person", "properties": {"name": "Ana", "skills": "chess, Go"}},
        {"id": 2, "label": "Person", "properties": {"name": "Bo", "skills": ["Go", None]}},
        {"type": "KNOWS", "start_node_id": 1, "end_node_id": 2, "properties": {"since": "2020"}},
    ]
    assert facts(extracted(json.dumps(reply), schema)) == {
        ("Ana", "skills", ("chess", "Go")),
        ("Bo", "skills", ("Go",)),
        ("Ana", "KNOWS", "Bo", (("since", 2020),)),
    }


def test_texts_become_one_graph_and_those_that_gave_nothing_are_listed():
    model = Scripted(ELM, page("Oak"), "There is no hotel here.", page("ELM"))
    found = extract_graph(["The Elm.", "The Oak.", "Nothing.", "", "The Elm again."], SCHEMA, model)
    assert found.failed == [2, 3]
    assert model.sent[1].messages[0]["content"] == [{"text": "The Oak."}]
    assert '"label":"Room","properties":{"type":"<text>","price":"<integer>"}' in model.sent[1].system
    cypher = "MATCH (c:City)<--(h:Hotel)-->(r:Room) RETURN count(DISTINCT c) AS cities, count(r) AS rooms"
    assert guarded_query(open_store(found.graph), cypher)["rows"] == [{"cities": 1, "rooms": 2}]


@pytest.mark.parametrize(
    "reply",
    ["I cannot help.", '{"nodes": [], "relationships": []}', "[1, 2]", '{"nodes": 3}', "[" * 5000],
    ids=range(5),
)
def test_a_run_that_extracts_nothing_is_an_error(reply):
    with pytest.raises(CourseError, match="extracted nothing"):
        extracted(reply)


def test_a_reply_that_only_copies_the_form_gives_nothing():
    with pytest.raises(CourseError, match="extracted nothing"):
        extracted(instructions(SCHEMA))


def test_a_folder_of_texts(tmp_path):
    with pytest.raises(CourseError, match="no .txt or .md"):
        read_texts(tmp_path)
    for name in ("b.TXT", "a.md", ".hidden.txt", "c.png", ".ipynb_checkpoints/a-checkpoint.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert read_texts(tmp_path) == ["a.md", "b.TXT"]
