"""Which webhooks are allowed. These URLs are only checked; none is ever called."""

import base64

import pytest

from wordswarm import InputError, solve_ladder
from wordswarm_api.webhooks import Webhooks
from wordswarm_workers.settings import Settings

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


def rules(secret=SECRET, urls="https://a.test/hooks, http://b.test:81"):
    return Webhooks(Settings(webhook_secret=secret, webhook_urls=urls))


def refusal(url, **settings):
    try:
        rules(**settings).check(url)
    except InputError as error:
        assert error.field == "webhook" and ".test" not in str(error)
        return str(error)
    return None


def test_a_url_must_match_in_scheme_host_port_and_whole_steps_of_its_path():
    allowed = "https://a.test/hooks", "HTTPS://A.test:443/hooks/x?key=1", "http://u:p@b.test:81"
    assert list(map(refusal, allowed)) == [None] * 3
    tails = "s", "/../x", "/%2e%2e/x", "/%252e%252e/x", "/..;/x", "%2Fx", "/..%5Cx", "/\n"
    refused = [f"https://a.test/hooks{tail}" for tail in tails] + [
        *("http://a.test/hooks", "https://a.test:444/hooks", "https://a.test/", "http://b.test"),
        *("https://a.test.c.test/hooks", "https://a.test@c.test/hooks", "https://c.test/hooks"),
        *("https://c.test#@a.test/hooks", "a.test/hooks", "ftp://a.test/hooks", "http://[", ""),
    ]
    assert [url for url in refused if not refusal(url)] == []


@pytest.mark.parametrize("settings", [{"secret": None}, {"urls": ""}])
def test_they_are_off_without_either_setting(settings):
    assert "until its operator sets" in refusal("https://a.test/hooks", **settings)


@pytest.mark.parametrize(
    "settings",
    [{"secret": "whsec_c2hvcnQ="}, {"secret": "not base64, " * 9}, {"urls": "a.test/hooks"}],
)
def test_a_bad_setting_is_named_and_not_shown(settings):
    with pytest.raises(InputError, match=r"^WORDSWARM_WEBHOOK_") as raised:
        rules(**settings)
    assert not any(value in str(raised.value) for value in settings.values())


def test_the_library_does_not_drop_one_in_silence():
    with pytest.raises(InputError, match="only a service"):
        solve_ladder("a", "b", ["a", "b"], webhook="https://a.test/hooks")
