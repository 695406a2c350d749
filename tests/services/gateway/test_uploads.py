"""Nothing is stored over HTTP that the user cannot see and remove."""

import os

from benchmarks.support.corpus import TOPIC
from tests.support.private import MEMO

FILES = [("files", ("memo.md", MEMO.encode()))]


async def uploads(http):
    return (await http.get("/api/uploads")).json()["uploads"]


async def test_an_upload_is_listed_with_its_runs_and_deleted(closed_web, gateway):
    http = await gateway()
    id = (await http.post("/api/uploads", files=FILES)).json()["documents"]
    run = await http.start(documents=id)

    (listed,) = await uploads(http)

    assert (listed["id"], listed["documents"], listed["runs"]) == (id, 1, [run])
    assert (await http.delete(f"/api/uploads/{id}")).status_code == 204
    assert await uploads(http) == []
    assert (await http.delete(f"/api/uploads/{id}")).status_code == 404
    assert (await http.delete("/api/uploads/*")).status_code == 404


async def test_a_forms_files_stay_only_with_a_run(closed_web, gateway):
    http = await gateway()

    async def send(path, topic):
        return (await http.post(path, data={"topic": topic, "id": "k"}, files=FILES)).status_code

    assert [await send("/runs", topic) for topic in (TOPIC, TOPIC, "other")] == [303, 303, 409]
    assert await send("/watches", TOPIC) == 422
    assert (await http.post("/watches", data={"topic": TOPIC}, files=FILES)).status_code == 303

    assert [len(upload["runs"]) for upload in await uploads(http)] == [1]


async def test_an_upload_over_the_stores_limit_is_refused(closed_web, gateway, setenv):
    setenv(max_store_gb=2 / 1024)
    http = await gateway()

    reply = await http.post("/api/uploads", files={"files": ("a.txt", os.urandom(2**21).hex())})

    assert reply.status_code == 429 and "has no room for 4" in reply.json()["error"]
    assert await uploads(http) == []
