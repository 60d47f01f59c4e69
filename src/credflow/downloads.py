"""Public files: fetched once, checked every time, never changed."""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from credflow.errors import InputError

if TYPE_CHECKING:
    import requests

TIMEOUT_SECONDS = 60
RETRIES = 5
BACKOFF_SECONDS = 0.5
_CHUNK_BYTES = 1 << 16
_BUSY = (429, *range(500, 600))
_PARTIAL_CONTENT, _RANGE_NOT_SATISFIABLE = 206, 416

_log = logging.getLogger(__name__)


def checksum(path: Path) -> str:
    """The file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _session() -> "requests.Session":
    from importlib.metadata import version

    import requests
    from urllib3.util import Retry

    session = requests.Session()
    # Wikimedia refuses a library's default User-Agent. Byte ranges refer to the file itself only without
    # transfer compression.
    session.headers["User-Agent"] = (
        f"credflow/{version('credflow')} (research on the quality of user-written content; "
        f"downloads each public corpus once) {requests.utils.default_user_agent()}"
    )
    session.headers["Accept-Encoding"] = "identity"
    retry = Retry(
        RETRIES,
        connect=1,
        other=0,
        status_forcelist=_BUSY,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def _transfer(session: "requests.Session", url: str, partial: Path, revision: Path) -> None:
    """Complete `partial`. `revision` holds the ETag or date of the file that it is the start of."""
    from tqdm import tqdm

    have = partial.stat().st_size if partial.exists() and revision.exists() else 0
    headers = {"Range": f"bytes={have}-"} if have else {}
    if have and (validator := revision.read_text()):
        headers["If-Range"] = validator  # A file that has changed since is sent whole.
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as reply:
        resumes = reply.headers.get("Content-Range", "").startswith(f"bytes {have}-")
        if have and not resumes and reply.status_code in (_PARTIAL_CONTENT, _RANGE_NOT_SATISFIABLE):
            partial.unlink()
            return _transfer(session, url, partial, revision)
        reply.raise_for_status()
        if "Content-Encoding" in reply.headers:
            revision.unlink(missing_ok=True)
        elif not resumes:
            partial.unlink(missing_ok=True)
            tag = reply.headers.get("ETag", "W/")  # If-Range takes no weak tag.
            revision.write_text(reply.headers.get("Last-Modified", "") if tag.startswith("W/") else tag)
        have, left = have * resumes, reply.headers.get("Content-Length", "")
        with (
            partial.open("ab" if resumes else "wb") as file,
            tqdm(
                desc=partial.stem.removeprefix("."),
                initial=have,
                total=have + int(left) if left.isdigit() else None,
                unit="B",
                unit_scale=True,
                mininterval=1,
                delay=1,
            ) as progress,
        ):
            for chunk in reply.iter_content(_CHUNK_BYTES):
                progress.update(file.write(chunk))


def _download(url: str, partial: Path, revision: Path, is_checked: bool) -> None:
    """Resume a cut transfer until RETRIES attempts in a row get no further."""
    import requests

    if revision.exists() and not (revision.read_text() or is_checked):
        revision.unlink()  # Nothing would show that the file has changed since an earlier run.
    furthest = stalled = 0
    with _session() as session:
        while True:
            try:
                return _transfer(session, url, partial, revision)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                reached = partial.stat().st_size if partial.exists() else 0
                furthest, stalled = max(furthest, reached), 0 if reached > furthest else stalled + 1
                if not partial.exists() or stalled >= RETRIES:
                    raise


def _cause(error: Exception) -> str:
    import requests

    text = " ".join(str(error).split())
    is_proxy = isinstance(error, requests.exceptions.ProxyError | requests.exceptions.InvalidProxyURL)
    return f"the proxy failed: {text}" if is_proxy else text


def _save(url: str, path: Path, sha256: str | None, megabytes: int | None) -> None:
    from filelock import FileLock

    partial, revision, lock = (
        path.with_name(f".{path.name}.{suffix}") for suffix in ("partial", "revision", "lock")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):  # The jobs of a sweep may all want this file.
        try:
            if path.exists():
                return
            if megabytes:
                _log.warning(f"Downloading about {megabytes:,} MB from {url} to {path}.")
            _download(url, partial, revision, bool(sha256))
            revision.unlink(missing_ok=True)
            if sha256 and checksum(partial) != sha256:
                partial.unlink()
                raise ValueError("its checksum is wrong")
            partial.rename(path)
        finally:
            with suppress(OSError):  # A waiting job notices that its lock file is gone, and makes another.
                lock.unlink()


def fetch(url: str, path: Path, sha256: str | None = None, *, megabytes: int | None = None) -> Path:
    """Return `path`, downloading it from `url` first if it is absent. A known size is announced."""
    if not path.exists():
        try:
            _save(url, path, sha256, megabytes)
        except (OSError, ValueError) as error:
            raise InputError(
                f"could not download {path.name} from {url}; "
                f"get it by hand and save it as {path} ({_cause(error)})"
            ) from error
    # This may be the user's only copy, so it is never replaced.
    elif sha256 and checksum(path) != sha256:
        raise InputError(f"{path} is damaged or not the file from {url}; move it away to download it again")
    return path
