from collections.abc import Awaitable
from typing import TypeVar

from briefwire.bus.log import RunLog, RunOver
from briefwire.errors import Failure, Refused
from briefwire.schemas.internal import StopRequested

T = TypeVar("T")


async def by_model(log: RunLog, step: Awaitable[T], instead: str) -> tuple[T | None, str]:
    """The step's result, or None and the setback to report once the plain step has taken over.

    A refused key would fail every later call alike, so it stops the run at once.
    """
    try:
        return await step, ""
    except Refused as refusal:
        await log.publish(StopRequested(ending="failed", reason=str(refusal)))
        raise RunOver(str(refusal)) from None
    except Failure as failure:
        return None, f"{instead}, because {failure}."
