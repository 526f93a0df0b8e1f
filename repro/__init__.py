"""Hold code to the numbers that a paper published.

The exports are lazy, since the pytest plugin imports this package in every test run.
PYTEST_DONT_REWRITE keeps pytest from warning that the package was imported before it.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from repro.harness.api import ReferenceResult, load

__all__ = ["ReferenceResult", "load"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from repro.harness import api

    return getattr(api, name)
