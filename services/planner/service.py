from functools import partial

from briefwire.bus import streams
from briefwire.bus.handlers import Duty
from briefwire.bus.worker import Workload
from briefwire.documents.retention import keep_tidy
from briefwire.process.startup import Startup
from briefwire.services.planner.admission import admit
from briefwire.services.planner.handlers import HANDLERS
from briefwire.services.planner.intake import take_in


def workload(startup: Startup) -> Workload:
    settings, tools = startup.settings, startup.tools
    concurrency = settings.planner_concurrency
    duties = [Duty(handler, tools, concurrency) for handler in HANDLERS if handler is not admit]
    duties.append(Duty(admit, tools, concurrency, most_pending=settings.max_active_runs))
    intake = partial(take_in, startup.link, settings)
    return Workload(
        duties, intakes={streams.RESEARCH_INTAKE: intake}, loops=[partial(keep_tidy, startup.link)]
    )
