"""Each route that the docs name, with the settings that the docs give."""

import json
import os
import secrets
import socket
import sys

import pytest
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from benchmarks.support.servers import free_port
from briefwire.errors import Failure, NotConfigured, Refused, TooLarge
from briefwire.llm.trial import NamedColours
from tests.support import provider_servers as servers
from tests.support.model_server import BLUE, KEY, PROMPT, Answer, Error

ROUTES = {
    "openrouter": ("openrouter/anthropic/claude-sonnet-4.5", servers.OpenRouterServer),
    "openai": ("openai/gpt-4o-mini", servers.OpenAIServer),
    "anthropic": ("anthropic/claude-sonnet-4-5", servers.AnthropicServer),
    "gemini": ("gemini/gemini-2.5-flash", servers.GeminiServer),
    "azure": ("azure/my-deployment", servers.AzureServer),
    "bedrock": ("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", servers.BedrockServer),
    "vertex_ai": ("vertex_ai/gemini-2.5-pro", servers.VertexServer),
    "ollama": ("ollama_chat/qwen3:14b", servers.OllamaServer),
    "hosted_vllm": ("hosted_vllm/Qwen/Qwen3-14B", servers.VllmServer),
}
CLOUD_SETTINGS = ("AWS_", "AZURE_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "VERTEX", "GCE_", "OLLAMA_")

every_route = pytest.mark.parametrize("name", ROUTES)


@pytest.fixture(autouse=True)
def no_cloud(monkeypatch, setenv, tmp_path):
    """No credential of the developer's is found, and no metadata service or other host is asked."""
    for name in list(os.environ):
        if name.startswith(CLOUD_SETTINGS):
            monkeypatch.delenv(name)
    files = ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG")
    setenv(dict.fromkeys(files, tmp_path / "absent"))
    setenv({"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"})
    setenv(dict.fromkeys(["GCE_METADATA_HOST", "GCE_METADATA_IP"], f"127.0.0.1:{free_port()}"))
    look_up, elsewhere = socket.getaddrinfo, []

    def on_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            elsewhere.append(host)
            raise OSError("not on loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)
    yield
    assert not elsewhere


def service_account(file, token_url):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "client_email": "test@example.invalid"}
    file.write_text(json.dumps({**account, "private_key": key.decode(), "token_uri": token_url}))
    return file


@pytest.fixture
def route(new_server, setenv, tmp_path):
    async def start(name, model=None):
        server = await new_server(ROUTES[name][1])
        is_bare = name in ("azure", "bedrock")
        url = server.url.removesuffix("/v1") if is_bare else server.url
        setenv(model=model or ROUTES[name][0], model_base_url=url)
        if name == "bedrock":
            keys = {"AWS_ACCESS_KEY_ID": "INVENTEDKEYID", "AWS_SECRET_ACCESS_KEY": KEY}
            setenv({**keys, "AWS_REGION": "us-east-1"})
        elif name == "vertex_ai":
            file = service_account(tmp_path / "account.json", f"{url}/token")
            # litellm keeps a project's token for as long as the process lives.
            place = {"VERTEXAI_PROJECT": f"p{secrets.token_hex(4)}", "VERTEXAI_LOCATION": "global"}
            setenv({"GOOGLE_APPLICATION_CREDENTIALS": file, **place})
        else:
            setenv({f"{name.upper()}_API_KEY": KEY})
        return server

    return start


@every_route
async def test_a_call_is_signed_in_typed_and_counted(name, route, worker):
    server = await route(name)
    server.script('{"colours": [{"name": "blue", "shade": "light"}]}')
    models = (await worker()).models()

    reply = await models.ask("a", "large", PROMPT, NamedColours, max_tokens=100)

    (seen,) = server.seen
    assert reply.colours[0].name == "blue" and models.allowance.spent.tokens == server.charged()
    keys = {"bedrock": "AWS4-HMAC-SHA256 Credential=INVENTED", "vertex_ai": servers.ACCESS_TOKEN}
    assert seen.key.startswith(keys.get(name, KEY))
    assert ("maxItems" in str(seen.sent)) == (name in ("ollama", "hosted_vllm"))
    assert "temperature" in str(seen.sent) and "shade" not in seen.prompt


@every_route
async def test_a_whole_run_is_written(name, route, system):
    await route(name)

    briefing = await system.research(depth="quick")

    assert (briefing.status, briefing.quotes_only) == ("complete", False)


@every_route
async def test_thinking_is_paid_for_in_vain_at_most_once(name, route, worker):
    server = await route(name)
    server.thinks = 700
    started = await worker()
    models = started.models()

    for step in "abc":
        await models.ask(step, "large", PROMPT, Answer, max_tokens=100)

    is_known = name in ("gemini", "vertex_ai", "openrouter")
    assert [seen.cut_off for seen in server.seen if seen.reply_tokens] == [True] * (
        not is_known
    ) + [False] * 3
    assert models.allowance.spent.tokens >= server.charged()


@pytest.mark.parametrize(
    ("name", "model", "control"),
    [
        ("openai", "openai/gpt-5-mini", '"reasoning_effort": "low"'),
        ("openai", "openai/o3", '"reasoning_effort": "low"'),
        ("azure", "azure/gpt-5", '"reasoning_effort": "low"'),
        ("gemini", "gemini/gemini-2.5-flash", '"thinkingBudget": 1024'),
        ("gemini", "gemini/gemini-3-flash-preview", '"thinkingLevel": "low"'),
        ("vertex_ai", "vertex_ai/gemini-3-pro-preview", '"thinkingLevel": "low"'),
        ("anthropic", "anthropic/claude-sonnet-5", '"effort": "low"'),
        ("openrouter", "openrouter/google/gemini-3-pro", '"reasoning": {"effort": "low"}'),
    ],
)
async def test_a_known_thinker_gets_control_and_room_at_once(name, model, control, route, worker):
    server = await route(name, model)
    server.thinks = 700

    assert await (await worker()).ask() == "blue"
    (seen,) = server.seen
    assert control in json.dumps(seen.sent)
    assert "gemini-3" not in model or '"temperature": 0' not in json.dumps(seen.sent)


@pytest.mark.parametrize(
    ("name", "control"),
    [
        ("azure", '"reasoning_effort": "low"'),
        ("openrouter", '"reasoning": {"effort": "low"}'),
        ("hosted_vllm", '"chat_template_kwargs": {"enable_thinking": false}'),
        ("ollama", '"think": false'),
    ],
)
async def test_an_unknown_thinker_gets_its_control_too(name, control, route, worker):
    server = await route(name)
    server.thinks = 700

    assert await (await worker()).ask() == "blue"
    assert control in json.dumps(server.seen[-1].sent)


@every_route
async def test_a_rate_limit_is_waited_out_and_a_refusal_is_explained(name, route, worker):
    server = await route(name)
    started = await worker()

    server.script(Error(429, "Too many requests, please wait before trying again."), BLUE)
    assert await started.ask() == "blue"
    key = servers.ACCESS_TOKEN if name == "vertex_ai" else KEY
    server.script(Error(403 if name == "bedrock" else 401, f"We don't know {key}."))
    with pytest.raises(
        Refused, match=r"refused the key \(We don't know (\[key]\.|REDACTED)\); check [A-Z_]+"
    ):
        await started.ask()
    assert len(server.seen) == 3


def typed(error_type):
    return Error(400, "Provider returned error", more={"metadata": {"error_type": error_type}})


def billing(code):
    return Error(429, "Not now.", more={"type": "insufficient_quota", "code": code})


SPEND_CAP = {"details": {"error_code": "enforced_spend_limit_reached"}}
TOO_MANY = "The input token count (134123) exceeds the maximum number of tokens allowed (131072)."


@pytest.mark.parametrize(
    ("name", "error", "kind", "words"),
    [
        ("openrouter", typed("refusal"), Failure, "for its content"),
        ("openrouter", typed("content_policy_violation"), Failure, "for its content"),
        ("openrouter", typed("context_length_exceeded"), TooLarge, "too large"),
        ("openai", billing("credit_balance_exhausted"), Refused, "no credit"),
        ("openai", billing("project_spend_limit_exceeded"), Refused, "no credit"),
        ("anthropic", Error(429, "Not now.", more=SPEND_CAP), Refused, "no credit"),
        (
            "anthropic",
            Error(400, "You have reached your specified workspace API usage limits."),
            Refused,
            "no credit",
        ),
        ("azure", Error(400, "No.", more={"code": "content_filter"}), Failure, "for its content"),
        ("gemini", Error(400, "API key not valid."), Refused, "check GEMINI_API_KEY"),
        ("gemini", Error(400, TOO_MANY), TooLarge, "too large"),
        ("vertex_ai", Error(400, TOO_MANY), TooLarge, "too large"),
        ("bedrock", Error(429, "Too many tokens per day, please wait."), Refused, "daily quota"),
    ],
)
async def test_a_providers_own_refusal_is_understood(name, error, kind, words, route, worker):
    # A model that thinks would be asked once more, with less room.
    model = f"{name}/gemini-2.5-flash-lite" if name in ("gemini", "vertex_ai") else None
    (server := await route(name, model)).script(error)

    with pytest.raises(Failure, match=words) as raised:
        await (await worker()).ask()
    assert (type(raised.value), len(server.seen)) == (kind, 1)


@pytest.mark.parametrize(
    "error",
    [Error(408, "The request took too long."), Error(424, more={"originalStatusCode": 500})],
)
async def test_a_model_that_fails_on_bedrock_is_sent_the_same_again(error, route, worker):
    (server := await route("bedrock")).script(error, BLUE)

    assert await (await worker()).ask() == "blue"
    assert server.seen[0].sent == server.seen[1].sent


async def test_a_model_that_declines_is_not_asked_again(route, worker):
    message = {"role": "assistant", "content": None, "refusal": "I cannot help with that."}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    (server := await route("openai")).script(web.json_response({"choices": [choice]}))

    with pytest.raises(Failure, match="content policy"):
        await (await worker()).ask()
    assert len(server.seen) == 1


async def test_thinking_that_an_older_vllm_does_not_count_gets_room(route, worker):
    server = await route("hosted_vllm")
    server.thinks, server.counts_thinking = 700, False

    assert await (await worker()).ask() == "blue"
    assert [seen.cut_off for seen in server.seen] == [True, False]


async def test_azures_content_filter_costs_one_request(route, worker):
    server = await route("azure")
    said = "The response was filtered due to the prompt triggering our content management policy."
    server.script(Error(400, said, more={"code": "content_filter"}))

    with pytest.raises(Failure, match="was filtered") as raised:
        await (await worker()).ask()
    assert not isinstance(raised.value, Refused) and len(server.seen) == 1


async def test_bedrock_takes_a_bearer_token_too(route, worker, setenv):
    server = await route("bedrock")
    setenv({"AWS_BEARER_TOKEN_BEDROCK": "a-token"})

    assert await (await worker()).ask() == "blue"
    assert server.seen[0].key == "a-token"


@pytest.mark.parametrize("name", ["anthropic", "gemini", "bedrock"])
async def test_doctor_passes_without_a_warning(name, route, briefwire):
    (await route(name)).script('{"colours": []}')

    result = await briefwire("doctor")

    assert (result.code, result.err) == (0, "") and ROUTES[name][0] in result.out


async def test_a_service_account_that_is_refused_is_named(route, worker):
    (await route("vertex_ai")).grants_tokens = False

    with pytest.raises(Refused, match=r"Invalid JWT.*check GOOGLE_APPLICATION_CREDENTIALS"):
        await (await worker()).ask()


async def test_a_missing_package_is_named_and_not_retried(route, worker, monkeypatch):
    await route("vertex_ai")
    monkeypatch.setitem(sys.modules, "google.auth", None)

    with pytest.raises(NotConfigured, match=r"not installed.*google"):
        await (await worker()).ask()
