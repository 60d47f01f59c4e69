"""From a file, compressed or not, to its bytes, and from those to UTF-8."""

import codecs
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO

from credflow.errors import InputError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
BLOCK_BYTES = 1 << 22
# What spreadsheets and editors write: Unicode, and the code pages of Windows.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "gb18030", "cp949", "big5"),
)
LATIN = ("cp1250", "cp1252", "cp1254", "cp1257")
# The detector is sure if no guess that reads otherwise comes within a share of its confidence. It errs least
# when it guesses Western European, and most on a few bytes. benchmarks/code_pages.py counts what passes.
WESTERN_RIVAL_SHARE, OTHER_RIVAL_SHARE, FEWEST_FOREIGN_BYTES = 0.75, 0.35, 8
# The detector would overlook a few names in a long ASCII file, so it sees just them and their surroundings.
# The separators that end a passage are never part of a multi-byte character.
_PASSAGE = re.compile(rb'(?:[^,;\t"]{0,12}[\x80-\xff])+[^,;\t"]{0,12}')
SAMPLE_LINES, SAMPLE_BYTES = 100_000, 100_000


class EncodingError(InputError):
    """The encoding of a text file is in doubt. `likeliest` is the detector's best guess, if it has one."""

    def __init__(self, message: str, likeliest: str | None = None) -> None:
        super().__init__(message)
        self.likeliest = likeliest


def _temporary(files: ExitStack) -> IO[bytes]:
    return files.enter_context(tempfile.SpooledTemporaryFile(8 * BLOCK_BYTES))


def open_bytes(path: Path, files: ExitStack) -> tuple[IO[bytes], str]:
    """A seekable stream of the file's content, and the suffix that tells its format. `files` closes it."""
    suffix = path.suffix.lower()
    try:
        source: IO[bytes] = files.enter_context(path.open("rb"))
        if suffix not in COMPRESSED and source.seekable():
            return source, suffix
        if suffix == ".zip":
            archive = files.enter_context(zipfile.ZipFile(source))
            names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
            if len(names) != 1:
                raise zipfile.BadZipFile(f"it holds {len(names)} files, not one table")
            source, suffix = files.enter_context(archive.open(names[0])), Path(names[0]).suffix
        elif suffix in COMPRESSED:
            from xopen import xopen

            source, suffix = files.enter_context(xopen(path, "rb", threads=0)), Path(path.stem).suffix
        content = _temporary(files)
        shutil.copyfileobj(source, content, BLOCK_BYTES)
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    content.seek(0)
    return content, suffix.lower()


def byte_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream from its start, in blocks that end where a line does."""
    stream.seek(0)
    while block := stream.read(BLOCK_BYTES):
        yield block + stream.readline()


def as_utf8(stream: IO[bytes], path: Path, encoding: str | None, files: ExitStack) -> IO[bytes]:
    """The text of `stream` in UTF-8, from `encoding` or else from the encoding that is detected."""
    try:
        single_byte = encoding and len(bytes(range(128, 256)).decode(encoding, "replace")) == 128
    except LookupError as error:
        raise InputError(f"there is no text encoding named {encoding!r}") from error
    # One option covers all of a command's files, and some of them may be UTF-8 all the same.
    head = stream.read(SAMPLE_BYTES)
    wide = b"\0" in head[:16]  # UTF-16 without a byte-order mark can pass for UTF-8
    may_be_utf8 = not encoding or single_byte or head.startswith(codecs.BOM_UTF8)
    if may_be_utf8 and not wide and all(map(_is_utf8, byte_blocks(stream))):
        return stream
    encoding = encoding or _detected(stream, path, head)
    decoder, text, line = codecs.getincrementaldecoder(encoding)(), _temporary(files), 1
    try:
        for block in byte_blocks(stream):
            text.write(decoder.decode(block).encode())
            line += block.count(b"\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise EncodingError(
            f"{path}, line {line}: this is not valid {encoding} text; save the file as UTF-8 or give --encoding"
        ) from error
    return text


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _foreign_lines(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    lines = (line for block in byte_blocks(stream) for line in block.splitlines())
    return ((number, line) for number, line in enumerate(lines, 1) if not line.isascii())


def _passages(stream: IO[bytes]) -> set[bytes]:
    passages: set[bytes] = set()
    size = 0
    for _, line in islice(_foreign_lines(stream), SAMPLE_LINES):
        new = set(_PASSAGE.findall(line)) - passages
        passages |= new
        if (size := size + sum(map(len, new))) > SAMPLE_BYTES:
            break
    return passages


def _detected(stream: IO[bytes], path: Path, head: bytes) -> str:
    import chardet

    if b"\0" in head.rstrip(b"\0") or head.startswith(
        (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    ):
        sample = head
    else:
        passages = _passages(stream)
        if sum(map(_is_utf8, passages)) > len(passages) / 4:
            return "utf-8"  # with lines in another encoding, the first of which will be named
        sample = b"\n".join(sorted(passages))
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS)
    if guesses[0]["encoding"] is None:
        raise InputError(f"{path} is not a text table; name it for its format, such as .xlsx or .csv.gz")
    # Encodings that read the sample alike are one guess.
    western = sample.decode("cp1252", "replace")
    readings: dict[str, tuple[str, float]] = {}
    for guess in guesses:
        name = codecs.lookup(guess["encoding"] or "cp1252").name
        reading = sample.decode(name, "replace")
        readings.setdefault(reading, ("cp1252" if reading == western else name, guess["confidence"]))
    (best, confidence), *others = readings.values()
    share = WESTERN_RIVAL_SHARE if best == "cp1252" else OTHER_RIVAL_SHARE
    rivals = {name for name, rival in others if rival >= share * confidence}
    # Scripts other than Latin fill whole words, so a stray byte is no sign of them.
    foreign = re.findall(rb"[\x80-\xff]" if best in LATIN else rb"[\x80-\xff]{3,}", sample)
    if not best.startswith(("cp1252", "utf")) and sum(map(len, foreign)) < FEWEST_FOREIGN_BYTES:
        rivals.add("cp1252")
    if not rivals:
        return best
    raise _doubt(stream, path, [best, *sorted(rivals, key=lambda name: (name != "cp1252", name))[:2]])


def _doubt(stream: IO[bytes], path: Path, guesses: list[str]) -> EncodingError:
    """The error that shows a line on which the guesses differ, as each of them reads it."""
    lines = list(islice(_foreign_lines(stream), 1_000)) or [(1, b"")]
    number, line = max(lines, key=lambda line: len({line[1].decode(name, "replace") for name in guesses}))
    first = next((at for at, byte in enumerate(line) if byte > 127), 0)
    shown = [f"{line[max(first - 30, 0) :].decode(name, 'replace')[:80]!r} in {name}" for name in guesses]
    return EncodingError(
        f"{path}, line {number}: the file is not UTF-8 and its encoding is unclear. The line reads "
        f"{' or '.join(shown)}; save the file as UTF-8, or name the right one with --encoding",
        guesses[0],
    )
