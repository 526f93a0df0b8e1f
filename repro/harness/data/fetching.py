"""Decide whether a declared data file needs a download. Only `repro fetch` comes here."""

from collections.abc import Callable

from repro.harness.data.finding import DataFile, DataFinder, cache_path
from repro.harness.errors import UsageError, short_path

Progress = Callable[[int, int], None]


class FetchError(Exception):
    """A file could not be downloaded. The cache is unchanged."""


def fetch(
    entry: DataFile, beside: str, finder: DataFinder, progress: Progress, *, is_public: bool
) -> str:
    """Download a data file unless a good copy is found, and return a sentence on where it is.

    `beside` is the spec's folder. Raises FetchError if the download fails, or if a public case's
    file is missing and has no url. Raises UsageError if the `fetch` extra is needed and missing.
    """
    path = None
    try:
        if path := finder.find(entry, beside):
            finder.verified(path, entry)
            return f"already at {short_path(path)}"
    except ValueError as error:
        if not entry.url or path != cache_path(entry):
            raise FetchError(f"{error}; it is your own copy, so it is left alone") from None
    if entry.url:
        return f"downloaded to {_download(entry, progress)}"
    advice = f"it is missing, and has no url. {entry.obtain}".strip()
    if is_public:
        raise FetchError(advice)
    return advice


def _download(entry: DataFile, progress: Progress) -> str:
    try:
        from repro.harness.data.download import download_into_cache
    except ModuleNotFoundError as error:
        raise UsageError(
            f"downloading {entry.path} needs {error.name}; "
            'install it with: pip install "repro-harness[fetch]"'
        ) from None
    try:
        return str(download_into_cache(entry, progress))
    except ValueError as error:
        raise FetchError(f"{entry.url}: {error}") from None
