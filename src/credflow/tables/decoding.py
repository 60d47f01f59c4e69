"""Read a file's bytes, unpacking them if they are compressed, and convert text to UTF-8."""

import codecs
import zipfile
from pathlib import Path

import pyarrow as pa

from credflow.errors import InputError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# chardet gives Unicode 0.95 or more. Below this bound it confuses related code pages: see benchmarks/code_pages.py.
LEAST_CONFIDENCE = 0.5


class EncodingError(InputError):
    """The encoding of a text file is unknown, or is not the one that was named."""


def read_bytes(path: Path) -> tuple[bytes, str]:
    """Return the file's unpacked content, and the suffix that tells its format."""
    suffix = path.suffix.lower()
    try:
        if suffix in COMPRESSED:
            from xopen import xopen

            with xopen(path, "rb", threads=0) as file:
                return file.read(), Path(path.stem).suffix.lower()
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if name[-1] != "/" and "__MACOSX" not in name]
                if len(names) != 1:
                    raise zipfile.BadZipFile(f"it holds {len(names)} files, not one table")
                return archive.read(names[0]), Path(names[0]).suffix.lower()
        return path.read_bytes(), suffix
    except Exception as error:  # Each decompressor has errors of its own.
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def as_utf8(content: bytes, path: Path, encoding: str | None, lossy: bool = False) -> bytes:
    """Return text as UTF-8. Unicode is read as it is, and `encoding` names the encoding of any other text.

    Without `encoding`, chardet must be confident of it. If `lossy`, no text is refused, but only its ASCII
    characters are sure to be right.
    """
    if (not _is_multibyte(encoding) or content.startswith(codecs.BOM_UTF8)) and _is_utf8(content):
        return content
    import chardet

    guess = chardet.detect(content, max_bytes=len(content), prefer_superset=True, compat_names=False)
    detected = guess["encoding"] if guess["confidence"] >= LEAST_CONFIDENCE else None
    # One option covers all of a command's files, and some of them may be Unicode all the same.
    if not encoding or (detected or "").startswith(("utf-16", "utf-32", "utf-8-sig")):
        encoding = detected
    if lossy:
        return content.removeprefix(codecs.BOM_UTF8).decode(encoding or "cp1252", "replace").encode()
    if not encoding and not guess["encoding"]:
        raise InputError(f"{path} is not a text table; name it for its format, such as .xlsx or .csv.gz")
    try:
        return content.decode(encoding or "utf-8").encode()
    except (UnicodeDecodeError, UnicodeEncodeError) as error:
        line = len(content[: error.start + 1].splitlines())
        raise EncodingError(
            f"{path}, line {line}: this is not {encoding or 'UTF-8'} text. Save the file as UTF-8, or name its "
            "encoding with --encoding. In Western languages, Excel writes cp1252 on Windows and mac_roman on a "
            "Mac; other languages have their own, such as cp1250, cp1251, cp932 or gb18030"
        ) from error


def _is_multibyte(encoding: str | None) -> bool:
    """Return whether the encoding has characters of several bytes, a few of which can pass for UTF-8."""
    try:
        return encoding is not None and len(bytes(range(128, 256)).decode(encoding, "replace")) != 128
    except (LookupError, UnicodeError) as error:
        raise InputError(f"there is no text encoding named {encoding!r}") from error


def _is_utf8(content: bytes) -> bool:
    # UTF-16 without a byte-order mark is often valid UTF-8, but has a zero byte in its first few characters.
    if b"\0" in content[:16]:
        return False
    offsets = pa.array([0, len(content)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(content)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
