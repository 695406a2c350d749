"""What litellm costs and whom it talks to, seen from inside the real command."""

import json

from benchmarks.support.corpus import TOPIC, write_documents
from tests.support.model_server import OLLAMA, OPENROUTER

SPY = """
import json, sys

def note(event, arguments):
    place = arguments[1] if event == "socket.connect" else arguments[:2]
    if event in ("socket.connect", "socket.getaddrinfo") and isinstance(place, tuple):
        print("SPY", json.dumps(str(place[0]) + ":" + str(place[1])), file=sys.stderr)
        if place[0] != "127.0.0.1":
            raise OSError("not on loopback")
    if event == "import" and arguments[0] == "litellm":
        print("SPY", json.dumps("litellm"), file=sys.stderr)

sys.addaudithook(note)
"""


async def spied_on(briefwire, folder, *arguments):
    (folder / "sitecustomize.py").write_text(SPY)
    documents = write_documents(folder / "documents")
    result = await briefwire(
        *("research", TOPIC, "--documents", documents, "--depth", "quick", "--json"),
        env={"PYTHONPATH": str(folder)},
    )
    notes = (line.partition("SPY ")[2] for line in result.err.splitlines())
    return result, {json.loads(note) for note in notes if note}


async def test_without_a_model_litellm_is_not_imported(briefwire, tmp_path):
    result, seen = await spied_on(briefwire, tmp_path)

    assert result.code == 0
    assert seen and "litellm" not in seen


async def test_nor_is_it_for_models_that_are_called_directly(briefwire, server, setenv, tmp_path):
    pricing = {"prompt": "0", "completion": "0"}
    server.listed = [{"id": "acme/one", "context_length": 64_000, "pricing": pricing}]
    setenv(model_small=OPENROUTER, model_medium="hosted_vllm/acme")

    result, seen = await spied_on(briefwire, tmp_path)

    assert result.briefing["status"] == "complete" and len(server.seen) > 2
    assert seen and "litellm" not in seen


async def test_litellm_connects_to_the_endpoint_alone(briefwire, server, setenv, tmp_path):
    # Left to itself, it would download a tokenizer for the last name.
    setenv(model_small=OLLAMA, model_medium=OPENROUTER, model_large="lm_studio/llama-3-acme")

    result, seen = await spied_on(briefwire, tmp_path)

    assert result.briefing["status"] == "complete"
    endpoint = server.url.split("/")[2]
    (nats_server,) = seen - {"litellm", endpoint}
    assert seen > {"litellm", endpoint} and nats_server.startswith("127.0.0.1:")
    assert not any(word in result.err for word in ("Warning", "Unclosed", "LiteLLM"))
