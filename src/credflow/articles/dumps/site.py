"""A dump's site information: the addresses of its pages, its language and the names of its namespaces."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, urlsplit

DEFAULT_ADDRESS = "https://en.wikipedia.org/wiki/"
FILE, TEMPLATE, CATEGORY = 6, 10, 14

_ENGLISH_NAMES = {FILE: b"File", TEMPLATE: b"Template", CATEGORY: b"Category"}
_BEFORE_TITLE = re.compile(r".*?[?&]title=|.*?\.php/|.*?/wiki/")
_LANGUAGES = {
    **{"ar": "Arabic", "ca": "Catalan", "cs": "Czech", "de": "German", "es": "Spanish", "fa": "Persian"},
    **{"fi": "Finnish", "fr": "French", "he": "Hebrew", "hu": "Hungarian", "id": "Indonesian"},
    **{"it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese"},
    **{"ru": "Russian", "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese"},
}
# English Wikipedia's namespaces. Only the templates' number matters, so the others share the number -1.
_OTHER_NAMESPACE = re.compile(
    r"(?:talk|special|media|(?:user|wikipedia|project|file|image|mediawiki|template|help|category|portal|book"
    r"|draft|timedtext|module)(?: talk)?)"
)


@dataclass(frozen=True)
class Site:
    address: str = DEFAULT_ADDRESS
    """The part of a page's address that precedes its title."""
    language: str = "en"
    namespaces: tuple[tuple[int, str], ...] = ()
    host: str = ""
    """The host that the dump names, which identifies the wiki. It is empty if the dump names none."""

    def namespace_of(self, title: str) -> int:
        """Return the namespace of a page whose source does not state it, from the prefix of its title."""
        prefix, _, rest = title.replace("_", " ").casefold().partition(":")
        if not rest or rest.startswith(" "):  # "Portal: Still Alive" is an article.
            return 0
        listed = {name.casefold(): key for key, name in self.namespaces} | {"template": TEMPLATE}
        return listed.get(prefix, -1 if _OTHER_NAMESPACE.fullmatch(prefix) else 0)

    def with_english_namespaces(self, text: bytes) -> bytes:
        """Rewrite `[[Catégorie:` as `[[Category:` and so on, so that later steps need only the English names."""
        if not self.namespaces:
            return text
        links, templates, english = _local_names(self.namespaces)
        if links:
            text = links.sub(lambda link: link[1] + english.get(_folded(link[2]), b"Project") + b":", text)
        return templates.sub(b"{{", text) if templates else text


def _folded(name: bytes) -> str:
    return name.decode().replace("_", " ").casefold()


def _any_case(name: str) -> str:
    spellings = {name, name.lower(), name.upper(), name.title()}
    return "|".join(re.escape(spelling).replace(r"\ ", "[ _]") for spelling in sorted(spellings))


@lru_cache(maxsize=16)
def _local_names(
    namespaces: tuple[tuple[int, str], ...],
) -> tuple[re.Pattern[bytes] | None, re.Pattern[bytes] | None, dict[str, bytes]]:
    """Return patterns for the local prefixes of links and of templates, and the English name for each prefix."""
    local = {key: name for key, name in namespaces if name.encode() != _ENGLISH_NAMES.get(key)}
    names = "|".join(map(_any_case, local.values()))
    # Few links have a colon, and the lookahead spares the others the list of names.
    links = rf"(\[\[(?=[^]|:]{{0,60}}+:)\s*+:?\s*+)({names})\s*+:"
    return (
        re.compile(links.encode()) if local else None,
        re.compile(rf"\{{\{{\s*+(?:{_any_case(local[TEMPLATE])})\s*+:".encode())
        if TEMPLATE in local
        else None,
        {_folded(local[key].encode()): name for key, name in _ENGLISH_NAMES.items() if key in local},
    )


def address_before_title(base: str) -> str:
    """Return the prefix of page addresses, given the main page's address. Anything but http(s) is ignored."""
    base = "https:" + base if base.startswith("//") else base
    if not re.fullmatch(r"https?://[\w.:-]+(?:[/?].*)?", base, re.IGNORECASE):
        return DEFAULT_ADDRESS
    parts = urlsplit(base)
    root = f"{parts.scheme}://{parts.netloc}"
    if match := _BEFORE_TITLE.match(base, len(root)):
        path = match[0]
    elif parts.path.endswith(".php") or not parts.path.strip("/"):  # The main page's title is left out.
        path = f"{parts.path if parts.path.strip('/') else '/index.php'}?title="
    else:
        path = parts.path.rpartition("/")[0] + "/"
    return root + quote(path, "/?&=%:")


def page_address(address: str, title: str) -> str:
    return address + quote(title.replace(" ", "_"), "/:(),")


def language_name(code: str) -> str:
    """Return a name for the language, such as "French (fr)"."""
    name = _LANGUAGES.get(code.partition("-")[0])
    return f"{name} ({code})" if name else f"another language ({code})"


def is_english(code: str) -> bool:
    return code.partition("-")[0] in ("en", "simple")
