from briefwire.bus.handlers import Duty
from briefwire.bus.worker import Workload
from briefwire.process.startup import Startup
from briefwire.schemas.work import FETCHER
from briefwire.services.fetcher.handlers import FetchTools, read
from briefwire.web.fetch import Fetcher
from briefwire.web.guard import guarded_client
from briefwire.web.tavily_api import URL_SETTING, TavilyApi, extract_key


def workload(startup: Startup) -> Workload:
    settings = startup.settings
    client = guarded_client(settings.allow_hosts, settings.public_hosts)
    startup.closing.push_async_callback(client.aclose)
    fallback = None
    if key := extract_key(settings.environment):
        tavily = TavilyApi(key, settings.environment(URL_SETTING))
        startup.closing.push_async_callback(tavily.aclose)
        fallback = tavily.extract
    fetcher = Fetcher(
        client,
        startup.parser,
        timeout=settings.fetch_timeout,
        per_host=settings.fetch_per_host,
        pace=startup.pacer.wait,
        fallback=fallback,
    )
    tools = FetchTools(fetcher, settings.straggler_grace)
    return Workload([Duty(read, tools, settings.fetch_concurrency, part=f"{FETCHER}.*")])
