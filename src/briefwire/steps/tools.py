from dataclasses import dataclass

from briefwire.bus.log import RunLog
from briefwire.models.access import Models, Providers
from briefwire.models.purse import Purse
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.terms import Budget
from briefwire.settings import Settings


@dataclass(frozen=True)
class Tools:
    """The collaborators of the services that use models: planner, synthesizer and reporter."""

    settings: Settings
    providers: Providers

    def models(self, log: RunLog, run: ResearchAccepted, round: int, allowance: Budget) -> Models:
        return Models(log, round, run.models, self.providers, Purse(allowance))
