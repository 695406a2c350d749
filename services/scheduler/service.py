from functools import partial

from briefwire.bus import streams
from briefwire.bus.handlers import Duty
from briefwire.bus.presence import Sign
from briefwire.bus.worker import Workload
from briefwire.process.startup import Startup
from briefwire.services.scheduler.agenda import Agenda
from briefwire.services.scheduler.firing import fire, fire_at, notify, notify_at
from briefwire.services.scheduler.handlers import HANDLERS
from briefwire.services.scheduler.intake import take_in
from briefwire.watches.notifying import Notifier
from briefwire.watches.refreshing import SCHEDULER, Refresher


def workload(startup: Startup) -> Workload:
    refresher = Refresher(startup.link, startup.settings)
    notifier = Notifier(startup.link, startup.settings)
    startup.closing.push_async_callback(notifier.aclose)
    # Two agendas, so that a slow receiver delays no tick.
    agendas = (
        Agenda(refresher.watches, fire_at, partial(fire, refresher)),
        Agenda(refresher.watches, notify_at, partial(notify, notifier)),
    )
    return Workload(
        duties=[Duty(handler, refresher) for handler in HANDLERS],
        signs={SCHEDULER: Sign()},
        intakes={streams.REFRESH_INTAKE: partial(take_in, refresher)},
        loops=[agenda.run for agenda in agendas],
    )
