"""Seeding, and the graph that the Lambda function then reaches through its secret."""

import pytest
from werkzeug import Response

from deploy import seed
from helpers.errors import CourseError
from helpers.fixes.graph.store import NEO4J_SETTINGS
from helpers.travel.hotels import sample_hotels
from tests.services.aws.support import served
from tests.services.neo4j_server import running_neo4j

COUNT = {"compute": "count", "of": "Hotel", "where": []}


@pytest.fixture
def login():
    with running_neo4j() as found:
        yield found


@pytest.fixture
def deployed(stack, monkeypatch):
    """CloudFormation, which answers with the template's outputs."""
    output = "<member><OutputKey>{}</OutputKey><OutputValue>Rules</OutputValue></member>"
    stacks = (
        f"<Stacks><member><Outputs>{''.join(map(output.format, stack.outputs))}</Outputs></member></Stacks>"
    )
    with served(
        Response(f"<Response><DescribeStacksResult>{stacks}</DescribeStacksResult></Response>")
    ) as url:
        monkeypatch.setenv("AWS_ENDPOINT_URL_CLOUDFORMATION", url)
        yield


def test_seeding_again_keeps_an_edit_and_a_local_graph_is_refused(deployed, tables, monkeypatch, capsys):
    edited = {"agent": "travel", "name": "large-party"}
    tables["Rules"].update_item(Key=edited, AttributeUpdates={"max": {"Value": 4}})
    tables["Rules"].delete_item(Key=edited | {"name": "full-flight"})
    monkeypatch.setenv("NEO4J_URI", "bolt://localhost:7687")
    with pytest.raises(CourseError, match=r"neo4j\+s://"):
        seed.main()
    assert "1 added, 2 left" in capsys.readouterr().out
    assert tables["Rules"].get_item(Key=edited)["Item"]["max"] == 4


def test_the_graph_answers_once_it_is_seeded(moto, stack, call, login, monkeypatch, caplog):
    secrets = moto.client("secretsmanager")
    secrets.create_secret(Name="aura", SecretString=stack.one("SecretsManager::Secret")["SecretString"])
    assert "did not run" in call("query_records", **COUNT).output and "deploy.seed" in caplog.text

    with monkeypatch.context() as settings:
        for name, value in zip(NEO4J_SETTINGS, login, strict=True):
            settings.setenv(name, value)
        seed.seed_graph(secrets, "aura")
    hotels = sample_hotels()
    assert str(len(hotels)) in call("query_records", **COUNT).data["answer"]
    pool = ["Amenity.name = Swimming Pool"]
    with_pool = sum("Swimming Pool" in hotel.amenities for hotel in hotels)
    assert str(with_pool) in call("query_records", **COUNT | {"where": pool}).data["answer"]
    assert "no field 'Hostel'" in call("query_records", **COUNT | {"of": "Hostel"}).data["answer"]
    assert login[2] not in caplog.text
