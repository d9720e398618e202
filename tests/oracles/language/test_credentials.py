import logging
import traceback

import pytest

from arise_core.errors import InputError, OracleError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, make_model_config
from arise_core.oracles.language.credentials import has_configured_key, resolve_endpoint
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.language.transports import open_transport
from arise_core.paths import home
from tests.oracles.language.small_world import SETS, ask, connect
from tests.stand_in_server import KEY, Fault, StandInServer


@pytest.fixture
def machine_keys(monkeypatch):
    for name in ("ANTHROPIC", "OPENAI", "ARISE_LOCAL"):
        monkeypatch.setenv(f"{name}_API_KEY", f"machine-{name}")
        monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", "X-Gateway: machine-gateway")
    for name in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "machine-other")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_typed_address_gets_nothing_of_the_machines(server, provider, machine_keys, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", "Authorization: machine-a\nX-Api-Key: machine-b")
    config = server.config(provider)
    secrets = {PROVIDERS[provider].key_variable: "machine-secret"}
    assert not has_configured_key(config, secrets)
    ask(LanguageOracle(config, secrets=secrets))
    server.key = KEY
    assert ask(LanguageOracle(config, api_key=KEY), first=1)[0].named
    assert "machine" not in str([request.headers for request in server.requests])
    with pytest.raises(OracleError, match="goes only to the address configured"):
        ask(LanguageOracle(config), first=2)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("typed_too", [False, True])
def test_the_configured_address_gets_the_configured_key(server, provider, typed_too, machine_keys):
    server.key = "machine-" + PROVIDERS[provider].key_variable.removesuffix("_API_KEY")
    secrets = {PROVIDERS[provider].address_variable: server.base_url(provider) + "/"}
    config = server.config(provider) if typed_too else server.config(provider, base_url=None)
    assert ask(LanguageOracle(config, secrets=secrets))[0].named
    assert ("x-gateway" in server.requests[0].headers) == (provider != "local")


def test_a_gateways_key_does_not_go_to_the_provider(server, machine_keys):
    own = ModelConfig(provider="openai", base_url=PROVIDERS["openai"].address)
    assert has_configured_key(own)
    assert not has_configured_key(own, {"OPENAI_BASE_URL": server.url})


def test_a_redirect_is_not_followed(server, provider):
    with StandInServer(SETS) as other:
        server.always = Fault(307, headers={"location": f"{other.url}/v1/messages"})
        with pytest.raises(OracleError, match="redirects"):
            ask(connect(server, provider))
    assert not other.requests


def test_an_echoed_key_reaches_no_message_log_or_cache(server, provider, caplog):
    caplog.set_level(logging.DEBUG)
    oracle = connect(server, provider)
    server.script = [
        Fault(text=f'{{"q1":["your key is {KEY}"]}}'),
        Fault(400, f"bad {KEY}"),
        Fault(401, f"bad {KEY}"),
    ]
    seen = [ask(oracle)[0].model_dump_json(), repr(resolve_endpoint(oracle.config, api_key=KEY))]
    for _ in range(2):
        with pytest.raises(OracleError) as raised:
            ask(oracle, first=1)
        seen += traceback.format_exception(raised.value)
    seen += [caplog.text, *(file.read_text() for file in home().rglob("*") if file.is_file())]
    assert any("your key is [hidden]" in text for text in seen[-3:])
    assert KEY not in "".join(seen)


def test_a_missing_or_mangled_key_is_explained_before_any_request(server, provider):
    config = ModelConfig(provider=provider)
    with pytest.raises(OracleError, match=f"no API key.*{provider.upper()}_API_KEY"):
        open_transport(config, resolve_endpoint(config))
    with pytest.raises(OracleError, match="unusual character"):
        ask(LanguageOracle(server.config(provider), api_key="sk-abc\ndef…"))
    assert not server.requests


@pytest.mark.parametrize(
    "url",
    ["http://me:hunter22@127.0.0.1/v1", "http://127.0.0.1/v1?key=hunter22", "hunter22", "http://[hunter22"],
)
def test_an_address_with_a_password_cannot_enter_a_config(url):
    with pytest.raises(InputError, match="the address must") as raised:
        make_model_config("local", base_url=url)
    assert "hunter22" not in str(raised.value)


def test_a_password_in_the_configured_address_is_never_shown(server, monkeypatch):
    monkeypatch.setenv("ARISE_LOCAL_BASE_URL", server.url.replace("//", "//me:hunter22@"))
    oracle = LanguageOracle(server.config("local", base_url=None))
    server.script = ["400"]
    with pytest.raises(OracleError) as raised:
        ask(oracle)
    assert "hunter22" not in f"{raised.value} {oracle.disclosure} {oracle.info} {oracle.config}"
