"""Adapt a step's Python to this computer: serve its paths, save its plots, record its versions."""

import atexit
import builtins
import functools
import io
import itertools
import os
import sys
import threading
import warnings
from contextlib import suppress

from repro_journal import record
from repro_paths import ENTER, LIST, READ, WRITE, is_foreign, serve

_serving = threading.local()


class _Served:
    """A function whose first argument is a path, with that path served.

    It is no plain function, so that it stays unbound in a class, as a built-in one does.
    """

    def __init__(self, function, purpose):
        self.__wrapped__, self._purpose = function, purpose
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    def __reduce__(self):
        return getattr, (_Module(self.__wrapped__.__module__), self.__name__)

    def __call__(self, *args, **options):
        if args and isinstance(args[0], (str, os.PathLike)) and not getattr(_serving, "on", False):
            mode = str(args[1] if len(args) > 1 else options.get("mode", "r"))
            purpose = self._purpose or (WRITE if set(mode) & set("wax") else READ)
            asked = os.fsdecode(args[0])
            _serving.on = True
            try:
                place = serve(asked, purpose, record)
            except (OSError, ValueError):  # The call itself will raise the fitting error.
                place = asked
            finally:
                _serving.on = False
            if place != asked:
                args = (place, *args[1:])
        return self.__wrapped__(*args, **options)


class _Module(str):
    """A module's name, which unpickles as that module."""

    def __reduce__(self):
        from importlib import import_module

        return import_module, (str(self),)


def _serve(module, purpose, *names):
    for name in names:
        if hasattr(module, name):
            setattr(module, name, _Served(getattr(module, name), purpose))


def _make_folder(mkdir, path, *args, **options):
    """Make a folder, but pass over one of another computer: the files in it will be served."""
    try:
        mkdir(path, *args, **options)
    except OSError:
        if not is_foreign(os.fsdecode(path)):
            raise


def _plot_file(suffix):
    """Return an unused name for a plot that would have opened a window."""
    stem = os.environ["REPRO_PLOTS"]
    os.makedirs(os.path.dirname(stem), exist_ok=True)
    names = (f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(name for name in names if not os.path.exists(name))


def _matplotlib(matplotlib):
    import shutil

    use = matplotlib.use

    def use_without_window(backend, *args, **options):
        has_window = backend.lower().startswith(("tk", "qt", "gtk", "wx", "macosx", "web", "nb"))
        return use("Agg" if has_window else backend, *args, **options)

    def without_latex(is_wanted):
        if validate(is_wanted):
            record("note", "LaTeX is not installed, so matplotlib set the text of plots itself.")
        return False

    matplotlib.use = use_without_window
    if not shutil.which("latex"):
        validate = matplotlib.rcParams.validate["text.usetex"]
        matplotlib.rcParams.validate["text.usetex"] = without_latex


def _pyplot(pyplot):
    def show(*args, **options):
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(_plot_file(".png"))
        if options.get("block") is not False:  # As when a person closes the windows.
            pyplot.close("all")

    if "ipykernel" not in sys.modules:  # A notebook keeps its own plots.
        pyplot.show = show
        pyplot.Figure.show = lambda figure, *args, **options: figure.savefig(_plot_file(".png"))


def _plotly(plotly_io):
    if "ipykernel" not in sys.modules:
        plotly_io.show = lambda figure, *args, **options: plotly_io.write_html(
            figure, _plot_file(".html"), include_plotlyjs="cdn"
        )


def _pandas(pandas):
    for name, value in (("max_rows", 500), ("max_columns", 100), ("width", 250)):
        pandas.set_option("display." + name, value)  # Or printed tables would lose cells.
    _serve(pandas.io.common, WRITE, "check_parent_directory")


_AFTER_IMPORT = {
    "matplotlib": _matplotlib,
    "matplotlib.pyplot": _pyplot,
    "plotly.io": _plotly,
    "pandas": _pandas,
    "numpy": lambda numpy: _serve(numpy, READ, "loadtxt", "genfromtxt"),
}


class _ImportWatcher:
    """Adapts each library of `_AFTER_IMPORT` once it has been imported."""

    def find_spec(self, name, path=None, target=None):
        if name not in _AFTER_IMPORT:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path, target)
        if spec is None or "-packages" not in (spec.origin or ""):
            return None
        execute = spec.loader.exec_module

        def execute_and_adapt(module):
            execute(module)
            _AFTER_IMPORT[name](module)

        spec.loader.exec_module = execute_and_adapt
        return spec


def record_versions():
    """Record the version of each installed library that has been imported."""
    warnings.simplefilter("ignore")  # Some libraries warn when they are asked.
    for name, module in list(sys.modules.items()):
        is_installed = "-packages" in (getattr(module, "__dict__", {}).get("__file__") or "")
        if is_installed and name.isidentifier() and not name.startswith("_"):
            with suppress(Exception):
                record("version", name + " " + module.__version__.split()[0])


def install():
    """Put the hooks in place, before any of the package's code runs."""
    builtins.open = io.open = _Served(open, None)
    _serve(os, ENTER, "chdir")
    _serve(os, LIST, "listdir")
    os.mkdir = functools.partial(_make_folder, os.mkdir)
    if "REPRO_IMPORTS" in os.environ:  # The package's own modules, as if it were installed.
        sys.path += os.environ["REPRO_IMPORTS"].split(os.pathsep)
    sys.meta_path.insert(0, _ImportWatcher())
    atexit.register(record_versions)
