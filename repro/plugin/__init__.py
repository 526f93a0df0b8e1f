"""The pytest plugin. It loads in every run, so it imports the harness only to run a registry."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

_ONE_TEST = "repro-one-test"
"""The plugin that runs the test of a case in a process of its own, and then takes over."""
_COLLECTOR = "repro-collector"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "repro_paths", "Reference files and folders (references)", type="paths", default=None
    )
    option = parser.getgroup("repro", "published numbers").addoption
    option("--repro-gate", action="store_true", help="also hold the registry to its lock")
    option(
        "--repro-data-dir", action="append", default=[], metavar="DIR", help="look for data here"
    )
    option("--repro-installed", action="store_true", help="run the installed copy of the package")
    option("--repro-jobs", type=int, metavar="N", help="worker processes (one a core)")
    option("--repro-in-process", action="store_true", help="for debuggers")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "repro: a case from a reference file")
    if config.pluginmanager.has_plugin(_ONE_TEST):
        return
    if config.option.repro_jobs is not None and config.option.repro_jobs < 1:
        raise pytest.UsageError("repro: --repro-jobs must be at least 1")
    named, gated = config.getini("repro_paths"), config.option.repro_gate
    paths = [_default_registry(config)] if named is None else named
    if not (named or gated or any(path.is_dir() or path.is_symlink() for path in paths)):
        return
    from repro.harness.spec.finding import absolute, is_registry
    from repro.plugin.collecting import Collector, require_specs
    from repro.plugin.summary import Summary

    paths = [absolute(p.parent.resolve() / p.name) if ".." in p.parts else p for p in paths]
    has_registry = named or gated or any(map(is_registry, paths))
    if has_registry:
        require_specs(paths)
        _add_to_bare_run(config, paths)
        config.pluginmanager.register(Collector(config, paths), _COLLECTOR)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Summary(gated, paths if has_registry else []))


@pytest.fixture
def reference(request: pytest.FixtureRequest) -> Any:
    """Takes the results of a test that a case names under `test:`: `reference.check(results)`."""
    plugins = request.config.pluginmanager
    if one_test := plugins.get_plugin(_ONE_TEST):
        return one_test.reference_for(request.node)
    collector = plugins.get_plugin(_COLLECTOR)
    if found := collector and collector.reference_for(request.node):
        return found
    test = request.node.nodeid.partition("[")[0]
    pytest.fail(f"repro: no case has `test: {test}`, so nothing is checked", False)


def _default_registry(config: pytest.Config) -> Path:
    """Return `references` in the rootdir or, if only that exists, in the working folder."""
    in_root, here = (
        folder / "references" for folder in (config.rootpath, config.invocation_params.dir)
    )
    return here if here.exists() and not in_root.exists() else in_root


def _add_to_bare_run(config: pytest.Config, paths: list[Path]) -> None:
    """Collect the registry when no path was typed, whatever `testpaths` or `addopts` name."""
    here = config.invocation_params.dir
    configured = [*config.getini("addopts"), *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))]
    is_typed = config.args_source == config.ArgsSource.ARGS and bool(
        Counter(config.option.file_or_dir) - Counter(configured)
    )
    if not is_typed and here == config.rootpath:
        roots = [here / argument for argument in config.args]
        config.args = [
            *config.args,
            *(str(p) for p in paths if not any(map(p.is_relative_to, roots))),
        ]
