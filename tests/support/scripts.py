"""Scripts single steps of the stand-in model."""

import json


def answer(meter, step, *replies):
    """The step gives these replies in turn, and then the last. A function gets the prompt."""
    waiting, others = list(replies), meter.intercept

    async def intercept(request):
        if request.step == step:
            reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            request.reply = json.dumps(reply(request.input) if callable(reply) else reply)
        elif others:
            await others(request)

    meter.intercept = intercept


def quotes(briefing):
    return " ".join(evidence.quote for evidence in briefing.evidence)
