"""Stream pages out of MediaWiki XML dumps, and write such dumps."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

from lxml import etree
from lxml.builder import E
from xopen import xopen

from credflow.articles.dumps.site import DEFAULT_ADDRESS, Site, address_before_title, is_english
from credflow.errors import InputError, quoted

_TAGS = ("{*}mediawiki", "{*}siteinfo", "{*}page", "{*}revision", "{*}logitem")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_LANGUAGE_IN_ADDRESS = re.compile(r"https?://([a-z]{2,3}(?:-[a-z]+)*)(?<!www)\.wikipedia\.org/")
_NOT_DIGITS = re.compile(r"\D")
_TIMESTAMP_DIGITS, _MAX_ID_DIGITS = 14, 18
NO_TEXT = -1


@dataclass(slots=True)
class Page:
    id: str
    title: str
    text: bytes
    namespace: int = 0
    redirect: str | None = None
    """The target of a page that the dump calls a redirect; empty if the dump does not name it."""
    site: Site = field(default_factory=Site)
    saved: int = 0
    """The revision's time as the number YYYYMMDDhhmmss; 0 if unknown, NO_TEXT if the dump withholds the text."""
    revision: int = 0
    skip: str | None = None
    """The reason to skip the page, if its source already shows that it is not an article."""


def open_compressed(path: Path) -> BinaryIO:
    # The optional indexed-bzip2 unpacks Wikimedia's format several times as fast as the standard library.
    if path.suffix.lower() == ".bz2" and find_spec("indexed_bzip2"):
        import indexed_bzip2

        return indexed_bzip2.open(str(path), parallelization=1)
    return xopen(path, "rb", threads=0)


def _children(element: etree._Element) -> dict[str, etree._Element]:
    """Return the children by tag name, without the XML namespace, which varies with the export version."""
    return {child.tag.rpartition("}")[2]: child for child in element.iterchildren(reversed=True, tag="*")}


def _text(children: dict[str, etree._Element], name: str) -> str:
    return (children[name].text or "").strip() if name in children else ""


def _read_revision(element: etree._Element) -> Page:
    """Return a page with the revision's text, time and id. `Dump._complete` fills in the rest."""
    children = _children(element)
    body = children.get("text")
    page = Page("", "", b"" if body is None else (body.text or "").encode())
    page.revision = int(_NOT_DIGITS.sub("", _text(children, "id"))[:_MAX_ID_DIGITS] or 0)
    digits = _NOT_DIGITS.sub("", _text(children, "timestamp"))[:_TIMESTAMP_DIGITS]
    page.saved = int(digits.ljust(_TIMESTAMP_DIGITS, "0"))
    # Suppressed revisions and stub dumps withhold the text, whereas a blanked page states a size of 0.
    if not page.text and (body is None or body.get("deleted") or body.get("bytes", "0") != "0"):
        page.saved = NO_TEXT
    if _text(children, "model") not in ("", "wikitext"):
        page.skip = "not_wikitext"
    return page


def _is_older(page: Page, other: Page) -> bool:
    """Compare two revisions by time, or else by revision id, using only what both of them state."""
    if NO_TEXT in (page.saved, other.saved):
        return page.saved < other.saved
    pairs = ((page.saved, other.saved), (page.revision, other.revision))
    return next((own < others for own, others in pairs if own and others and own != others), False)


def _read_site(element: etree._Element, stated_language: str | None) -> Site:
    address = address_before_title(base := _text(_children(element), "base"))
    in_address = _LANGUAGE_IN_ADDRESS.match(base)
    entries = element.iterfind("{*}namespaces/{*}namespace")
    namespaces = tuple((_number(entry.get("key", "")), entry.text) for entry in entries if entry.text)
    host = urlsplit(address).netloc if urlsplit(address).netloc in base else ""
    return Site(address, stated_language or (in_address[1] if in_address else "en"), namespaces, host)


def _number(namespace: str) -> int:
    """Parse a namespace's number. Anything else becomes -1, so that it is not taken for the articles' 0."""
    return int(namespace) if re.fullmatch(r"-?\d{1,9}", namespace) else -1


@dataclass(frozen=True)
class Dump:
    path: Path

    def _events(self) -> Iterator[tuple[str, etree._Element]]:
        try:
            with open_compressed(self.path) as stream:
                # huge_tree lets an oversized page be skipped later, instead of failing the whole dump.
                yield from etree.iterparse(
                    stream, ("start", "end"), tag=_TAGS, resolve_entities=False, huge_tree=True
                )
        except Exception as error:  # Each decompressor has an error class of its own.
            cause = " ".join(str(error).split())
            raise InputError(f"{self.path} is truncated, corrupt or not a MediaWiki dump: {cause}") from error

    def pages(self) -> Iterator[Page]:
        """Yield each page's newest revision. Damage anywhere in the file raises an error."""
        events = self._events()
        _, root = next(events, (None, None))
        if root is None or etree.QName(root).localname != "mediawiki" or root.getparent() is not None:
            raise InputError(f"{self.path} is not a MediaWiki dump: its root element is not <mediawiki>")
        if root.getroottree().docinfo.doctype:
            raise InputError(
                f"{self.path} has a DOCTYPE, which no MediaWiki dump has: XML entities are refused"
            )
        site, newest = Site(language=root.get(_LANGUAGE) or "en"), None
        for event, element in events:
            parent = element.getparent()
            if event == "start" or parent is None:
                continue
            name = element.tag.rpartition("}")[2]
            if name == "revision" and parent.getparent() is root:
                revision = _read_revision(element)
                newest = newest if newest and _is_older(revision, newest) else revision
                element.clear()  # A history dump has thousands of revisions in one page.
            elif parent is root:
                if name == "siteinfo":
                    site = _read_site(element, root.get(_LANGUAGE))
                elif name == "page":
                    yield self._complete(newest or Page("", "", b"", saved=NO_TEXT), element, site)
                newest = None
                element.clear()
                del root[: root.index(element)]

    def _complete(self, page: Page, element: etree._Element, site: Site) -> Page:
        children = _children(element)
        page.title, page.site = _text(children, "title"), site
        if not page.title:
            raise InputError(f"{self.path}: the page at line {element.sourceline} has no title")
        page.id = _text(children, "id") or page.title
        # Dumps before 2012 have no <ns>, and their <redirect/> has no title.
        namespace = _text(children, "ns")
        page.namespace = _number(namespace) if namespace else site.namespace_of(page.title)
        if not (namespace or site.namespaces or is_english(site.language)) and re.search(r":\S", page.title):
            raise InputError(
                f"{self.path} has neither <ns> nor <namespaces>, so {quoted(page.title)} may or may not be an "
                "article; export the pages again with the site information"
            )
        page.redirect = children["redirect"].get("title", "") if "redirect" in children else None
        return page


def write_dump(pages: Iterable[Page], path: Path, site: str = DEFAULT_ADDRESS) -> None:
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
