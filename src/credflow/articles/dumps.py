"""Stream pages out of MediaWiki XML dumps and wikitext files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import indexed_bzip2
from lxml import etree
from lxml.builder import E
from xopen import xopen

from credflow.errors import InputError

DEFAULT_SITE = "https://en.wikipedia.org/wiki/"

_WIKITEXT_SUFFIXES = (".txt", ".wiki", ".wikitext", ".mediawiki")
_COMPRESSED_SUFFIXES = (".bz2", ".gz", ".xz", ".zst")
_TAGS = ("{*}mediawiki", "{*}siteinfo", "{*}page", "{*}revision")

Sources = str | Path | Iterable[str | Path]


@dataclass(slots=True)
class Page:
    id: str
    title: str
    text: bytes
    is_article_space: bool = True
    redirect: str | None = None
    """The target, where the dump states it."""
    site: str = DEFAULT_SITE
    """What precedes the title in the page's address."""


@dataclass(frozen=True)
class Dump:
    path: Path

    def _open(self) -> BinaryIO:
        # Wikimedia's format. The standard library takes several times as long.
        if self.path.suffix == ".bz2":
            return indexed_bzip2.open(str(self.path), parallelization=1)
        return xopen(self.path, "rb", threads=0)

    def _events(self) -> Iterator[tuple[str, etree._Element]]:
        try:
            with self._open() as stream:
                # huge_tree lets an oversized page be skipped later, instead of failing the whole dump.
                yield from etree.iterparse(
                    stream, ("start", "end"), tag=_TAGS, resolve_entities=False, huge_tree=True
                )
        except Exception as error:  # Each decompressor has an error class of its own.
            cause = " ".join(str(error).split())
            raise InputError(f"{self.path} is truncated, corrupt or not a MediaWiki dump: {cause}") from error

    def pages(self) -> Iterator[Page]:
        """Each page's last revision. Damage anywhere in the file is an error, never fewer pages."""
        events = self._events()
        _, root = next(events, (None, None))
        if root is None or etree.QName(root).localname != "mediawiki" or root.getparent() is not None:
            raise InputError(f"{self.path} is not a MediaWiki dump: its root element is not <mediawiki>")
        if root.getroottree().docinfo.doctype:
            raise InputError(
                f"{self.path} has a DOCTYPE, which no MediaWiki dump has: XML entities are refused"
            )
        site, namespaces, text = DEFAULT_SITE, set(), ""
        for event, element in events:
            parent = element.getparent()
            if event == "start" or parent is None:
                continue
            name = element.tag.rpartition("}")[2]
            if name == "revision" and parent.getparent() is root:
                text = element.findtext("{*}text") or ""
                element.clear()  # A history dump has thousands in one page.
            elif name == "siteinfo" and parent is root:
                site = (element.findtext("{*}base") or DEFAULT_SITE).rpartition("/")[0] + "/"
                namespaces = {entry.text for entry in element.iterfind("{*}namespaces/{*}namespace")}
            elif name == "page" and parent is root:
                yield self._page(element, text, site, namespaces)
                text = ""
                element.clear()
                del root[: root.index(element)]

    def _page(self, element: etree._Element, text: str, site: str, namespaces: set[str]) -> Page:
        title = element.findtext("{*}title")
        if not title:
            raise InputError(f"{self.path}: the page at line {element.sourceline} has no title")
        namespace, redirect = element.findtext("{*}ns"), element.find("{*}redirect")
        prefix, colon, _ = title.partition(":")
        # Dumps before 2012 have no <ns>, and their <redirect/> has no title.
        in_article_space = namespace.strip() == "0" if namespace else not (colon and prefix in namespaces)
        target = None if redirect is None else redirect.get("title")
        page_id = (element.findtext("{*}id") or title).strip()
        return Page(page_id, title, text.encode(), in_article_space, target, site)


@dataclass(frozen=True)
class WikitextFiles:
    """One article per UTF-8 file, titled by its name. The id is its path from `base`, less the suffix."""

    base: Path
    paths: tuple[Path, ...]

    def pages(self) -> Iterator[Page]:
        for path in self.paths:
            try:
                text = path.read_text(encoding="utf-8-sig")
            except (OSError, UnicodeDecodeError) as error:
                raise InputError(f"{path} cannot be read as UTF-8 wikitext: {error}") from error
            name = path.with_suffix("") if path.suffix in _WIKITEXT_SUFFIXES else path
            page_id = name.relative_to(self.base).as_posix()
            yield Page(page_id, name.name.replace("_", " "), text.encode())


Part = Dump | WikitextFiles


def _is_dump(path: Path) -> bool:
    # Wikimedia's folders also hold compressed indexes and SQL tables.
    is_archive = path.suffix in _COMPRESSED_SUFFIXES and {".txt", ".sql", ".json", ".tar"}.isdisjoint(
        path.suffixes
    )
    return is_archive or path.suffix.startswith(".xml")


def _is_wikitext(path: Path) -> bool:
    # What follows the period in "St. Ives" is no suffix.
    return path.suffix in _WIKITEXT_SUFFIXES or not path.suffix[1:].isalnum()


def _folder_parts(folder: Path) -> list[Part]:
    def is_visible(path: Path) -> bool:
        return not any(name.startswith(".") for name in path.relative_to(folder).parts)

    files = sorted(path for path in folder.rglob("*") if path.is_file() and is_visible(path))
    dumps: list[Part] = [Dump(path) for path in files if _is_dump(path)]
    texts = tuple(path for path in files if _is_wikitext(path))
    if not dumps and not texts:
        raise InputError(
            f"{folder} holds no MediaWiki dump (.xml, .bz2, .gz) and no wikitext file (.txt, .wiki)"
        )
    return dumps or [WikitextFiles(folder.parent, texts)]


def find_parts(sources: Sources) -> list[Part]:
    """What there is to read. A folder gives its dumps or, if it has none, its wikitext files."""
    parts: list[Part] = []
    for source in [sources] if isinstance(sources, str | Path) else sources:
        path = Path(source)
        if path.is_dir():
            parts += _folder_parts(path.resolve())
        elif not path.is_file():
            raise InputError(f"{path} is not a file or folder")
        elif path.suffix in _WIKITEXT_SUFFIXES:
            parts.append(WikitextFiles(path.parent, (path,)))
        else:
            parts.append(Dump(path))
    if not parts:
        raise InputError("no dump or folder of articles was given")
    return parts


def write_dump(pages: Iterable[Page], path: Path, site: str = DEFAULT_SITE) -> None:
    """Write articles as a dump, compressed as the suffix says."""
    with (
        xopen(path, "wb", threads=0) as stream,
        etree.xmlfile(stream, encoding="utf-8") as xml,
        xml.element("mediawiki"),
    ):
        xml.write(E.siteinfo(E.base(f"{site}Main_Page")))
        for page in pages:
            revision = E.revision(E.text(page.text.decode()))
            xml.write(E.page(E.title(page.title), E.ns("0"), E.id(page.id), revision))
