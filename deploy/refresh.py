"""Asks the scheduler to refresh watches, and ends once the request is stored."""

import argparse
import asyncio
import json
import sys

from briefwire.bus.streams import REFRESH_INTAKE
from briefwire.errors import BriefwireError
from briefwire.runtime.connect import open_bus
from briefwire.runtime.logs import configure_logs
from briefwire.settings import load_settings


async def publish(request: dict[str, str | None]) -> None:
    async with open_bus(load_settings()) as bus:
        await bus.put(REFRESH_INTAKE, json.dumps(request).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watch", help="a watch's id; without it, every watch")
    parser.add_argument("--id", help="requests with the same id are one refresh")
    configure_logs("warning")
    try:
        asyncio.run(publish(vars(parser.parse_args())))
    except BriefwireError as error:
        sys.exit(f"Error: {error}")
