"""The services. Each has its steps and its `workload` in `handlers.py`, and imports no other."""

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from briefwire.bus.handlers import Handler

PIPELINE = ("planner", "searchers", "fetcher", "synthesizer", "reporter")
"""Those that a run needs."""


def load_service(name: str) -> ModuleType:
    """Only when it is needed, so that a worker loads no other service's libraries."""
    return importlib.import_module(f"{__name__}.{name}.handlers")


def all_handlers(others: Sequence[str] = ()) -> dict[str, Sequence[Handler[Any, Any]]]:
    """Those of the pipeline, and of any other services that are named."""
    return {name: load_service(name).HANDLERS for name in (*PIPELINE, *others)}
