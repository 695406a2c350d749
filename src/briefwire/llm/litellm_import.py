"""Imports litellm, which takes seconds and 250 MB, only once a model needs it."""

import asyncio
import functools
import gc
import os
import threading
import warnings
from types import ModuleType

_importing = threading.Lock()


def import_early() -> None:
    """Begin the import now, so that it overlaps whatever the caller waits for next."""
    threading.Thread(target=_import_once, daemon=True).start()


async def litellm() -> ModuleType:
    return _import() if _import.cache_info().currsize else await asyncio.to_thread(_import_once)


def _import_once() -> ModuleType:
    with _importing:
        return _import()


@functools.cache
def _import() -> ModuleType:
    # Without these it downloads price lists and tokenizers, and loads a stray `.env`.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_OFFLINE_MODE"] = "true"
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    # The import makes a great many objects that live for ever. Searching them for cycles, now
    # and at every later collection, would find nothing.
    collecting = gc.isenabled()
    gc.disable()
    try:
        import litellm

        gc.freeze()
    finally:
        if collecting:
            gc.enable()
    # Its own types draw this from pydantic at the first call to Gemini or Anthropic.
    warnings.filterwarnings("ignore", ".*`ReadOnly` qualifier", UserWarning)
    litellm.suppress_debug_info = True
    return litellm
