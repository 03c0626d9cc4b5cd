import pytest

from matching import InputError
from workers.kafka.properties import user_properties
from workers.settings import Settings


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    config = tmp_path / "kafka.properties"
    config.write_text("\ufeff# ours\r\n\r\nsasl.username = file\r\nsasl.password=file\r\nclient.id=file\r\n")
    monkeypatch.setenv("SHELFMATCH_KAFKA_PROPERTY_SASL_PASSWORD", "a b=c#")
    monkeypatch.setenv("SHELFMATCH_KAFKA_PROPERTY_CLIENT_ID", "variable")

    assert user_properties(Settings("host:1", config, ("client.id=flag",))) == {
        "bootstrap.servers": "host:1",
        "sasl.username": "file",
        "sasl.password": "a b=c#",
        "client.id": "flag",
    }


@pytest.mark.parametrize("line", ["hunter2", "sasl.password hunter2=", "isolation.level=hunter2"])
def test_a_bad_property_is_refused_without_being_repeated(line):
    settings = Settings(kafka_property=(line,), redis_url="redis://:hunter2@host")
    with pytest.raises(InputError) as refusal:
        user_properties(settings)
    assert "hunter2" not in f"{refusal.value} {settings}"


@pytest.mark.parametrize("given", [{"namespace": "a/b"}, {"dlq_topic": "listings"}])
def test_unusable_topic_names_are_refused(given):
    with pytest.raises(InputError, match="name"):
        Settings(**given)
