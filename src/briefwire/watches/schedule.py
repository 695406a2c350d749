"""When a watch is due: a cron expression, read on the clock of one time zone."""

import difflib
import functools
import zoneinfo
from datetime import UTC, datetime, timedelta

from cronsim import CronSim, CronSimError

from briefwire.errors import UsageError

DEFAULT_CRON = "0 6 * * 1"
DEFAULT_TIMEZONE = "UTC"
MAX_CRON_CHARACTERS = 500

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_MINUTE = timedelta(minutes=1)


class Schedule:
    """Takes moments in any zone, and gives them in UTC."""

    def __init__(self, cron: str, timezone: str) -> None:
        self._zone = zoneinfo.ZoneInfo(timezone)
        self._cron = _SHORTHANDS.get(cron, cron)
        # cronsim mends daylight-saving changes only for five fields, so seconds are added here.
        self._seconds = sorted(CronSim(self._cron, datetime.min).seconds)
        self._minutes = " ".join(self._cron.split()[-5:])

    def after(self, moment: datetime) -> datetime | None:
        """The first tick that is later than `moment`."""
        start = (moment.astimezone(UTC) - _MINUTE).astimezone(self._zone)
        for minute in CronSim(self._minutes, start):
            for second in self._seconds:
                # In an hour that is repeated, cronsim may answer with a time that has passed.
                if (tick := minute.astimezone(UTC) + timedelta(seconds=second)) > moment:
                    return tick
        return None

    def latest(self, missed: datetime, now: datetime) -> datetime:
        """The last tick up to `now`, given one that is no later. Long gaps are halved."""
        limit = now
        while (tick := self.after(missed)) and tick <= now:
            middle = tick + (limit - tick) / 2
            if (later := self.after(middle)) and later <= now:
                missed, limit = later, max(limit, later)
            else:
                missed, limit = tick, middle
        return missed

    def in_words(self) -> str:
        return CronSim(self._cron, datetime.min).explain()


def checked_cron(text: str) -> str:
    cron = " ".join(text.lower().split())
    if len(cron) > MAX_CRON_CHARACTERS:
        raise UsageError(f"cron: is longer than the limit of {MAX_CRON_CHARACTERS} characters")
    try:
        if Schedule(cron, DEFAULT_TIMEZONE).after(datetime.now(UTC)):
            return cron
    except (CronSimError, TypeError, ValueError, AssertionError) as error:
        # cronsim trips over some mixtures of its extensions, such as "1#2/3".
        problem = str(error).lower() if isinstance(error, CronSimError) else "bad day-of-week"
        raise UsageError(
            f"cron: {text[:60]!r} is not a schedule ({problem}); write minute, hour, day, month "
            f"and weekday, like '{DEFAULT_CRON}' for Mondays at 06:00"
        ) from None
    raise UsageError(f"cron: {text[:60]!r} names a day that never comes")


def checked_timezone(text: str) -> str:
    """The zone's own spelling, which every system's files agree on."""
    name, zones = text.strip().lower()[:60], timezones()
    if name in zones:
        return zones[name]
    cities = [zone for zone in zones if zone.endswith("/" + name.replace(" ", "_"))]
    near = cities or difflib.get_close_matches(name, zones, 1, 0.8)
    advice = f"did you mean {zones[near[0]]}?" if near else "write it like Europe/Berlin"
    raise UsageError(f"timezone: {text[:60]!r} is not a time zone; {advice}")


@functools.cache
def timezones() -> dict[str, str]:
    """By their names in lower case. Each replica could have a "localtime" of its own."""
    names = zoneinfo.available_timezones() - {"localtime", "Factory"}
    return {name.lower(): name for name in sorted(names)}
