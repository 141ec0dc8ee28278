import ssl

import pytest
from redis import SSLConnection

from wordswarm import InputError
from wordswarm_workers.broker import celery_app
from wordswarm_workers.settings import Settings


@pytest.mark.parametrize("url", ["localhost", "redis://localhost/words", "redis://localhost:x"])
def test_an_unusable_redis_url_is_refused(url):
    with pytest.raises(InputError, match="the Redis URL must be"):
        celery_app(url, "shared")


def test_redis_over_tls_checks_its_peer():
    connection = celery_app("rediss://localhost", "shared").connection_for_write()
    assert SSLConnection(**connection.ssl).cert_reqs == ssl.CERT_REQUIRED


def test_another_programs_celery_variables_do_not_apply(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_WRITE_URL", "redis://localhost/9")
    monkeypatch.setenv("CELERY_RESULT_BACKEND", "django-db")
    conf = celery_app("redis://localhost/1", "shared").conf
    assert (conf.broker_write_url, conf.result_backend) == ("redis://:@localhost:6379/1", None)
    assert conf.accept_content == ["json"]


def test_a_token_is_trimmed_and_a_bad_one_is_refused_unseen(monkeypatch):
    monkeypatch.setenv("WORDSWARM_TOKEN", "secret\r")
    assert Settings.read().plain_token == "secret"
    monkeypatch.setenv("WORDSWARM_TOKEN", "sécret")
    with pytest.raises(
        InputError, match=r"^WORDSWARM_TOKEN: give printable ASCII characters alone$"
    ):
        Settings.read()


def test_a_redis_option_that_would_be_ignored_is_refused():
    with pytest.raises(InputError, match="option 'colour'"):
        celery_app("redis://localhost?colour=red", "shared")


@pytest.mark.parametrize("name", ["WORDSWARM_LEASE_SECONDS", "WORDSWARM_GRACE_SECONDS"])
@pytest.mark.parametrize("value", ["0", "nan", "1e9", "soon"])
def test_a_lease_or_grace_out_of_range_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=f"^{name}: "):
        Settings.read()
