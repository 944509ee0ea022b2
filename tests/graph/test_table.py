import json
from datetime import date

import pytest

from helpers.errors import CourseError
from helpers.fixes.graph import QueryError, guarded_query, open_store
from helpers.fixes.graph.extract import facts
from helpers.travel.graph import hotel_graph
from helpers.travel.hotels import TABLE, sample_hotels
from helpers.travel.table import read_hotels

CLEAN = "name,city,rating,amenities,rooms\nL'Étoile,Paris,4.5,Spa|Gym,Double:99.5|Suite:200\nFig,Paris,,,\n"
RECORDS = [
    {
        "Name": "L'Étoile",
        "city": "Paris",
        "rating": 4.5,
        "amenities": ["Spa", "Gym"],
        "rooms": [{"type": "Double", "price": 99.5}, {"type": "Suite", "price": 200}],
    },
    {"name": "Fig", "city": "Paris", "rating": None},
]


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="hotels.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_hotels(tmp_path / name)

    return write_and_read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.tsv", CLEAN.replace(",", "\t")),
        ("a.csv", "sep=;\n" + CLEAN.replace(",", ";").replace(".5", ",5")),
        ("a.csv", "Our hotels, 2030,,,\n\n" + CLEAN.replace("\nFig", "\n,,,,\n\nFig")),
        ("a.csv", CLEAN.replace("name,city", "Hotel Name, CITY ").replace("Fig,Paris,", " Fig , paris,N/A")),
        (
            "a.csv",
            CLEAN.replace("Spa|Gym", '"Spa, Gym, spa"').replace(":200", ": $200").replace("É", "E\u0301"),
        ),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"hotels": RECORDS})),
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, text):
    graph, clean = hotel_graph(read(text, name)), hotel_graph(read(CLEAN))
    assert (graph.nodes, graph.edges) == (clean.nodes, clean.edges)
    assert ("L'Étoile", "HAS_ROOM", (("price", 99.5), ("type", "Double"))) in facts(graph)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",Rome,4,,", "line 4: the hotel has no name"),
        ("Elm,Rome,good,,", "line 4: the rating 'good'"),
        ("Elm,Rome,inf,,", "line 4: the rating"),
        ("Elm,Rome,4,,Suite:1.200", "line 4: the price '1.200' could be read two ways"),
        ("Elm,Rome,4,,Suite 120", "line 4: write rooms like"),
        ("Elm,Rome,4,Spa,Gym,Suite:120", "line 4: found 6 cells"),
        ('"Elm,Rome,4,,\nOak,Rome,4,,', "line 4: a quote"),
        ("fig,paris,3,,", "line 4: fig is also at line 3"),
        ("Total,,8.5,,", "line 4: 'Total' looks like a summary row"),
        ("Paris Total,Paris,4.5,,", "line 4: 'Paris Total' looks like a summary row"),
        ("Lyon Total,,4.1,,", "line 4: 'Lyon Total' looks like a summary row"),
        ("Elm,Rome,-1,,", "line 4: the rating '-1'"),
        ("Exported on Monday", "line 4: .* looks like a note"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(CourseError, match=message):
        read(CLEAN + row)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "no header row"),
        ("a.csv", "name,city\n", "at least one hotel"),
        ("a.csv", "name,City,city\nA,B,C", "two columns"),
        ("a.csv", "name\n" + "x\n" * 100_001, "100,000"),
        ("a.json", '[{"name": "A"}, 3]', "record 2"),
        ("a.xlsx", "PK", "CSV"),
    ],
    ids=range(6),
)
def test_a_bad_file_says_why(read, name, text, message):
    with pytest.raises(CourseError, match=message):
        read(text, name)


def test_own_columns_can_be_queried_and_missing_ones_are_errors(read):
    store = open_store(hotel_graph(read("name,Star Count,zip\nA,3,01234\nB,,94102\nC,4,\n")))
    assert store.schema.nodes == {"Hotel": {"name": "text", "star_count": "integer", "zip": "text"}}
    assert guarded_query(store, "MATCH (h:Hotel) RETURN avg(h.star_count) AS n")["rows"] == [{"n": 3.5}]
    with pytest.raises(QueryError, match="rating"):
        guarded_query(store, "MATCH (h:Hotel) RETURN avg(h.rating)")


def test_a_city_is_one_node_unless_its_countries_differ(read):
    rows = "name,city,country\nA,Rome,Italy\nB,Rome,\nC,Paris,France\nD,Paris,United States\n"
    cities = [known["name"] for label, known in hotel_graph(read(rows)).nodes if label == "City"]
    assert cities == ["Rome", "Paris", "Paris"]


def test_the_sample_table_reads_as_a_readers_own_would():
    assert facts(hotel_graph(read_hotels(TABLE))) > facts(hotel_graph(sample_hotels()))


@pytest.mark.parametrize(
    ("cell", "amenities"),
    [
        ("Gym,24-hour desk", ["Gym", "24-hour desk"]),
        ("Pool (indoor, heated), 2 bars", ["Pool (indoor, heated)", "2 bars"]),
        ("Tea, coffee and cake|Gym", ["Tea, coffee and cake", "Gym"]),
        ("['Gym', 'Spa, small']", ["Gym", "Spa, small"]),
    ],
)
def test_amenities_are_split_where_a_person_would(read, cell, amenities):
    assert read(f'name,amenities\nElm,"{cell}"\n')[0].amenities == amenities


@pytest.mark.parametrize(
    ("cell", "rooms"),
    [
        ("Single:99,50,Double:160", [("Single", 99.5), ("Double", 160)]),
        ("Single:110,2-bed suite:160", [("Single", 110), ("2-bed suite", 160)]),
        ("Single:$95.00, Suite:$1,200", [("Single", 95), ("Suite", 1200)]),
        ("Single|Double:160", [("Single", None), ("Double", 160)]),
    ],
)
def test_rooms_are_split_between_prices(read, cell, rooms):
    assert [tuple(room.values()) for room in read(f'name,rooms\nElm,"{cell}"\n')[0].rooms] == rooms


def test_own_columns_are_typed_as_in_any_table(read):
    records = [
        {"name": "A", "price": {"amount": "$120.00"}, "openedOn": "3/1/2020"},
        {"name": "Hotel Total", "price": {"amount": "95"}, "openedOn": "4/22/2020"},
    ]
    found = [hotel.properties for hotel in read(json.dumps(records), "a.json")]
    assert [(hotel["price_amount"], hotel["openedon"]) for hotel in found] == [
        (120, date(2020, 3, 1)),
        (95, date(2020, 4, 22)),
    ]


def test_the_option_that_an_error_names_settles_it(tmp_path):
    (path := tmp_path / "a.csv").write_text('name,rooms\nElm,"Suite:1,200"\n')
    with pytest.raises(CourseError, match='line 2: .* two ways.*types={"price": "decimal point"}'):
        read_hotels(path)
    assert read_hotels(path, types={"price": "decimal point"})[0].rooms == [{"type": "Suite", "price": 1200}]
