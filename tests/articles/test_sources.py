"""Dumps and folders as Wikimedia and people really make them."""

import bz2
import gzip
import io
import signal
import subprocess
import sys
import tarfile
from xml.sax.saxutils import escape

import pytest

from credflow import InputError
from credflow.articles.corpus import read_articles, scan_corpus
from credflow.articles.dumps import pages as dumps
from credflow.articles.dumps.site import address_before_title, page_address

ENGLISH = "<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"
FRENCH = """<siteinfo><base>https://fr.wikipedia.org/wiki/Wikip%C3%A9dia:Accueil</base><namespaces>
<namespace key="0"/><namespace key="2">Utilisateur</namespace><namespace key="6">Fichier</namespace>
<namespace key="10">Modèle</namespace><namespace key="14">Catégorie</namespace></namespaces></siteinfo>"""


def revision(text, saved=None, number=None, extra=""):
    head = (f"<id>{number}</id>" if number else "") + (
        f"<timestamp>{saved}-01-01T00:00:00Z</timestamp>" if saved else ""
    )
    return f"<revision>{head}{extra}<text>{escape(text)}</text></revision>"


def page(number, title, *content, ns=0):
    body = "".join(part if part.startswith("<re") else revision(part) for part in content)
    return f"<page><title>{title}</title><ns>{ns}</ns><id>{number}</id>{body}</page>"


def xml(*pages):
    return f"<mediawiki>{''.join(pages)}</mediawiki>".encode()


def read(*sources):
    table, summary = read_articles(sources, tagged_per_flaw=100, untagged=100)
    return table.set_index("title"), summary | {
        "skipped": {cause: n for cause, n in summary["skipped"].items() if n}
    }


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        return tmp_path / "in"

    return folder


def test_any_title_names_a_wikitext_file_and_other_files_are_counted(folder, tmp_path):
    titles = {
        **{name: name for name in ("Web 2.0", "Amazon.com", "Node.js", ".38 Special", "...And Justice")},
        **{"Ash.TXT": "Ash", "AC%2FDC.wiki": "AC/DC", ".hack.txt": ".hack"},
    }
    others = {
        "photo.png": b"\x89PNG\0",
        "index.csv": b"a,b",
        ".git/HEAD": b"ref",
        "._Ash.txt": b"\0",
        "README": b"Hi",
        "out/worklist.wiki": b"An earlier list",
    }
    source = folder(dict.fromkeys(titles, b"Some text.") | others)
    with tarfile.open(tmp_path / "in.tar.gz", "w:gz") as archive:
        archive.add(source, "in")
    for table, summary in (read(source), read(tmp_path / "in.tar.gz")):
        assert set(table.index) == set(titles.values())
        assert (summary["pages"], summary["skipped"]) == (len(titles), {"other_file": len(others)})
        assert summary["other_files"] == sorted(f"in/{name}" for name in others)
    assert read(source / "Amazon.com")[0].index.tolist() == ["Amazon.com"]


def test_a_dump_is_never_taken_for_an_article(folder):
    source = folder({"export.txt": xml(page(1, "A", "Text."))})
    with pytest.raises(InputError, match=r"export\.txt is a MediaWiki dump"):
        read(source)
    assert read(source / "export.txt")[0].index.tolist() == ["A"]


def test_a_damaged_archive_or_one_of_dumps_is_named(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("wiki.xml"), io.BytesIO())
    with pytest.raises(InputError, match=r"holds the dump wiki\.xml"):
        read(tmp_path / "a.tar.gz")
    (tmp_path / "a.tar.gz").write_bytes(gzip.compress(bytes(20_000))[:-5])
    with pytest.raises(InputError, match="truncated"):
        read(tmp_path / "a.tar.gz")


OLD, NEW = "{{Orphan}} old", "the newest text"


@pytest.mark.parametrize(
    "files",
    [
        [[page(1, "A", revision(NEW, 2020), revision(OLD, 2010))]],
        [[page(1, "A", revision(OLD, 2010, 9), revision(NEW, 2020, 5), revision(OLD, 2015, 7))]],
        [[page(1, "A", revision(NEW, number=10), revision(OLD, number=9))]],
        [
            [
                page(
                    1,
                    "A",
                    revision(NEW, 2010),
                    '<revision><timestamp>2020</timestamp><text deleted="deleted"/></revision>',
                )
            ]
        ],
        [[page(1, "A", revision(OLD, 2010)), page(1, "A", revision(NEW, 2020))]],
        [[page(1, "A", OLD), page(1, "A", NEW)]],
        [[page(1, "A", revision(NEW, 2020))], [page(1, "Former title", revision(OLD, 2010))]],
        [[page(2, "A", revision(NEW, 2020))], [page(1, "A", revision(OLD, 2010))]],
        [
            [page(1, "A", NEW)],
            [page(1, "A", '<revision><timestamp>2020</timestamp><text bytes="15"/></revision>')],
        ],
        [
            [page(1, "A", NEW), page(2, "B", revision("#REDIRECT [[A]]", 2020))],
            [page(2, "B", revision(OLD, 2010))],
        ],
    ],
    ids=[
        *(
            "newest first",
            "imported",
            "ids only",
            "suppressed",
            "repeated",
            "repeated without times",
            "moved",
        ),
        *("made again", "stub dump", "now a redirect"),
    ],
)
def test_the_newest_revision_is_read(folder, files):
    table, _ = read(folder({f"{number}.xml": xml(ENGLISH, *pages) for number, pages in enumerate(files)}))
    assert table[["untagged", "words"]].to_dict("index") == {"A": {"untagged": True, "words": 3}}


def test_what_lies_beside_wikimedia_s_dumps_is_passed_over(folder):
    beside = {
        "w-multistream-index1.txt-p1p41242.bz2": bz2.compress(b"600:10:A\n"),
        "w-all-titles-in-ns0.gz": gzip.compress(b"page_title\nA\n"),
        "w-abstract.xml.gz": gzip.compress(b"<feed><doc/></feed>"),
        "w-page.sql.gz": gzip.compress(b"-- MySQL dump"),
        "w-protected.gz": gzip.compress(b"A\n"),
        "w-multistream1.xml-p1p41242.bz2-rss.xml": b'<?xml version="1.0"?>\n<rss/>',
        "w-multistream1.xml-p1p41242.7z": b"7z",
        "dumpstatus.json": b"{}",
    }
    whole = xml(page(1, "A", "Text."))
    source = folder(
        beside | {"w-multistream1.xml-p1p41242.bz2": bz2.compress(whole[:30]) + bz2.compress(whole[30:])}
    )
    table, summary = read(source)
    assert (table.index.tolist(), summary["skipped"]) == (["A"], {"other_file": len(beside)})
    assert read(*source.glob("*.bz2"))[1]["skipped"] == {"other_file": 1}


@pytest.mark.parametrize("content", [b"<!DOCTYPE html><html>403</html>", b"", bz2.compress(b"Not found")])
def test_a_failed_download_among_dumps_is_not(folder, content):
    with pytest.raises(InputError, match=r"2\.xml\.bz2 is"):
        read(folder({"1.xml": xml(page(1, "A", "Text.")), "2.xml.bz2": content}))


@pytest.mark.parametrize(("name", "kind"), [("w.xml-p1p9.7z", "7z"), ("w.xml", "7z"), ("w.zip", "zip")])
def test_an_archive_that_cannot_be_read_is_named(folder, name, kind):
    source = folder({name: b"7z\xbc\xaf\x27\x1c" if kind == "7z" else b"PK\x03\x04"})
    for given in (source / name, source)[: 1 if name == "w.xml" else 2]:
        with pytest.raises(InputError, match=f"is a {kind} archive.*unpack it"):
            read(given)


def test_pages_that_are_no_articles(folder):
    pages = [
        page(1, "A", "Text."),
        page(2, "Data", revision('{"a": "b c"}', extra="<model>json</model>")),
        page(3, "B", "<redirect/>", "#Weiterleitung [[A]]"),
        page(4, "C", "#ПЕРЕНАПРАВЛЕНИЕ [[A]]"),
        *(
            page(10 + n, name, f"* [[A]] {{{{{name}}}}}")
            for n, name in enumerate(["Surname", "Given name", "SIA"])
        ),
        page(5, "D", "#First [[B]]"),
    ]
    table, summary = read(folder({"a.xml": xml(*pages)}))
    assert table["in_links"].to_dict() == {"A": 1, "D": 0}
    assert summary["skipped"] == {"not_wikitext": 1, "redirect": 2, "set_index": 3}


def test_a_dump_s_own_namespaces_and_template_redirects_are_used(folder):
    text = (
        "Un [[moulin]]. [[Catégorie:Moulin]] [[fichier:A.pdf|une image]] [[Bild:B.jpg|c]] [[Utilisateur:X|x]]"
    )
    redirects = {"Pub": "Advert", "Unreferenced": "Sans source"}
    templates = [
        page(10 + n, f"Modèle:{name}", f'<redirect title="Modèle:{target}"/>', "", ns=10)
        for n, (name, target) in enumerate(redirects.items())
    ]
    articles = [
        page(1, "A", text),
        page(2, "B", "{{pub|[[A]]}}" + text),
        page(3, "C", "{{Modèle:Sans source}}" + text),
    ]
    table, summary = read(folder({"1.xml": xml(FRENCH, *articles), "2.xml": xml(FRENCH, *templates)}))
    assert summary["language"] == "fr"
    assert table[["untagged", "advert", "unreferenced"]].to_numpy().tolist() == [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
    ]
    counts = table[["internal_links", "categories", "files", "words", "templates", "in_links"]]
    assert counts.to_numpy().tolist() == [[1, 1, 2, 3, 0, 0]] * 3


def test_a_dump_is_read_again_only_where_its_redirects_matter(folder, tmp_path, monkeypatch):
    files = {
        "1.xml": xml(page(1, "A", "{{Zq}} a")),
        "2.xml": xml(
            page(2, "B", "{{Box}} b"), page(3, "Template:Box", "#REDIRECT [[Template:Infobox]]", ns=10)
        ),
    }
    read_files, pages = [], dumps.Dump.pages
    monkeypatch.setattr(dumps.Dump, "pages", lambda dump: read_files.append(dump.path.name) or pages(dump))
    with scan_corpus(folder(files)):
        assert read_files == ["1.xml", "2.xml"]
    redirect = page(4, "Template:Zq", "#REDIRECT [[Template:Orphan]]", ns=10)
    with scan_corpus(folder({"3.xml": xml(redirect)})) as (catalogue, _):
        assert read_files[2:] == ["1.xml", "2.xml", "3.xml", "1.xml"]
        assert catalogue.tagged("orphan").tolist() == [True, False]


@pytest.mark.parametrize(
    ("first", "second", "title", "is_dated"),
    [
        (FRENCH, FRENCH.replace("//fr", "//de"), "B", True),
        (FRENCH, ENGLISH, "A", True),
        ("", "", "B", True),
        ("", "", "B", False),
        (ENGLISH, "", "B", True),
        (ENGLISH, ENGLISH, "B", False),
    ],
    ids=["two wikis", "one title", "no sites", "no sites or dates", "one site", "no dates"],
)
def test_pages_that_may_only_share_an_id_are_refused(folder, first, second, title, is_dated):
    files = {
        "1.xml": xml(first, page(1, "A", revision("a", is_dated and 2010)), page(2, "C", "c")),
        "2.xml": xml(second, page(1, title, revision("b", is_dated and 2020))),
    }
    with pytest.raises(InputError, match=f"share an id .*'{title}'.*different wikis"):
        read(folder(files))


def test_without_ns_the_title_gives_the_namespace(folder):
    articles = ["A", "CSI: Miami", "Portal: Still Alive", "3:10 to Yuma", "Talk"]
    others = [
        "Talk:A",
        "User talk:B",
        "user_talk:C",
        "Wikipedia:About",
        "Image:D.png",
        "Category:E",
        "Draft:F",
    ]
    pages = [page(number, title, "{{Zq}} Text.") for number, title in enumerate(articles + others)]
    pages.append(page(99, "Template:Zq", "#REDIRECT [[Template:Orphan]]"))
    dump = xml(*pages).replace(b"<ns>0</ns>", b"")
    source = folder({"a.xml": dump, "de.xml": dump.replace(b"<mediawiki", b'<mediawiki xml:lang="de"')})
    table, _ = read(source / "a.xml")
    assert table.index.tolist() == articles and table["orphan"].all()
    with pytest.raises(InputError, match="neither <ns> nor <namespaces>"):
        read(source / "de.xml")


def test_a_saved_talk_page_or_web_page_is_not_an_article(folder):
    files = {"A.txt": b"Text.", "Talk%3AA.txt": b"Text.", "B.txt": b"<!DOCTYPE html>\n<html>Text."}
    assert read(folder(files))[0].index.tolist() == ["A"]


DOCUMENTS = b'<doc id="1" url="https://example.org" title="A">\nA\n\nText.\n</doc>\n' * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("AA/wiki_00", DOCUMENTS),
        ("AA/wiki_00", b'{"id": "1", "revid": "2", "title": "A", "text": "Text."}\n' * 2),
        ("AA/wiki_00.bz2", bz2.compress(DOCUMENTS)),
        ("all.txt", b"\xef\xbb\xbf" + DOCUMENTS),
        ("all.xml", DOCUMENTS),
    ],
    ids=["plain", "json", "compressed", "joined", "named xml"],
)
def test_extracted_text_is_refused_unless_its_dump_lies_beside_it(folder, name, content):
    source = folder({name: content})
    for given in (source, source / name):
        with pytest.raises(
            InputError, match=r"extracted text.*without the references or tags.*give the dump"
        ):
            read(given)
    assert read(folder({"dump.xml": xml(page(1, "B", "Text."))}))[0].index.tolist() == ["B"]


def test_a_killed_run_leaves_no_scratch_files(folder, tmp_path):
    source = folder({"a.xml": xml(page(1, "A", "Text."))})
    (tmp_path / "scratch").mkdir()
    program = """
import os, signal, sys
from credflow.articles.corpus import scan_corpus
with scan_corpus(*sys.argv[1:]):
    os.kill(os.getpid(), signal.SIGTERM)
"""
    killed = subprocess.run([sys.executable, "-c", program, source, tmp_path / "scratch"], check=False)
    assert abs(killed.returncode) == signal.SIGTERM
    assert not list((tmp_path / "scratch").iterdir())


def test_bzip2_is_read_without_the_optional_package(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "indexed_bzip2", None)
    whole = xml(page(1, "A", "Text."))
    packed = bz2.compress(whole[:30]) + bz2.compress(whole[30:])
    assert read(folder({"a.xml.bz2": packed}))[0].index.tolist() == ["A"]
    with pytest.raises(InputError, match="truncated"):
        read(folder({"a.xml.bz2": packed[:-10]}))


@pytest.mark.parametrize(
    ("base", "before"),
    [
        ("https://w.example/wiki/Main_Page", "https://w.example/wiki/"),
        ("https://w.example/wiki/Portal:Home/Start", "https://w.example/wiki/"),
        ("https://w.example/w/index.php?title=Main", "https://w.example/w/index.php?title="),
        (
            "http://w.example:8080/wiki/index.php?lang=en&title=A/B",
            "http://w.example:8080/wiki/index.php?lang=en&title=",
        ),
        ("https://w.example/wiki/index.php/Main", "https://w.example/wiki/index.php/"),
        ("https://w.example/Main_Page", "https://w.example/"),
        ("//w.example/", "https://w.example/index.php?title="),
        ("javascript:alert(1)//wiki/", "https://en.wikipedia.org/wiki/"),
    ],
)
def test_links_follow_the_dump_s_base(base, before):
    assert page_address(address_before_title(base), "C++ & you?") == f"{before}C%2B%2B_%26_you%3F"
