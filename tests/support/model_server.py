"""A model endpoint that speaks as OpenAI, OpenRouter and Ollama do, and keeps its own accounts."""

import asyncio
import inspect
import itertools
import math
from dataclasses import dataclass, field

import pytest
from aiohttp import web
from pydantic import BaseModel

from benchmarks import replies
from briefwire import retry
from briefwire.bus.log import RunLog
from briefwire.bus.rate_limits import Pacer
from briefwire.llm import catalogue
from briefwire.llm.allowance import Allowance
from briefwire.llm.client import Prompt
from briefwire.llm.metering import MeteredClient, open_providers
from briefwire.schemas.limits import Budget
from briefwire.settings import load_settings
from briefwire.web.outside import source_client

OPENAI, OPENROUTER, OLLAMA = ROUTES = ("openai/acme", "openrouter/acme/one", "ollama_chat/acme")
KEY = "5f2c9e71-b0d8-private"
"""Unlike a provider's, so that litellm does not know to hide it."""
PROMPT = Prompt("Name a colour.", "The sky.")
BLUE = '{"colour": "blue"}'
AMPLE = Budget(tokens=1_000_000)


class Answer(BaseModel):
    colour: str


@dataclass
class Error:
    status: int
    message: str = "It went wrong"
    headers: dict = field(default_factory=dict)
    more: dict = field(default_factory=dict)
    """Other fields of the error object."""


@dataclass
class Seen:
    body: dict
    key: str
    reply_tokens: int = 0
    """Thinking included."""
    thinking_tokens: int = 0
    cut_off: bool = False
    turned_away: bool = False
    """By a rate limit, which no provider charges for."""
    path: str = ""
    sent: dict = field(default_factory=dict)
    """The body in the provider's own form, where `body` has it in OpenAI's."""

    @property
    def step(self):
        return replies.step_of(self.body)

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def prompt_tokens(self):
        """With the schema, and at fewer characters a token than Briefwire's estimate has."""
        schema = self.body.get("response_format") or self.body.get("format") or ""
        return math.ceil((len(self.prompt) + len(str(schema))) / 3.6)

    @property
    def options(self):
        """Under the names that OpenAI gives them."""
        renamed = {"format": "response_format", "num_predict": "max_tokens", "think": "reasoning"}
        flat = {**self.body, **self.body.get("options", {})}
        return {renamed.get(name, name): value for name, value in flat.items()}

    @property
    def max_tokens(self):
        return self.options.get("max_tokens") or self.options["max_completion_tokens"]


class ModelServer:
    def __init__(self):
        self.url = ""
        self.seen = []
        self.answer = lambda seen: None
        """Gives a text, an `Error`, a whole response, or None for the stand-in model's reply."""
        self.usage = {}
        self.thinks = 0
        """Tokens of hidden thinking before each reply, which count against its cap."""
        self.listed = []
        self.trained_window = 131_072
        self.app = web.Application(client_max_size=2**26)
        self.app.router.add_post("/v1/chat/completions", self._chat)
        self.app.router.add_post("/api/chat", self._chat)
        self.app.router.add_post("/api/show", self._show)
        self.app.router.add_get("/v1/models", self._models)

    def script(self, *answers):
        """These in turn, and then the last for ever."""
        waiting = itertools.chain(answers, itertools.repeat(answers[-1]))
        self.answer = lambda seen: next(waiting)

    def of(self, step):
        return [seen for seen in self.seen if seen.step == step]

    def charged(self, prompt_price=1, reply_price=1):
        """The prompt of a request that failed is charged too."""
        taken = (seen for seen in self.seen if not seen.turned_away)
        return sum(s.prompt_tokens * prompt_price + s.reply_tokens * reply_price for s in taken)

    async def _show(self, request):
        facts = {"general.architecture": "llama", "llama.context_length": self.trained_window}
        return web.json_response({"model_info": facts})

    async def _models(self, request):
        return web.json_response({"data": self.listed})

    async def _chat(self, request):
        self.seen.append(seen := self._read(request, await request.json()))
        seen.path, seen.sent = request.path_qs, await request.json()
        answer = self._objection(seen) or self.answer(seen)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, web.Response):
            return answer
        if isinstance(answer, Error):
            seen.turned_away = answer.status == 429
            body = self._error(seen, answer)
            return web.json_response(body, status=answer.status, headers=answer.headers)
        whole = (replies.reply(seen.body) or BLUE) if answer is None else answer
        seen.thinking_tokens = min(self.thinks, seen.max_tokens)
        text = whole[: 4 * (seen.max_tokens - seen.thinking_tokens)]
        seen.cut_off = text != whole
        seen.reply_tokens = seen.thinking_tokens + math.ceil(len(text) / 4)
        return web.json_response(self._reply(seen, text))

    def _read(self, request, body):
        return Seen(body, request.headers.get("Authorization", "").removeprefix("Bearer "))

    def _objection(self, seen):
        """What the provider itself would turn down."""
        return

    def _error(self, seen, error):
        if seen.path == "/api/chat":
            return {"error": error.message}
        return {"error": {"message": error.message, **error.more}}

    def _reply(self, seen, text):
        message = {"role": "assistant", "content": text}
        shape = self._as_ollama if seen.path == "/api/chat" else self._as_openai
        finish = "length" if seen.cut_off else "stop"
        return {"model": seen.body["model"], **shape(seen, message, finish)}

    def _as_ollama(self, seen, message, finish):
        if seen.thinking_tokens:
            message["thinking"] = "Hm. " * seen.thinking_tokens
        counts = {"prompt_eval_count": seen.prompt_tokens, "eval_count": seen.reply_tokens}
        return {"message": message, "done": True, "done_reason": finish, **counts}

    def _as_openai(self, seen, message, finish):
        usage = {"prompt_tokens": seen.prompt_tokens, "completion_tokens": seen.reply_tokens}
        details = {"completion_tokens_details": {"reasoning_tokens": seen.thinking_tokens}}
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {**usage, "total_tokens": sum(usage.values()), **details, **self.usage},
        }


async def hang(seen):
    seen.reply_tokens = seen.max_tokens
    await asyncio.Event().wait()


@pytest.fixture
async def new_server(serve, monkeypatch):
    """Retries do not pause while one of these is in use."""
    hurried = {kind: (tries, 0) for kind, (tries, _) in retry._POLICY.items()}
    monkeypatch.setattr(retry, "_POLICY", hurried)
    monkeypatch.setattr(catalogue, "_answers", {})

    async def start(kind=ModelServer):
        server = kind()
        server.url = f"{await serve(server.app)}/v1"
        return server

    return start


@pytest.fixture
async def server(new_server, setenv):
    """The endpoint of every tier, by the OpenAI-compatible route unless a test sets another."""
    server = await new_server()
    setenv(model=OPENAI, model_base_url=server.url, model_api_key=KEY)
    return server


@pytest.fixture
async def worker(bus):
    """`await worker()` reads the settings, as a new process does."""
    steps = itertools.count()

    @dataclass
    class Worker:
        providers: dict
        specs: dict

        def models(self, budget=AMPLE):
            return MeteredClient(
                RunLog(bus, "run", "shared"), 1, self.specs, self.providers, Allowance(budget)
            )

        async def ask(self, prompt=PROMPT, max_tokens=100, budget=AMPLE):
            models, step = self.models(budget), f"step-{next(steps)}"
            return (await models.ask(step, "large", prompt, Answer, max_tokens=max_tokens)).colour

    async def start():
        providers = open_providers(load_settings(), Pacer(bus), http)
        specs = {t: await catalogue.describe_model(p.endpoint) for t, p in providers.items()}
        return Worker(providers, specs)

    async with source_client(timeout=5) as http:
        yield start
