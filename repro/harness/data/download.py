"""Download a data file into the cache. This needs the `fetch` extra."""

import hashlib
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, cast

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from repro.harness import limits
from repro.harness.data.finding import DataFile, cache_path, check_sha256
from repro.harness.files import replacing

Progress = Callable[[int, int], None]

ATTEMPTS = 4
FIRST_PAUSE = 0.5
_SECONDS = 60
_WORTH_ANOTHER_TRY = (202, 408, 429, 500, 502, 503, 504)
"""202 is what an archive answers while it fetches the file from tape."""
_PACKED = (".gz", ".tgz")
"""These stay packed, though some servers give gzip as their encoding."""
_MOST_COMPRESSION = 200
_ZIP_FORMATS = (".zip", ".xlsx", ".xlsm", ".docx", ".ods", ".npz", ".pt", ".pth", ".keras")
_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--(?:(?!-->).)*-->\s*)*"
    rb"<(!doctype html|html|head|body|form|script|meta)\b",
    re.IGNORECASE | re.DOTALL,
)


def download_into_cache(entry: DataFile, progress: Progress) -> Path:
    """Download one file, take it out of its zip if it came in one, verify it, and return its path.

    Raises ValueError if any of that fails, and then leaves the cache unchanged.
    """
    target = cache_path(entry)
    try:
        with TemporaryFile() as download:
            content_type = _download(entry.url, target.name, download, progress)
            with _content(download, entry, content_type) as content, replacing(target) as kept:
                digest = hashlib.sha256()
                for chunk in _limited(iter(lambda: content.read(1 << 16), b"")):
                    digest.update(chunk)
                    kept.write(chunk)
                check_sha256(digest.hexdigest(), entry, "the file is changed or truncated")
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(str(error)) from None
    return target


def _download(url: str, name: str, into: IO[bytes], progress: Progress) -> str:
    """Download a url into a file, and return its content type.

    urllib3 tries again until a reply starts. This function tries again if a reply breaks off.
    """
    retry = Retry(
        ATTEMPTS - 1,
        backoff_factor=FIRST_PAUSE,
        status_forcelist=_WORTH_ANOTHER_TRY,
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    with requests.Session() as session:
        session.headers["User-Agent"] = "repro"
        if name.lower().endswith(_PACKED):
            session.headers["Accept-Encoding"] = "identity"
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        for attempt in range(ATTEMPTS):
            with session.get(url, stream=True, timeout=_SECONDS) as response:
                try:
                    _receive(response, name, into, progress)
                    return response.headers.get("Content-Type", "")
                except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                    time.sleep(FIRST_PAUSE * attempt)
    came = f"{response.raw.tell()} of {response.headers.get('Content-Length', 'its')} bytes came"
    raise ValueError(f"the download is truncated: {came}, in the last of {ATTEMPTS} tries")


def _receive(response: requests.Response, name: str, into: IO[bytes], progress: Progress) -> None:
    if response.status_code != 200:
        raise ValueError(f"the server answered {response.status_code} {response.reason}")
    is_packed = name.lower().endswith(_PACKED)
    promised = int(response.headers.get("Content-Length", 0))
    _check_size(promised)
    into.seek(0)
    into.truncate()
    chunks = response.iter_content(1 << 16)
    if is_packed:
        chunks = _undecoded(response)
    for chunk in _limited(chunks):
        into.write(chunk)
        progress(response.raw.tell(), promised)
    if not into.tell():
        raise ValueError("the download is truncated: nothing came")


def _undecoded(response: requests.Response) -> Iterator[bytes]:
    from urllib3.exceptions import HTTPError

    try:
        yield from response.raw.stream(1 << 16, decode_content=False)
    except HTTPError as error:
        raise requests.ConnectionError(error) from None


def _content(download: IO[bytes], entry: DataFile, content_type: str) -> IO[bytes]:
    """Open the file that was asked for: the download, or else its member of a zip.

    A download that has the entry's `sha256` is that file, whatever it looks like.
    """
    name = cache_path(entry).name
    download.seek(0)
    start = download.read(4096)
    is_labelled = "html" in content_type and b"<" in start[:512]
    is_page = _PAGE.match(start) or (is_labelled and b"\0" not in start and b"</" in start)
    is_page = is_page and not name.lower().endswith((".html", ".htm"))
    is_zip = start.startswith(b"PK\x03\x04")
    download.seek(0)
    if not (is_page or is_zip) or (entry.sha256 and _sha256(download) == entry.sha256):
        return download
    if is_page:
        raise ValueError("the server sent a web page, not the file; it may want a login")
    return _member(download, name)


def _sha256(file: IO[bytes]) -> str:
    digest = hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()
    file.seek(0)
    return digest


def _member(download: IO[bytes], name: str) -> IO[bytes]:
    """Open the member of a zip that has this name, or its only one. Its path is never used."""
    try:
        archive = zipfile.ZipFile(download)
    except zipfile.BadZipFile:
        raise ValueError("the zip is damaged or truncated") from None
    files = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
    named = [m for m in files if PurePosixPath(m.filename).name.lower() == name.lower()]
    if not named and name.lower().endswith(_ZIP_FORMATS):
        download.seek(0)
        return download
    if len(chosen := named or files) != 1:
        names = ", ".join(member.filename for member in chosen[:10])
        raise ValueError(
            f"cannot tell which file in the zip is {name}: it has {names}. "
            "If the zip itself is the file, give its `sha256`"
        )
    if chosen[0].file_size > max(10**8, _MOST_COMPRESSION * chosen[0].compress_size):
        raise ValueError(f"the zip unpacks to over {_MOST_COMPRESSION} times its size")
    return archive.open(chosen[0])


def _limited(chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        _check_size(size := size + len(chunk))
        yield chunk


def _check_size(size: int) -> None:
    if size > limits.DOWNLOAD_BYTES:
        raise ValueError(f"it is larger than the limit of {limits.DOWNLOAD_BYTES:,} bytes")
