"""The closed web's OpenAI-compatible routes. Streams and embeddings are there for peers."""

import asyncio
import json
import math
import re
import zlib
from collections import Counter
from typing import TYPE_CHECKING

from aiohttp import web

from benchmarks import replies
from benchmarks.closed_web.meter import Request, tokens

if TYPE_CHECKING:
    from benchmarks.closed_web.server import ClosedWeb

DIMENSIONS = 256


async def chat(closed_web: "ClosedWeb", request: web.Request) -> web.Response:
    body, latency = await request.json(), closed_web.latency
    prompt = "\n".join(str(message.get("content") or "") for message in body["messages"])
    call = Request("llm", prompt, replies.step_of(body), body)
    async with closed_web.meter.serving(call, latency.first_token):
        whole = call.reply or closed_web.reply(body) or "{}"
        call.reply = whole[: 4 * (body.get("max_tokens") or len(whole))]
        await asyncio.sleep(tokens(call.reply) / latency.tokens_per_second)
    message = {"role": "assistant", "content": call.reply}
    choice = {"index": 0, "finish_reason": "stop" if call.reply == whole else "length"}
    sent, made = tokens(prompt), tokens(call.reply)
    usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made}
    reply = {"id": "stand-in", "created": 0, "model": body["model"], "usage": usage}
    if not body.get("stream"):
        choices = [choice | {"message": message}]
        return web.json_response(reply | {"object": "chat.completion", "choices": choices})
    chunk = reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
    events = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
    return web.Response(text=events, content_type="text/event-stream")


async def embeddings(request: web.Request) -> web.Response:
    """A hashed bag of words, at once and free: lexical, not semantic."""
    body = await request.json()
    data = []
    for index, item in enumerate(
        body["input"] if isinstance(body["input"], list) else [body["input"]]
    ):
        words = re.findall(r"\w+", str(item).lower())
        bag = Counter(zlib.crc32(word.encode()) % DIMENSIONS for word in words)
        length = math.hypot(*bag.values()) or 1
        vector = [bag[slot] / length for slot in range(DIMENSIONS)]
        data.append({"object": "embedding", "index": index, "embedding": vector})
    usage = {"prompt_tokens": 0, "total_tokens": 0}
    return web.json_response({"data": data, "model": body.get("model"), "usage": usage})
