"""Imports litellm, which takes seconds and 250 MB, only once a model is needed."""

import asyncio
import functools
import os
import threading
from types import ModuleType

_importing = threading.Lock()


async def litellm() -> ModuleType:
    return _import() if _import.cache_info().currsize else await asyncio.to_thread(_import)


@functools.cache
def _import() -> ModuleType:
    with _importing:
        # Without these it downloads price lists and tokenizers, and loads a stray `.env`.
        os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
        os.environ["LITELLM_OFFLINE_MODE"] = "true"
        os.environ["LITELLM_MODE"] = "PRODUCTION"
        os.environ.setdefault("LITELLM_LOG", "CRITICAL")
        import litellm

        litellm.suppress_debug_info = True
        litellm.drop_params = True
        return litellm
