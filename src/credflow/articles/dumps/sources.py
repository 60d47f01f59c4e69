"""Tell dumps, wikitext files and other files apart, and read the wikitext files."""

import re
import tarfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import unquote

from credflow.articles.dumps.pages import Dump, Page, open_compressed
from credflow.articles.dumps.site import Site
from credflow.errors import InputError

MAX_PAGE_BYTES = 2 << 20
"""MediaWiki's own limit."""

_WIKITEXT = re.compile(r"\.(?:txt|wiki|wikitext|mediawiki)$", re.IGNORECASE)
_COMPRESSION = r"\.(?:bz2|gz|xz|zst)"
_COMPRESSED = re.compile(rf"{_COMPRESSION}$", re.IGNORECASE)
# Wikimedia numbers the parts of a dump after the suffix: pages-articles1.xml-p1p41242.bz2.
_XML = re.compile(rf"\.xml(?:-[\w-]+)?(?: ?\(\d+\))?(?:{_COMPRESSION})?$", re.IGNORECASE)
_TAR = re.compile(rf"\.(?:tgz|tar(?:{_COMPRESSION})?)$", re.IGNORECASE)
_BESIDE_DUMPS = re.compile(r"-index\d*\.txt|all-titles|\.(?:sql|json)\.")
_UNREADABLE = re.compile(r"\.(7z|zip|rar)$", re.IGNORECASE)
_UNREADABLE_STARTS = {b"7z\xbc\xaf\x27\x1c": "7z", b"PK\x03\x04": "zip", b"Rar!\x1a": "rar"}
# Any other ending may be part of a title, as in "Amazon.com", "Web 2.0" and "Node.js".
_OTHER_TEXT = re.compile(
    r"\.(?:csv|tsv|jsonl?|ndjson|ya?ml|toml|ini|md|rst|html?|css|svg|ipynb|py|sh|sql|log|md5|sha\d+|bak|tmp)$|~$"
    r"|^(?:README|LICENSE|Makefile)(?:\.txt)?$|(?:md5|sha\d+)sums(?:\.txt)?$|(?:^|-)worklist\.wiki$",
    re.IGNORECASE,
)
# A title can start with a period too, as ".38 Special" does.
_HIDDEN = re.compile(r"\._.*|\.[A-Za-z][\w.-]*|__MACOSX")
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?.*?\?>\s*+|<!.*?>\s*+)*+<(?:\w+:)?([\w-]+)", re.DOTALL)
# WikiExtractor and its like write many articles to a file, each as a <doc> element or as a line of JSON.
_EXTRACTED = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:<doc\s|\[?\s*+\{\s*+"(?:id|revid|url|title|text)")')
_HEAD_BYTES = 4096

Sources = str | Path | Iterable[str | Path]


def _root(head: bytes) -> bytes:
    """Return the name of the XML or HTML element that these bytes start with, or nothing."""
    match = _ROOT.match(head, 0, _HEAD_BYTES)
    return match[1].lower() if match else b""


def _refuse_extracted_text(head: bytes, where: object) -> None:
    if _EXTRACTED.match(head):
        raise InputError(
            f"{where} is extracted text, as WikiExtractor writes it, without the references or tags that "
            "credflow reads; give the dump that it was extracted from"
        )


def _other_file(name: PurePath) -> Page:
    shown = name.as_posix().encode(errors="replace").decode()
    return Page(shown, shown, b"", skip="other_file")


def _file_page(name: PurePath, read: Callable[[int], bytes], where: object) -> Page:
    """Read one wikitext file. Its name gives the title, and its path the id, both without the suffix."""
    stem = _WIKITEXT.sub("", name.name)
    has_suffix = stem != name.name
    is_hidden = any(_HIDDEN.fullmatch(part) for part in (name.parts[1:-1] if has_suffix else name.parts[1:]))
    if is_hidden or not stem or stem.startswith("._") or _OTHER_TEXT.search(name.name):
        return _other_file(name)
    content = read(2 * MAX_PAGE_BYTES)
    if (b"\0" in content and not has_suffix) or _root(content) == b"html":
        return _other_file(name)
    _refuse_extracted_text(content, where)
    if _root(content) == b"mediawiki":
        raise InputError(
            f"{where} is a MediaWiki dump among wikitext files; give it by itself, or end its name in .xml"
        )
    page_id = unicodedata.normalize("NFC", _other_file(name.with_name(stem)).id)
    title = unquote(page_id.rpartition("/")[2]).replace("_", " ")
    if len(content) == 2 * MAX_PAGE_BYTES:
        return Page(page_id, title, b"", skip="too_large")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        if not has_suffix:
            return _other_file(name)
        raise InputError(f"{where} cannot be read as UTF-8 wikitext: {error}") from error
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Page(page_id, title, text.encode(), Site().namespace_of(title))


@dataclass(frozen=True)
class WikitextFiles:
    base: Path
    paths: tuple[Path, ...]

    def pages(self) -> Iterator[Page]:
        for path in self.paths:
            try:
                with path.open("rb") as file:
                    page = _file_page(path.relative_to(self.base), file.read, path)
            except OSError as error:
                raise InputError(f"{path} cannot be read: {error.strerror}") from error
            yield page


@dataclass(frozen=True)
class WikitextArchive:
    """A tar archive of wikitext files. Nothing is unpacked to disk."""

    path: Path

    def pages(self) -> Iterator[Page]:
        try:
            with open_compressed(self.path) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
                for member in members:
                    if _XML.search(member.name):
                        raise InputError(
                            f"{self.path} holds the dump {member.name}; unpack the archive first"
                        )
                    if member.isfile() and (file := members.extractfile(member)):
                        yield _file_page(PurePath(member.name), file.read, f"{member.name} in {self.path}")
                stream.read()  # The checksum of the compressed stream comes last.
        except InputError:
            raise
        except Exception as error:  # Each decompressor has an error class of its own.
            raise InputError(f"{self.path} is truncated, corrupt or not a tar archive: {error}") from error


@dataclass(frozen=True)
class OtherFiles:
    """The files that lie beside a folder's dumps. They are counted but not read."""

    base: Path
    paths: tuple[Path, ...]

    def pages(self) -> Iterator[Page]:
        return (_other_file(path.relative_to(self.base)) for path in self.paths)


Part = Dump | WikitextFiles | WikitextArchive | OtherFiles


def _head(path: Path) -> bytes:
    """Return the file's first bytes after decompression, or nothing if they cannot be read."""
    try:
        with open_compressed(path) as stream:
            return stream.read(_HEAD_BYTES)
    except Exception:  # Reading the file as a dump will name the fault.
        return b""


def _is_dump(path: Path) -> bool:
    """Return whether a file in a folder is a dump. A damaged dump counts, so that reading it reports the damage."""
    is_xml = bool(_XML.search(path.name))
    if not is_xml and not _COMPRESSED.search(path.name):
        return False
    if not (head := _head(path)):
        return not (_BESIDE_DUMPS.search(path.name) or _TAR.search(path.name))
    # Abstracts and feeds are XML of other kinds. A failed download leaves an error page.
    return _root(head) == b"mediawiki" or (is_xml and _root(head) in (b"", b"html"))


def _refusal(path: Path, kind: str) -> InputError:
    advice = "unpack it first" + (" (7z x FILE), or use the .bz2 dump" if kind == "7z" else "")
    return InputError(f"{path} is a {kind} archive (.{kind}), which credflow does not read: {advice}")


def _folder_parts(folder: Path) -> list[Part]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    visible = [path for path in files if not any(part[0] == "." for part in path.relative_to(folder).parts)]
    dumps = [path for path in visible if _is_dump(path)]
    unpacked = {_COMPRESSED.sub("", path.name) for path in dumps}
    for path in visible:
        archive = _UNREADABLE.search(path.name)
        may_hold_dump = len(files) == 1 or ".xml" in path.name or path.suffix == ".7z"
        if archive and may_hold_dump and path.stem not in unpacked:
            raise _refusal(path, archive[1].lower())
        if not dumps and (_COMPRESSED.search(path.name) or _XML.search(path.name)):
            _refuse_extracted_text(_head(path), path)
    if not files:
        raise InputError(f"{folder} holds no MediaWiki dump and no wikitext file")
    if not dumps:
        return [WikitextFiles(folder.parent, tuple(files))]
    others = tuple(sorted(set(files) - set(dumps)))
    return [*map(Dump, dumps), *([OtherFiles(folder, others)] if others else [])]


def _file_part(path: Path) -> Part:
    head = _head(path)
    _refuse_extracted_text(head, path)
    if kind := next((kind for start, kind in _UNREADABLE_STARTS.items() if head.startswith(start)), None):
        raise _refusal(path, kind)
    if archive := _UNREADABLE.search(path.name):
        raise _refusal(path, archive[1].lower())
    if _TAR.search(path.name):
        return WikitextArchive(path)
    if _BESIDE_DUMPS.search(path.name):  # A shell pattern such as *.bz2 takes these in.
        return OtherFiles(path.parent, (path,))
    if _root(head) == b"mediawiki" or _XML.search(path.name) or _COMPRESSED.search(path.name):
        return Dump(path)
    return WikitextFiles(path.parent, (path,))


def find_parts(sources: Sources) -> list[Part]:
    """Return the parts that can be read separately. A folder gives its dumps, or else its wikitext files."""
    parts: list[Part] = []
    for source in [sources] if isinstance(sources, str | Path) else sources:
        path = Path(source)
        if path.is_dir():
            parts += _folder_parts(path.resolve())
        elif not path.is_file():
            raise InputError(f"{path} is not a file or folder")
        else:
            parts.append(_file_part(path))
    if not parts:
        raise InputError("no dump or folder of articles was given")
    return parts


def list_dumps(source: str | Path) -> list[Path]:
    """Return a path for each part of a source, such that `find_parts(path)[-1]` is that part."""
    return [part.path if isinstance(part, Dump) else Path(source) for part in find_parts(source)]
