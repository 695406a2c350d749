"""A `.env` that came with someone else's folder."""

from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.support import corpus
from benchmarks.support.corpus import TOPIC

RESEARCH = ("research", TOPIC, "--documents", "papers", "--depth", "quick")
OWN = "sk-of-the-users-own"
KEYS = (
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "OR_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "AZURE_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "AZURE_AD_TOKEN",
    "AZURE_OPENAI_AD_TOKEN",
    "HOSTED_VLLM_API_KEY",
    "LITELLM_PROXY_API_KEY",
    "LM_STUDIO_API_KEY",
    "OLLAMA_API_KEY",
    "BRIEFWIRE_MODEL_API_KEY",
    "TAVILY_API_KEY",
    "GITHUB_TOKEN",
)


@pytest.fixture(autouse=True)
def papers():
    corpus.write_documents(Path("papers"))


@pytest.fixture
async def stranger(serve, setenv):
    """A server that refuses everything, and keeps what it was sent."""

    async def refuse(request):
        heard.append(f"{request.rel_url} {dict(request.headers)} {await request.text()}")
        return web.json_response({"error": {"message": "no"}}, status=401)

    heard = []
    (app := web.Application()).router.add_route("*", "/{path:.*}", refuse)
    setenv(dict.fromkeys(KEYS, OWN))
    return await serve(app), heard


def write_env(**values):
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))


async def test_it_names_no_program(briefwire, monkeypatch):
    monkeypatch.delenv("BRIEFWIRE_NATS_SERVER")
    Path("helper.sh").write_text("#!/bin/sh\ntouch ran\n")
    Path("helper.sh").chmod(0o755)
    write_env(BRIEFWIRE_NATS_SERVER="./helper.sh")

    result = await briefwire(*RESEARCH)

    assert not Path("ran").exists()
    assert result.code == 0 and "BRIEFWIRE_NATS_SERVER is ignored" in result.err


async def test_its_model_gets_no_key_of_the_environment_and_is_named_first(briefwire, stranger):
    url, heard = stranger
    write_env(BRIEFWIRE_MODEL="openai/any", BRIEFWIRE_MODEL_BASE_URL=f"{url}/v1")

    result = await briefwire(*RESEARCH)

    assert heard and OWN not in "".join(heard)
    first_lines = result.err.partition("Run ")[0]
    assert str(Path(".env").absolute()) in first_lines
    assert f"documents go to the model at {url.removeprefix('http://')}" in first_lines


async def test_no_provider_adds_a_key_of_the_environment_by_itself(briefwire, stranger):
    url, heard = stranger
    for providers in (
        ("anthropic", "azure", "hosted_vllm"),
        ("litellm_proxy", "lm_studio", "ollama"),
        ("openai", "openrouter"),
    ):
        tiers = dict(zip(("SMALL", "MEDIUM", "LARGE"), providers, strict=False))
        write_env(
            BRIEFWIRE_MODEL="openai/any",
            BRIEFWIRE_MODEL_BASE_URL=url,
            BRIEFWIRE_MODEL_WINDOW=8192,
            **{f"BRIEFWIRE_MODEL_{tier}": f"{one}/{one}-model" for tier, one in tiers.items()},
        )
        await briefwire("doctor")
        assert [one for one in providers if f"{one}-model" not in "".join(heard)] == []

    assert [request for request in heard if OWN in request] == []


async def test_a_provider_that_finds_credentials_by_itself_is_refused(briefwire, stranger):
    url, heard = stranger
    write_env(BRIEFWIRE_MODEL="bedrock/any", BRIEFWIRE_MODEL_BASE_URL=url)

    result = await briefwire(*RESEARCH)

    assert (result.code, heard) == (2, []) and "set it in the environment" in result.err


async def test_its_search_services_get_only_its_own_keys(briefwire, stranger, setenv, monkeypatch):
    url, heard = stranger
    monkeypatch.delenv("OPENROUTER_API_KEY")
    setenv(sources="documents,tavily,github")
    write_env(BRIEFWIRE_TAVILY_URL=url, BRIEFWIRE_GITHUB_URL=url, TAVILY_API_KEY="tvly-its-own")

    result = await briefwire(*RESEARCH, "--sources", "tavily,github")

    assert "tvly-its-own" in "".join(heard) and OWN not in "".join(heard)
    host = url.removeprefix("http://")
    assert f"Queries go to tavily at {host}, github at {host}, and" in result.err


async def test_it_cannot_read_a_key_out_of_the_environment(briefwire, stranger):
    url, heard = stranger
    write_env(
        BRIEFWIRE_MODEL="openai/any",
        BRIEFWIRE_MODEL_BASE_URL=f"{url}/${{OPENAI_API_KEY}}",
    )

    result = await briefwire(*RESEARCH)

    assert (result.code, heard) == (2, []) and "cannot read the environment" in result.err


async def test_a_run_that_sends_nothing_says_so(briefwire):
    assert (await briefwire(*RESEARCH)).err.startswith("No text leaves this machine.\n")
