from contextlib import closing

import pytest

from rig.waiting import free_port
from wordswarm import InputError, UnavailableError
from wordswarm_storage.database import Database


def test_libpqs_list_of_hosts_finds_the_one_that_answers(postgres):
    url = postgres.new_database().replace("@", f"@127.0.0.1:{free_port()},")
    with closing(Database(f"{url}?target_session_attrs=read-write")) as database:
        database.check()
        assert database.engine.url.query["host"] == "127.0.0.1,127.0.0.1"


@pytest.mark.parametrize("password", ["se@cret", "se@cr:et"])
def test_a_raw_at_sign_in_a_password_gets_a_hint_and_is_not_shown(password):
    with pytest.raises(InputError, match="write it as %40") as caught:
        Database(f"postgresql://me:{password}@127.0.0.1:1/jobs")
    assert "cr" not in str(caught.value)


def test_a_port_that_is_no_number_is_refused():
    with pytest.raises(InputError, match="the database URL must be"):
        Database("postgresql://me@127.0.0.1:x/jobs")


def test_a_server_that_takes_no_writes_is_not_well(postgres):
    with closing(Database(url := postgres.new_database())) as database:
        database.check()
    read_only = f"{url}?options=-c%20default_transaction_read_only%3Don"
    with (
        closing(Database(read_only)) as database,
        pytest.raises(UnavailableError, match="read-only"),
    ):
        database.check()
