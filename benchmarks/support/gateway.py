"""What a caller of the gateway needs: a token, and a reader of server-sent events."""

import json
from dataclasses import dataclass

TOKEN = "a-token-for-tests"


@dataclass(frozen=True)
class Sent:
    id: int
    event: str
    data: dict


async def server_sent(lines):
    fields = {}
    async for line in lines:
        name, _, value = line.rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        elif "data" in fields:
            yield Sent(int(fields["id"]), fields["event"], json.loads(fields["data"]))
            fields = {}
