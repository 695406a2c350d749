from collections.abc import Callable, Sequence
from importlib import import_module


def exports(package: str, names: Sequence[str], modules: Sequence[str]) -> Callable[[str], object]:
    """A package's `__getattr__`. It imports `modules`, lightest first, until one has the name."""

    def get(name: str) -> object:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        imported = (import_module(f"{package}.{module}") for module in modules)
        return next(getattr(module, name) for module in imported if hasattr(module, name))

    return get
