"""Finds a playbook's subjects in the evidence of its first round."""

from briefwire.models.asking import Asker
from briefwire.models.material import clip, distinct_lines
from briefwire.schemas.plan import Plan
from briefwire.services.synthesizer.decision import Round
from briefwire.services.synthesizer.prompts import FoundSubjects, discover_prompt
from briefwire.steps.playbooks import discovery_for, playbook_plan
from briefwire.text.names import mentions
from briefwire.text.tokens import within

MOST_QUOTE_TOKENS = 4000
LONGEST_NAME = 60


async def with_found_subjects(round: Round, asker: Asker) -> Plan | None:
    """The plan with sub-questions for each subject, if this round was to find them and did."""
    request = round.run.request
    discovery, playbook = discovery_for(request), request.playbook
    # After the last round there is none left in which to read about them.
    has_use = round.read and round.number < round.run.limits.rounds
    if not (discovery and playbook and has_use and _is_seeking(round)):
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
        if len(name) <= LONGEST_NAME and name.casefold() not in known and mentions(evidence, [name])
    ]
    return playbook_plan(request, playbook, names[: discovery.most]) if names else None


def no_subjects(round: Round) -> str:
    """The setback of a run that ends without the subjects that it was to find, if it does."""
    playbook = round.run.request.playbook
    if playbook and playbook.subjects and _is_seeking(round):
        return f"No {playbook.subjects.input} were found in the evidence; list them and run again."
    return ""


def _is_seeking(round: Round) -> bool:
    request = round.run.request
    if not (request.playbook and discovery_for(request)):
        return False
    return round.plan == playbook_plan(request, request.playbook)
