"""Download a public file once, resuming a broken transfer, and verify its checksum on every use."""

import logging
import re
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from credflow.errors import InputError
from credflow.outputs import checksum

TIMEOUT_SECONDS = 60
RETRIES = 5
BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 300
_log = logging.getLogger(__name__)


def _request(url: str, partial: Path, revision: Path, is_gzip: bool) -> bool:
    """Ask for the rest of `partial`, and return whether it is now complete.

    The file `revision` holds the ETag or date of the version that `partial` is the start of.
    """
    import requests
    from tqdm import tqdm

    have = partial.stat().st_size if partial.exists() and revision.exists() else 0
    # Wikimedia refuses a library's default User-Agent. Byte ranges refer to the file only if it is sent as it is.
    agent = f"credflow/{version('credflow')} (research on user-written content; downloads each corpus once)"
    headers = {"User-Agent": agent, "Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        if validator := revision.read_text():
            headers["If-Range"] = validator  # If the file has changed since, the server sends all of it.
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as reply:
        span = re.fullmatch(rf"bytes {have}-\d+/(\d+)", reply.headers.get("Content-Range", ""))
        if reply.status_code in (206, 416) and not span:  # This is not the range that was asked for.
            revision.unlink(missing_ok=True)
            return False
        reply.raise_for_status()
        # Some servers declare a .gz file's own compression as an encoding, and that must not be undone.
        unpack = reply.headers.get("Content-Encoding", "identity") != "identity" and not is_gzip
        if not (span and have):
            partial.write_bytes(b"")
            tag = reply.headers.get("ETag", "W/")  # If-Range takes no weak tag.
            revision.write_text(reply.headers.get("Last-Modified", "") if tag.startswith("W/") else tag)
        if unpack:
            revision.unlink()  # The unpacked size is no position to resume from.
        total = int(span[1]) if span else reply.raw.length_remaining
        with (
            partial.open("ab") as file,
            tqdm(total=total, initial=file.tell(), unit="B", unit_scale=True, delay=1, mininterval=1) as bar,
        ):
            for chunk in reply.raw.stream(decode_content=unpack):
                bar.update(file.write(chunk))
    return not span or partial.stat().st_size == total


def _download(url: str, partial: Path, revision: Path, is_gzip: bool) -> None:
    """Repeat the request until the file is complete, or until RETRIES repeats in a row get no further."""
    import requests
    import urllib3

    furthest = failures = 0
    while True:
        cause, wait = "the server sent only a part of it", BACKOFF_SECONDS * (2**failures - 1)
        try:
            if _request(url, partial, revision, is_gzip):
                return
        except (requests.exceptions.ProxyError, requests.exceptions.InvalidProxyURL) as error:
            raise OSError(f"the proxy failed: {error}") from error
        except requests.HTTPError as error:
            if (reply := error.response) is None or (reply.status_code < 500 and reply.status_code != 429):
                raise
            cause = str(error)
            with suppress(KeyError, urllib3.exceptions.InvalidHeader):
                wait = urllib3.Retry().parse_retry_after(reply.headers["Retry-After"])
        except (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError) as error:
            if not partial.exists() and failures:  # A host that never answers gets only a second try.
                raise OSError(error) from error
            cause = str(error)
        reached = partial.stat().st_size if partial.exists() else 0
        furthest, failures = max(furthest, reached), 0 if reached > furthest else failures + 1
        if wait > LONGEST_WAIT_SECONDS:
            raise OSError(f"{cause}; the server asks to wait at least {wait / 60:.0f} minutes")
        if failures > RETRIES:
            raise OSError(cause)
        if wait:
            _log.warning(f"Trying {url} again in {wait:.1f} seconds ({cause}).")
            time.sleep(wait)


def _save(url: str, path: Path, sha256: str | None, megabytes: int | None) -> None:
    from filelock import FileLock

    partial, revision, lock = (
        path.with_name(f".{path.name}.{end}") for end in ("partial", "revision", "lock")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):  # The jobs of a sweep may all want this file.
        try:
            if path.exists():
                return
            if megabytes:
                _log.warning(f"Downloading about {megabytes:,} MB from {url} to {path}.")
            if revision.exists() and not (revision.read_text() or sha256):
                revision.unlink()  # Start again, since nothing would show a change since the earlier run.
            _download(url, partial, revision, is_gzip=path.suffix in (".gz", ".tgz"))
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
                f"could not download {path.name} from {url}; get it by hand and save it as {path} ({error})"
            ) from error
    # This may be the user's only copy, so it is never replaced.
    elif sha256 and checksum(path) != sha256:
        raise InputError(f"{path} is damaged or not the file from {url}; move it away to download it again")
    return path
