from briefwire.bus.handlers import Duty
from briefwire.bus.worker import Workload
from briefwire.process.startup import Startup
from briefwire.services.gateway.handlers import CallbackTools, call_back
from briefwire.settings import load
from briefwire.web.guard import guarded_client
from briefwire.web.webhooks import WebhookSettings

CONCURRENCY = 64


def workload(startup: Startup) -> Workload:
    http = guarded_client(startup.settings.allow_hosts)
    startup.closing.push_async_callback(http.aclose)
    return Workload(
        [Duty(call_back, CallbackTools(http, load(WebhookSettings).secret), CONCURRENCY)]
    )
