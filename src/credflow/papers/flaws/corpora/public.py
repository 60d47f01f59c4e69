"""The Stub, Start, C and B articles of Dang and Ignat's Wikipedia quality corpus, as MediaWiki dumps.

The text is by Wikipedia's contributors (CC BY-SA), and its cleanup tags were placed by Wikipedia's editors.
"""

import hashlib
import html
import re
import string
import tarfile
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from credflow.articles.corpus import read_articles
from credflow.articles.dumps.pages import Page, write_dump
from credflow.articles.dumps.sources import find_parts
from credflow.articles.links import canonical_title
from credflow.articles.wikitext import Wikitext
from credflow.downloads import checksum, fetch
from credflow.errors import InputError
from credflow.kernels import markup
from credflow.papers.flaws.corpora.corpus import Articles

DESCRIPTION = "English Wikipedia articles of the classes Stub, Start, C and B."
CREDIT = "Dang and Ignat; text by Wikipedia's contributors (CC BY-SA), and tags by its editors"
RELEASE = Path(__file__).with_name("data") / "dang_ignat.yaml"

_KEPT_CLASSES = {"stub", "start", "c", "b"}
_MEMBER = re.compile(r"[^/]+/lang_model/enwiki/(?:enwikilabel|text/(\d+))")
_ESCAPE = re.compile(r"<U\+([0-9A-F]{4,8})>")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_ALPHANUMERIC = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_BOLD = re.compile(r"'''(.+?)'''")
_TITLE_MARKUP = re.compile(r"\[\[(?:[^|\]]*\|)?|\]\]|''|<[^<>]*>")
_MAX_TITLE_CHARACTERS = 120
_ARCHIVE_MEGABYTES = 480


@dataclass(frozen=True)
class Release:
    """The address and checksums of the corpus, as pinned in data/dang_ignat.yaml."""

    url: str
    digest: str
    left_out: list[int]
    packed_checksums: list[str]


def content_digest(pages: Iterable[Page]) -> str:
    """Return a digest of the pages' ids and texts that ignores their order, line ends and escapes."""
    digests = (
        hashlib.sha256(page.id.encode() + b" " + page.text.translate(None, _NOT_ALPHANUMERIC)).digest()
        for page in pages
    )
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def _lead_title(text: bytes) -> str:
    """Return the lead's first bold phrase outside templates, tables and references, or "" if it has none."""
    page = Wikitext.parse(text)
    boxes = page.spans[page.spans[:, markup.KIND] != markup.LINK]
    lead = page.without(boxes[:, [markup.START, markup.END]].tolist()).text.partition(b"\n==")[0]
    bold = _BOLD.search(lead.decode())
    title = canonical_title(html.unescape(_TITLE_MARKUP.sub("", bold[1])).strip("'\" ,")) if bold else ""
    return _NOT_IN_XML.sub("", title) if len(title) <= _MAX_TITLE_CHARACTERS else ""


def _unpack(archive: Path, folder: Path) -> None:
    """Save the label file as `labels` and article N as `N`. No name from the archive becomes a path."""
    try:
        with tarfile.open(archive, "r|gz") as members:
            for member in members:
                match = _MEMBER.fullmatch(member.name)
                if match and member.isfile() and (content := members.extractfile(member)):
                    (folder / (match[1] or "labels")).write_bytes(content.read())
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(
            f"{archive} is truncated or corrupt ({error}); move it away to download it again"
        ) from error


def _upstream_pages(folder: Path, left_out: set[int]) -> Iterator[Page]:
    labels = folder / "labels"
    classes = labels.read_text(encoding="utf-8").split() if labels.exists() else []
    titles = set()
    for number, quality in enumerate(classes, 1):
        path = folder / str(number)
        if quality in _KEPT_CLASSES and number not in left_out and path.exists():
            escaped = path.read_text(encoding="utf-8", errors="replace")
            text = _NOT_IN_XML.sub("", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), escaped)).encode()
            title = _lead_title(text) or f"Untitled {number}"
            yield Page(str(number), f"{title} ({number})" if title in titles else title, text)
            titles.add(title)


def _check(folder: Path, release: Release, blame: Path) -> list[Path]:
    files = sorted(folder.glob("*.xml*"))
    # Reading every page takes a while, so files with known bytes pass at once.
    if sorted(map(checksum, files)) != sorted(release.packed_checksums):
        pages = (page for part in find_parts(files) for page in part.pages()) if files else ()
        if content_digest(pages) != release.digest:
            raise InputError(
                f"{blame} does not hold exactly the articles of {release.url}; "
                "move it away to download them again"
            )
    return files


def dang_ignat_sources(data_dir: str | Path, release: Release | None = None) -> list[Path]:
    """Return the corpus's dump files under `data_dir`. They are downloaded and converted if they are absent."""
    release = release or Release(**yaml.safe_load(RELEASE.read_text("utf-8")))
    sample = Path(data_dir) / "wikipedia" / "sample"
    if sample.exists():
        return _check(sample, release, blame=sample)
    archive = fetch(release.url, sample.with_name("wikipedia_analysis.tar.gz"), megabytes=_ARCHIVE_MEGABYTES)
    try:
        with tempfile.TemporaryDirectory(prefix=".converting-", dir=sample.parent) as scratch:
            unpacked, converted = Path(scratch), Path(scratch) / "sample"
            converted.mkdir()
            _unpack(archive, unpacked)
            write_dump(_upstream_pages(unpacked, set(release.left_out)), converted / "articles.xml.gz")
            files = _check(converted, release, blame=archive)
            if not sample.exists():  # Another job of a sweep may have been quicker.
                converted.rename(sample)  # The rename is atomic, so no partial corpus is left.
    except OSError as error:
        raise InputError(f"cannot convert {archive} into {sample}: {error}") from error
    return [sample / file.name for file in files]


def load(
    data_dir: str, scale: float, seed: int, tagged_per_flaw: int, untagged: int, threads: int
) -> Articles:
    files = [file.absolute() for file in dang_ignat_sources(data_dir)]
    sizes = {"tagged_per_flaw": tagged_per_flaw, "untagged": untagged}
    return Articles(*read_articles(files, **sizes, seed=seed, workers=threads), files)
