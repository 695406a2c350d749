"""Finds a playbook's subjects in the evidence of its first round."""

from briefwire.models.asking import Asker
from briefwire.models.material import clip, distinct_lines
from briefwire.playbooks import discovery_for, playbook_plan
from briefwire.schemas.plan import Plan
from briefwire.services.synthesizer.decision import Round
from briefwire.services.synthesizer.prompts import FoundSubjects, discover_prompt
from briefwire.services.synthesizer.scoping import names_in
from briefwire.text.tokens import within

MOST_QUOTE_TOKENS = 4000
LONGEST_NAME = 60


async def with_found_subjects(round: Round, asker: Asker) -> Plan | None:
    """The plan with sub-questions for each subject, if this round was to find them and did."""
    request = round.run.request
    discovery, playbook = discovery_for(request), request.playbook
    if not (discovery and playbook and round.read) or round.plan != playbook_plan(
        request, playbook
    ):
        return None
    room = min(asker.window("medium") // 2, asker.affordable("medium") // 3, MOST_QUOTE_TOKENS)
    quotes = list(within([f"- {clip(quote, 120)}" for quote in round.quotes()], room))
    task = playbook.fill(discovery.task, request.topic, request.inputs)
    prompt = discover_prompt(clip(task, 300), quotes)
    reply = await asker.ask("discover", "medium", prompt, FoundSubjects, max_tokens=300)
    # A name that no quote holds came from the model's memory, or its imagination.
    evidence, known = "\n".join(quotes), {name.casefold() for name in round.plan.subjects}
    names = [
        name
        for name in distinct_lines(reply.names, most=50)
        if len(name) <= LONGEST_NAME and name.casefold() not in known and names_in(evidence, [name])
    ]
    return playbook_plan(request, playbook, names[: discovery.most]) if names else None
