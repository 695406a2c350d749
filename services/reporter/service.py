from briefwire.bus.handlers import Duty
from briefwire.bus.worker import Workload
from briefwire.process.startup import Startup
from briefwire.services.reporter.handlers import HANDLERS


def workload(startup: Startup) -> Workload:
    concurrency = startup.settings.reporter_concurrency
    return Workload([Duty(handler, startup.tools, concurrency) for handler in HANDLERS])
