"""How strong a piece of evidence is, on one scale for a model's findings and for ranked ones."""

from briefwire.schemas.findings import Finding
from briefwire.services.reporter.dossier import Dossier, ReadPage
from briefwire.steps.credibility import rate
from briefwire.text.matching import Wanted
from briefwire.text.terms import terms

_PAGE_MATCH_POWER = 3
# The best ranked quotes reach about 3, so what a model is sure of comes before them.
_JUDGED = {"high": 4.0, "medium": 2.0, "low": 0.5}
_CREDIBILITY = {"high": 1.0, "medium": 0.9, "low": 0.7}
_ENGAGEMENT = 0.1
_COPY = 0.5


class Strengths:
    def __init__(self, dossier: Dossier, copies: dict[str, str]) -> None:
        plan = dossier.plan
        self._language = plan.language
        self._wanted = {q.id: Wanted.of(q.text, q.terms, plan.language) for q in plan.questions}
        self._standing = {page.id: _standing(page, page.id in copies) for page in dossier.pages}

    def of(self, page: ReadPage, finding: Finding) -> float:
        return self._relevance(page, finding) * self._standing[page.id]

    def _relevance(self, page: ReadPage, finding: Finding) -> float:
        if not page.extraction.by_model:
            return finding.score * finding.fit * finding.page_match**_PAGE_MATCH_POWER
        # A model also finds paraphrases, so matching words only order what it is equally sure of.
        quote = set(terms(page.page.text[finding.start : finding.end], self._language))
        wanted = self._wanted.get(finding.question)
        return _JUDGED[finding.certainty] * (1 + (wanted.share_in(quote) if wanted else 0) / 2)


def _standing(page: ReadPage, is_copy: bool) -> float:
    attention = page.hit.engagement.level if page.hit.engagement else 0.0
    standing = _CREDIBILITY[rate(page.hit.url).level] * (1 + _ENGAGEMENT * attention)
    return standing * _COPY if is_copy else standing
