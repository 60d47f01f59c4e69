"""Public files: fetched once, checked every time, never changed."""

from pathlib import Path

import pooch

from credflow.errors import InputError

TIMEOUT_SECONDS = 60


def checksum(path: Path) -> str:
    """The file's SHA-256."""
    return pooch.file_hash(str(path), alg="sha256")


def fetch(url: str, path: Path, sha256: str | None = None) -> Path:
    """Return `path`, downloading it from `url` first if it is absent."""
    if path.exists():
        # pooch would replace a file that fails its check, and this one may be the user's only copy.
        if sha256 and checksum(path) != sha256:
            raise InputError(
                f"{path} is damaged or not the file from {url}; move it away to download it again"
            )
        return path
    try:
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        pooch.retrieve(url, sha256, fname=path.name, path=path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if isinstance(error, ValueError) else " ".join(str(error).split())
        raise InputError(
            f"could not download {path.name} from {url}; get it by hand and save it as {path} ({cause})"
        ) from error
    return path
