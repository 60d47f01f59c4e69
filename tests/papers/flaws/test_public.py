import io
import tarfile
from dataclasses import replace
from itertools import islice

import pytest
import yaml

from credflow import InputError
from credflow.articles.dumps.pages import Page, write_dump
from credflow.articles.dumps.sources import find_parts
from credflow.papers.flaws.corpora import own, public
from credflow.papers.flaws.corpora.public import Release, content_digest, dang_ignat_sources

UPSTREAM = {
    "enwikilabel": "stub\nfa\nb\nc\nstart\n",
    "text/1": "{{Box|'''No'''}} The '''[[Z<U+00FC>rich]] mill''' & its wheel.\n",
    "text/2": "'''Featured'''\n",
    "text/3": "#REDIRECT [[Elsewhere]]\n",
    "text/4": "'''Z<U+00FC>rich mill''' again.\n",
    "text/5": "Nothing bold.\n== A ==\n'''Late'''\n",
}
PAGES = [
    Page("1", "Zürich mill", "{{Box|'''No'''}} The '''[[Zürich]] mill''' & its wheel.\n".encode()),
    Page("4", "Zürich mill (4)", "'''Zürich mill''' again.\n".encode()),
    Page("5", "Untitled 5", UPSTREAM["text/5"].encode()),
]


def pages_of(sources):
    return [page for part in find_parts(sources) for page in part.pages()]


@pytest.fixture
def served(loopback):
    """An archive in the upstream layout on a loopback server, and the release that pins it."""
    folder, address = loopback
    archive = folder / "upstream.tar.gz"
    with tarfile.open(archive, "w:gz") as members:
        for name, text in reversed(UPSTREAM.items()):
            member = tarfile.TarInfo(f"top/lang_model/enwiki/{name}")
            member.size = len(text)
            members.addfile(member, io.BytesIO(text.encode()))
    return archive, Release(f"{address}/{archive.name}", content_digest(PAGES), [3], ["none"])


def test_download_converts_once(tmp_path, served):
    archive, release = served
    sources = dang_ignat_sources(tmp_path / "data", release)
    read, written = ([(page.id, page.title, page.text) for page in of] for of in (pages_of(sources), PAGES))
    assert read == written
    archive.unlink()
    assert dang_ignat_sources(tmp_path / "data", release) == sources
    before = sources[0].read_bytes()
    with pytest.raises(InputError, match="sample does not hold"):
        dang_ignat_sources(tmp_path / "data", replace(release, digest=content_digest(PAGES[1:])))
    assert sources[0].read_bytes() == before


@pytest.mark.parametrize("fault", ["truncated", "other contents", "absent"])
def test_a_bad_download_names_the_file_and_leaves_no_corpus(tmp_path, served, fault):
    archive, release = served
    if fault == "truncated":
        archive.write_bytes(archive.read_bytes()[:-150])
    elif fault == "absent":
        archive.unlink()
    else:
        release = replace(release, left_out=[])
    with pytest.raises(InputError, match=r"wikipedia_analysis\.tar\.gz"):
        dang_ignat_sources(tmp_path / "data", release)
    assert not [path for path in (tmp_path / "data" / "wikipedia").iterdir() if path.is_dir()]


def test_the_real_excerpt_converts_to_the_articles_of_the_sample(tmp_path, served, shared_data):
    archive, local = served
    pinned = replace(Release(**yaml.safe_load(public.RELEASE.read_text("utf-8"))), url=local.url)
    archive.write_bytes((shared_data / "wikipedia" / "upstream-excerpt.tar.gz").read_bytes())
    with pytest.raises(InputError, match="does not hold"):
        dang_ignat_sources(tmp_path / "data", pinned)

    public._unpack(archive, tmp_path / "data")
    converted = {
        page.id: page.text for page in public._upstream_pages(tmp_path / "data", set(pinned.left_out))
    }
    sample = islice(find_parts(dang_ignat_sources(shared_data, pinned))[0].pages(), 2000)
    common = {page.id: page.text for page in sample if page.id in converted}
    assert len(common) > 5
    assert common.items() <= converted.items()


def test_a_dump_given_by_address_is_downloaded_once(tmp_path, loopback):
    folder, address = loopback
    write_dump([Page("1", "Ash", b"The ash is a tree that grows in woods.")], folder / "dump.xml.gz")
    for _ in range(2):
        dumps, data_dir = [f"{address}/dump.xml.gz"], tmp_path / "data"
        scans, rescans = [tmp_path / "1.scan"], [tmp_path / "2.scan"]
        own.scan_dump(dumps[0], data_dir, 1, scans[0])
        own.rescan_dump(dumps[0], own.plan_rescans(scans, dumps, 5, 5, 0), data_dir, 1, rescans[0])
        corpus = own.read(dumps, scans, rescans, data_dir, 5, 5, seed=0)
        assert corpus.table["title"].tolist() == ["Ash"] and corpus.files[0].is_relative_to(tmp_path / "data")
        (folder / "dump.xml.gz").unlink(missing_ok=True)
