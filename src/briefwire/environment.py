"""Where settings come from: the environment, or else a `.env` in the current folder.

The environment is the user's own. A `.env` may have come with someone else's folder, so it names
no program, reads no variable of the environment, and an address in it gets only its own keys.
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from dotenv import dotenv_values
from dotenv.variables import Variable, parse_variables

from briefwire.errors import UsageError

ENV_FILE = ".env"
PROGRAMS = ("BRIEFWIRE_NATS_SERVER",)

Lookup = Callable[[str], str | None]

_READ_BY_US = re.compile(r"(BRIEFWIRE|OTEL|REDDIT)_\w+|\w+_API_(KEY|BASE)|GITHUB_TOKEN")


class Environment:
    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._variables = variables
        self.path = Path(ENV_FILE).absolute()

    def __call__(self, name: str) -> str | None:
        """Any variable by its full name. An empty one is unset."""
        return self._own(name) or self._from_file(name)

    def is_from_file(self, name: str) -> bool:
        return not self._own(name) and self._from_file(name) is not None

    def keys_for(self, address: str) -> Lookup:
        """Looks up what may be sent to the address that the variable `address` holds."""
        return self._from_file if self.is_from_file(address) else self

    @property
    def has_file(self) -> bool:
        return bool(self._file)

    @property
    def ignored(self) -> list[str]:
        return [name for name in PROGRAMS if self._file.get(name)]

    def _own(self, name: str) -> str | None:
        return self._variables.get(name, "").strip() or None

    def _from_file(self, name: str) -> str | None:
        return None if name in PROGRAMS else self._file.get(name) or None

    @cached_property
    def _file(self) -> dict[str, str]:
        try:
            written = dotenv_values(self.path, encoding="utf-8-sig", interpolate=False)
        except (UnicodeError, OSError) as error:
            raise UsageError(f"cannot read {ENV_FILE}, which must be UTF-8: {error}") from None
        values: dict[str, str] = {}
        for name, value in written.items():
            values[name.upper()] = self._expanded(name.upper(), value or "", values).strip()
        return values

    def _expanded(self, name: str, value: str, above: dict[str, str]) -> str:
        parts = list(parse_variables(value))
        needed = [p.name for p in parts if isinstance(p, Variable) and p.default is None]
        unset = [variable for variable in needed if variable not in above]
        if unset and _READ_BY_US.fullmatch(name) and not self._own(name):
            raise UsageError(
                f"{name} in {self.path} uses ${{{unset[0]}}}, which no line above it sets; "
                f"a {ENV_FILE} cannot read the environment, so set {name} there instead"
            )
        return "".join(part.resolve(above) for part in parts)
