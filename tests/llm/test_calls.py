"""One call at a time, by each of the three routes."""

import asyncio
import json

import pytest
from aiohttp import web

from benchmarks.support.servers import free_port
from briefwire.errors import Busy, Failure, Refused, TooLarge, Transient, Unanswered
from briefwire.llm import provider
from briefwire.llm.client import Prompt
from briefwire.llm.endpoints import Endpoint
from briefwire.llm.replies import Malformed
from briefwire.llm.trial import NamedColours
from briefwire.schemas.limits import Budget
from tests.support.model_server import (
    BLUE,
    KEY,
    OLLAMA,
    OPENAI,
    OPENROUTER,
    PROMPT,
    ROUTES,
    Answer,
    Error,
    hang,
)


@pytest.fixture(params=ROUTES)
def route(request, server, setenv):
    setenv(model=request.param)
    return request.param


async def outcome(asking):
    try:
        return await asking
    except Failure as failure:
        return failure


async def test_a_call_is_typed_and_bounded_and_its_reply_is_paid_for_once(route, server, worker):
    started = await worker()
    for models in (started.models(), started.models()):
        assert await models.ask("a", "small", PROMPT, Answer, max_tokens=70) == Answer(
            colour="blue"
        )
        assert models.allowance.spent.tokens == server.charged()

    (seen,) = server.seen
    assert (seen.step, seen.max_tokens, seen.key) == ("Answer", 70, KEY)
    assert seen.options.get("num_ctx") == (8192 if route == OLLAMA else None)
    assert seen.options.get("reasoning") == {OLLAMA: False, OPENROUTER: {"enabled": False}}.get(
        route
    )


QUOTA = "You exceeded your current quota, please check your plan and billing details."
ERRORS = [
    (Error(401, f"Incorrect API key provided: {KEY}"), Refused, "BRIEFWIRE_MODEL_API_KEY"),
    (Error(403, "Forbidden"), Refused, "BRIEFWIRE_MODEL_API_KEY"),
    (Error(400, "API key not valid."), Refused, "BRIEFWIRE_MODEL_API_KEY"),
    (Error(402, "Pay up"), Refused, "no credit on the key in BRIEFWIRE_MODEL_API_KEY"),
    (Error(429, QUOTA), Refused, "no credit"),
    (Error(404, "model 'acme' not found"), Refused, "check BRIEFWIRE_MODEL "),
    (Error(403, "This model requires moderation. Your input was flagged"), Failure, "content"),
    (Error(400, "The maximum context length of acme-think is 4096 tokens"), TooLarge, "too large"),
    (Error(413, "No"), TooLarge, "too large"),
    (Error(429, "On tokens per min (TPM): Limit 6000, Requested 9000."), TooLarge, "too large"),
    (Error(429, "Slow down", {"Retry-After": "3600"}), Busy, "rate limited"),
    (Error(400, f"Bad header {KEY}\x1b[2J; on how to store an API key"), Failure, "Bad header"),
]


async def test_an_error_that_a_retry_cannot_cure_is_named_at_once(route, server, worker):
    started = await worker()
    await started.ask()
    for error, kind, words in ERRORS:
        server.seen.clear()
        server.script(error)

        failure = await outcome(started.ask())

        assert (type(failure), len(server.seen)) == (kind, 1), (error, failure)
        assert words in str(failure) and KEY not in str(failure) and str(failure).isprintable()


async def test_passing_trouble_is_retried(route, server, worker):
    started = await worker()
    for trouble in (
        Error(429, "TPM: Limit 6000, Used 5000, Requested 2000. Upgrade at /settings/billing"),
        Error(429, f"{QUOTA} Please retry in 2s."),
        Error(429, "Too many tokens, please wait"),
        Error(500),
        Error(503),
        Error(504),
        web.Response(text="<html>Bad gateway</html>"),
        web.json_response({"error": {"code": 502, "message": "Upstream fell over"}}),
    ):
        server.seen.clear()
        server.script(trouble, BLUE)

        assert (await outcome(started.ask()), len(server.seen)) == ("blue", 2), trouble


async def test_a_token_limit_that_no_wait_satisfies_makes_the_request_too_large(server, worker):
    server.script(Error(429, "This would exceed your limit of 4,000 input tokens per minute."))

    with pytest.raises(TooLarge, match="tokens a minute"):
        await (await worker()).ask()


async def test_rejected_options_are_left_out_and_remembered(route, server, worker):
    def strict(seen):
        for option in ("response_format", "temperature", "reasoning"):
            if option in seen.options:
                return Error(400, f"{option} is not supported")
        return None

    server.answer = strict
    started = await worker()

    assert await started.ask() == "blue"
    server.seen.clear()
    assert await started.ask() == "blue"
    (seen,) = server.seen
    assert '"colour"' in seen.prompt


@pytest.mark.parametrize(
    ("is_wrong", "error"),
    [
        (lambda s: "response_format" in s.options, Error(500, "response_format: bad type")),
        (lambda s: len(s.body["messages"]) > 1, Error(400, "System role not supported")),
        (
            lambda s: "max_tokens" in s.options,
            Error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ),
    ],
)
async def test_other_quirks_of_servers_are_learnt_too(is_wrong, error, server, worker):
    server.answer = lambda seen: error if is_wrong(seen) else None
    started = await worker()

    assert [await started.ask(), await started.ask()] == ["blue", "blue"]
    assert len(server.seen) == 3
    assert PROMPT.instructions in server.seen[-1].prompt and server.seen[-1].max_tokens == 100


@pytest.mark.parametrize("refused", ["temperature", "reasoning", "response_format"])
@pytest.mark.parametrize("message", ["Invalid request", "{} is not supported"])
async def test_only_the_option_at_fault_is_dropped(refused, message, server, worker, setenv):
    setenv(model=OPENROUTER)
    error = Error(400, message.format(refused))
    server.answer = lambda seen: error if refused in seen.options else None
    started = await worker()

    assert await asyncio.gather(started.ask(), started.ask()) == ["blue", "blue"]
    server.seen.clear()
    assert await started.ask() == "blue"
    (seen,) = server.seen
    assert {"temperature", "reasoning", "response_format"} - seen.options.keys() == {refused}


async def test_options_that_were_not_at_fault_are_sent_again(server, worker):
    server.script(Error(400, "Not that text"))
    started = await worker()

    with pytest.raises(Failure, match="Not that text"):
        await started.ask()
    server.script(BLUE)
    assert await started.ask() == "blue"
    assert server.seen[-1].options == server.seen[0].options


async def test_a_server_that_rejects_a_lists_bound_keeps_the_schema(server, worker):
    error = Error(400, "Invalid schema for response_format: 'maxItems' is not permitted")
    server.answer = lambda seen: error if "maxItems" in str(seen.body) else None

    await (await worker()).models().ask("a", "large", PROMPT, NamedColours, max_tokens=100)

    assert [seen.options.keys() for seen in server.seen] == [server.seen[0].options.keys()] * 2


async def test_a_schema_that_is_too_large_goes_into_the_prompt(server, worker):
    error = Error(400, "The compiled grammar is too large, which would cause performance issues.")
    server.answer = lambda seen: error if "response_format" in seen.options else None

    assert await (await worker()).ask() == "blue"
    assert '"colour"' in server.seen[1].prompt


async def test_a_reply_that_a_filter_withholds_is_not_asked_for_again(server, worker):
    choice = {"index": 0, "message": {"role": "assistant"}, "finish_reason": "content_filter"}
    server.script(web.json_response({"choices": [choice]}))

    with pytest.raises(Failure, match="content policy"):
        await (await worker()).ask()
    assert len(server.seen) == 1


@pytest.mark.parametrize("model", [OPENAI, OPENROUTER, "hosted_vllm/Qwen/Qwen3-14B"])
async def test_a_direct_request_is_the_one_that_litellm_would_send(
    model, server, worker, setenv, monkeypatch
):
    setenv(model=model, model_price="1,2")
    budget = Budget(tokens=100_000, usd=1)
    await (await worker()).ask(budget=budget)
    monkeypatch.setattr(Endpoint, "needs_litellm", True)
    await (await worker()).ask(Prompt(PROMPT.instructions, "The sea."), budget=budget)

    direct, translated = server.seen
    translated.sent["messages"][1]["content"] = PROMPT.material
    assert translated.sent.pop("stream", False) is False
    assert (direct.path, direct.key, direct.sent) == (translated.path, KEY, translated.sent)


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ({"error": {"code": 402, "message": "Top up"}}, Refused, "no credit.*Top up"),
        ({"choices": [{"error": {"code": 502, "message": "Host left"}}]}, Transient, "Host left"),
        (
            {"choices": [{"message": {"content": BLUE}, "finish_reason": "error"}]},
            Transient,
            "error",
        ),
        ({"choices": [None]}, Transient, "nothing in it"),
        ("<html>Sign in to the network</html>", Transient, "not JSON"),
    ],
)
async def test_a_failure_that_comes_with_a_200_is_no_reply(
    body, kind, words, server, worker, setenv
):
    setenv(model=OPENROUTER)
    text = body if isinstance(body, str) else json.dumps(body)
    server.answer = lambda seen: web.Response(text=text)

    with pytest.raises(kind, match=words):
        await (await worker()).ask()


@pytest.mark.parametrize("model", ROUTES)
async def test_a_run_keeps_its_model_on_a_worker_that_names_another(model, server, worker, setenv):
    setenv(model=model)
    accepted = (await worker()).specs
    setenv(model=f"{model}-dearer")
    later = await worker()
    later.specs = accepted

    assert await later.ask() == "blue"
    assert server.seen[0].body["model"] == model.partition("/")[2]


async def test_of_a_reply_in_parts_only_the_text_is_read(server, worker):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": '{"colour": "red"}'}]}
    message = {"content": [thought, {"type": "text", "text": BLUE}]}
    server.script(web.json_response({"choices": [{"message": message}]}))

    assert await (await worker()).ask() == "blue"


async def test_an_option_that_litellm_will_not_send_costs_no_request(server, worker, setenv):
    setenv(model="openai/o1")

    assert await (await worker()).ask() == "blue"
    (seen,) = server.seen
    assert "temperature" not in seen.options


async def test_a_server_that_ignores_the_schema_is_shown_it_from_then_on(server, worker):
    server.answer = lambda seen: BLUE if '"colour"' in seen.prompt else "Blue, of course."
    started = await worker()

    assert [await started.ask(), await started.ask()] == ["blue", "blue"]
    assert len(server.seen) == 3


async def test_a_malformed_reply_is_asked_for_once_more_with_its_fault(server, worker):
    server.script('{"colour": 7}')

    with pytest.raises(Malformed, match="twice"):
        await (await worker()).ask()
    assert len(server.seen) == 2 and "could not be used: colour" in server.seen[1].prompt


async def test_a_reply_that_is_cut_off_is_too_large_unless_it_was_whole(route, server, worker):
    started = await worker()

    server.script('{"colour": "' + "very " * 1000)
    with pytest.raises(TooLarge, match="cut off"):
        await started.ask()
    server.script(BLUE + " \n" * 1000)
    assert await started.ask() == "blue"
    assert len(server.seen) == 2


@pytest.mark.parametrize("opening", ["<think>", "\n<think>", ""])
async def test_a_model_that_must_think_is_given_room_to(opening, server, worker):
    server.script(f"{opening}{'Hm. ' * 300}</think>{BLUE}")

    assert await (await worker()).ask() == "blue"
    assert [seen.max_tokens for seen in server.seen] == [100, 6100]


async def test_a_server_that_ignores_max_tokens_is_cut_off_here(server, worker):
    message = {"role": "assistant", "content": '{"colour": "' + "very " * 400_000 + '"}'}
    server.answer = lambda _: web.json_response({"choices": [{"index": 0, "message": message}]})

    with pytest.raises(TooLarge, match="cut off"):
        await (await worker()).ask()


async def test_a_prompt_beyond_the_window_is_not_sent(server, worker, setenv):
    setenv(model_window=4096)

    with pytest.raises(TooLarge, match="window"):
        await (await worker()).ask(Prompt("Add.", "1,2," * 1000))
    assert not server.seen


async def test_a_closed_port_is_named(route, worker, setenv):
    setenv(model_base_url=f"http://127.0.0.1:{free_port()}/v1")

    with pytest.raises(Transient, match=r"cannot be reached.*; check BRIEFWIRE_MODEL_BASE_URL$"):
        await (await worker()).ask()


async def test_an_endpoint_that_is_down_gets_one_try_a_call_until_it_answers(server, worker):
    started, tries = await worker(), []
    for answers in ([Error(503)], [Error(503)], [BLUE], [Error(503), BLUE]):
        server.seen.clear()
        server.script(*answers)
        await outcome(started.ask())
        tries.append(len(server.seen))

    assert tries == [5, 1, 1, 2]


async def test_an_endpoint_that_hangs_is_then_only_probed(server, worker, setenv, monkeypatch):
    monkeypatch.setattr(provider, "PROBE_SECONDS", 0.1)
    setenv(model_timeout=0.3)
    server.answer = hang
    started = await worker()

    with pytest.raises(Unanswered, match=r"0\.3 s \(BRIEFWIRE_MODEL_TIMEOUT\)"):
        await started.ask()
    with pytest.raises(Unanswered, match=r"0\.1 s"):
        await started.ask()


async def test_replayed_failures_do_not_mark_an_endpoint_as_down(server, worker):
    server.script(*[Error(503)] * 6, BLUE)
    for _ in range(2):
        started = await worker()
        with pytest.raises(Transient):
            await started.models().ask("same", "large", PROMPT, Answer, max_tokens=100)

    assert await started.ask() == "blue"


async def test_no_more_calls_are_in_flight_than_the_setting_allows(server, worker, setenv):
    setenv(model_concurrency=2, model_requests_per_minute=60_000)
    flying, most = [], []

    async def slowly(seen):
        flying.append(seen)
        most.append(len(flying))
        await asyncio.sleep(0.05)
        flying.pop()

    server.answer = slowly
    started = await worker()
    await asyncio.gather(*(started.ask() for _ in range(6)))

    assert len(most) == 6 and max(most) <= 2


async def test_a_workers_key_does_not_follow_a_run_to_another_provider(server, worker, setenv):
    accepted = (await worker()).specs
    setenv(model=OPENROUTER)
    started = await worker()
    started.specs = accepted

    with pytest.raises(Failure, match=f"not set up for the model {OPENAI}"):
        await started.ask()
    assert not server.seen


async def test_a_lone_surrogate_in_a_reply_can_be_stored(server, worker):
    server.script(json.dumps({"colour": "blue\ud800"}, ensure_ascii=False))

    assert await (await worker()).ask() == "blue\ufffd"
