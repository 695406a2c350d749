import asyncio
import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 5))


async def test_generated_requests_meet_no_server_error(system, gateway):
    """No worker runs meanwhile, so no generated address or topic is ever acted on."""
    workers = await system.start()
    ended = (await system.research()).run
    await workers.aclose()
    http = await gateway()
    schema = schemathesis.openapi.from_dict((await http.get("/openapi.json")).json())
    operations = [result.ok() for result in schema.get_all_operations()]
    statuses = set()

    def exercise(operation, mode):
        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(operation.as_strategy(generation_mode=mode))
        def check(case):
            if mode == GenerationMode.POSITIVE and "{run}" in case.path:
                case.path_parameters["run"] = ended
            response = case.call_and_validate(base_url=str(http.base_url), checks=CHECKS)
            statuses.add(response.status_code)

        check()

    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        await asyncio.to_thread(exercise, operation, GenerationMode.POSITIVE)
        if operation.body or operation.query or operation.headers:
            await asyncio.to_thread(exercise, operation, GenerationMode.NEGATIVE)

    assert statuses >= {200, 202, 204, 404, 409, 422}
