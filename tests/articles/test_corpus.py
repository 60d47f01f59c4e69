import bz2
import gzip
import json
import lzma
from pathlib import Path

import pandas as pd
import pytest

from credflow import InputError
from credflow.articles.corpus import read_articles
from credflow.articles.dumps import batches, scan, sources
from credflow.articles.dumps.pages import Page, write_dump
from credflow.articles.dumps.sources import find_parts
from credflow.articles.schema import EXTRA_FEATURES, FEATURES, FLAWS

EXAMPLE = Path(__file__).parents[2] / "examples" / "encyclopedia.xml.bz2"


def read(*sources, **settings):
    return read_articles(sources, **({"tagged_per_flaw": 1000, "untagged": 1000} | settings))


@pytest.fixture
def dump(tmp_path):
    def dump(texts):
        pages = (
            Page(f"0{number}", title, text.encode()) for number, (title, text) in enumerate(texts.items())
        )
        write_dump(pages, tmp_path / "dump.xml")
        return tmp_path / "dump.xml"

    return dump


def test_in_links_follow_redirects_and_count_each_page_once(dump):
    texts = {
        "Old mill": "[[Old mill]] [[Élan]]",
        "The mill": "#REDIRECT [[Old_mill#Wheel]]",
        "Élan": "[[old  mill]] [[The mill|it]] [[Old mill#Top]]",
        "Banner only": "{{Tone}} {{Box|[[the mill]]}} [[élan]] {{Orphan section|[[Alone]]}}",
        "Alone": "{{Orphan}} [[Nowhere]]",
        "Mills": "{{disambig}} [[Old mill]]",
        "Blank": " ",
    }
    table, summary = read(dump(texts))
    assert list(table) == ["id", "title", "group", "untagged", *FLAWS, *FEATURES, *EXTRA_FEATURES]
    assert table[["id", "in_links", "untagged", "orphan"]].to_numpy().tolist() == [
        ["00", 2, True, False],
        ["02", 2, True, False],
        ["04", 0, False, True],
    ]
    assert {cause: count for cause, count in summary["skipped"].items() if count} == {
        "redirect": 1,
        "disambiguation": 1,
        "empty": 1,
    }
    assert (summary["pages"], summary["other_banner_only"], summary["partial"]) == (7, 1, False)
    assert json.loads(json.dumps(summary)) == summary


def test_revisions_and_namesakes_share_a_group(dump):
    story = " ".join(f"word{number}" for number in range(200))
    texts = {
        "A": story,
        "B": f"{story} and more",
        "C": "One text.",
        "c (film)": "Another.",
        "D": "{{Box}}",
        "E": "{{Box}}",
    }
    assert read(dump(texts))[0]["group"].tolist() == [0, 0, 1, 1, 2, 3]


def test_the_draw_is_seeded_and_independent_of_workers_and_batches(tmp_path, monkeypatch):
    sizes = {"tagged_per_flaw": 5, "untagged": 50}
    table, summary = read(EXAMPLE, **sizes)
    assert table["untagged"].sum() == 50
    assert table[list(FLAWS)].sum().min() >= 5
    assert len(table) <= 100
    assert set(read(EXAMPLE, **sizes, seed=1)[0]["id"]) != set(table["id"])

    pages = list(find_parts(EXAMPLE)[0].pages())
    for part, name in enumerate(["a.xml.gz", "b.xml", "c.xml.xz"]):
        write_dump(pages[200 * part : 200 * (part + 1)], tmp_path / name)
    (tmp_path / "md5sums.txt").write_text("not an article")
    monkeypatch.setattr(batches, "BATCH_BYTES", 20_000)
    parallel, parallel_summary = read(tmp_path, **sizes, workers=2)
    pd.testing.assert_frame_equal(parallel, table, check_exact=True)
    assert parallel_summary == summary | {
        "skipped": summary["skipped"] | {"other_file": 1},
        "other_files": ["md5sums.txt"],
    }


def test_a_page_given_twice_counts_once():
    table, summary = read(EXAMPLE, EXAMPLE, untagged=20)
    pd.testing.assert_frame_equal(table, read(EXAMPLE, untagged=20)[0])
    assert summary["skipped"]["duplicate"] == 600


def test_a_folder_of_wikitext_files(tmp_path):
    (tmp_path / "wiki" / "more").mkdir(parents=True)
    (tmp_path / "wiki" / "Old_mill.txt").write_bytes(b"\xef\xbb\xbf{{Advert}}\r\n== A ==\r\nBuy it.")
    (tmp_path / "wiki" / "more" / "St. Ives").write_text("[[Old mill]]")
    (tmp_path / "wiki" / "more" / "Kent.wiki").write_text("[[Old mill]]")
    table, _ = read(tmp_path / "wiki")
    assert table[["id", "title", "advert", "sections", "in_links"]].to_numpy().tolist() == [
        ["wiki/Old_mill", "Old mill", True, 1, 2],
        ["wiki/more/Kent", "Kent", False, 0, 0],
        ["wiki/more/St. Ives", "St. Ives", False, 0, 0],
    ]
    (tmp_path / "wiki" / "Latin.txt").write_bytes(b"caf\xe9")
    with pytest.raises(InputError, match=r"Latin\.txt"):
        read(tmp_path / "wiki")


def test_old_and_unknown_xml(tmp_path):
    (tmp_path / "old.xml").write_text(
        """<mediawiki><siteinfo><namespaces><namespace key="1">Talk</namespace></namespaces></siteinfo>
        <novelty><page><title>Hidden</title><revision><text>x</text></revision></page></novelty>
        <page><title>Talk:A</title><id>1</id><revision><text>x</text></revision></page>
        <page><title>CSI: A</title><novelty><id>9</id></novelty><id>2</id>
          <revision><id>7</id><text>{{Orphan}}</text></revision><revision><text>one two</text></revision></page>
        <page><title>Deleted</title><id>3</id><revision><text deleted="deleted"/></revision></page></mediawiki>"""
    )
    table, summary = read(tmp_path / "old.xml")
    assert table[["id", "title", "untagged", "words"]].to_numpy().tolist() == [["2", "CSI: A", True, 2]]
    assert (summary["pages"], summary["skipped"]["other_namespace"], summary["skipped"]["empty"]) == (3, 1, 1)


@pytest.mark.parametrize(
    ("suffix", "pack"), [("", bytes), (".bz2", bz2.compress), (".gz", gzip.compress), (".xz", lzma.compress)]
)
@pytest.mark.parametrize("damage", ["half", "last bytes", "middle", "empty"])
def test_a_damaged_dump_is_an_error_that_names_it(tmp_path, suffix, pack, damage):
    whole = pack(
        b"<mediawiki>"
        + b"".join(b"<page><title>P%d</title></page>" % n for n in range(500))
        + b"</mediawiki>"
    )
    half = len(whole) // 2
    damaged = {
        "half": whole[:half],
        "last bytes": whole[:-3],
        "middle": whole[:half] + bytes(9) + whole[half + 9 :],
    }
    path = tmp_path / f"broken.xml{suffix}"
    path.write_bytes(damaged.get(damage, b""))
    with pytest.raises(InputError, match=r"^[^\n]*broken\.xml[^\n]*$"):
        read(EXAMPLE, path, workers=1)


def test_an_error_in_a_late_batch_reaches_the_caller_from_a_parallel_run(tmp_path, monkeypatch):
    (tmp_path / "cut.xml").write_bytes(bz2.decompress(EXAMPLE.read_bytes())[:-5000])
    monkeypatch.setattr(batches, "BATCH_BYTES", 30_000)
    with pytest.raises(InputError, match=r"cut\.xml"):
        read(tmp_path / "cut.xml", workers=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            '<!DOCTYPE m [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><mediawiki><page><title>&b;</title></page></mediawiki>',
            "entities are refused",
        ),
        ("<html><page/></html>", "not a MediaWiki dump"),
        ("<mediawiki><page><id>1</id></page></mediawiki>", "no title"),
        ("<mediawiki/>", "no usable article"),
    ],
)
def test_refused_xml(tmp_path, content, cause):
    (tmp_path / "odd.xml").write_text(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "odd.xml")


def test_missing_sources(tmp_path):
    for source, cause in ((tmp_path, "holds no"), (tmp_path / "absent.xml", "not a file")):
        with pytest.raises(InputError, match=cause):
            read(source)


def test_pathological_pages_are_skipped_or_measured(dump):
    unclosed = {
        piece.strip(): piece * 40_000
        for piece in ("<poem><ref><!", "\n{|x", "<b x ", "{{a|", "[[a", "<ref>", "<math>", "<a ", ">http://")
    }
    beyond_limits = {
        "Large": "a" * (sources.MAX_PAGE_BYTES + 1),
        "Deep": "{{orphan|" * 101 + "}}" * 101,
        "Dense": "[[a]]" * (scan.MAX_SPANS + 1),
    }
    table, summary = read(dump(unclosed | beyond_limits))
    assert table["title"].tolist() == list(unclosed)
    assert (summary["skipped"]["too_large"], summary["skipped"]["too_much_markup"]) == (1, 2)


def test_a_piece_of_a_real_dump(shared_data):
    _, summary = read(shared_data / "wikipedia" / "dump-piece")
    assert summary["pages"] == 206
    assert summary["articles"] + summary["skipped"]["disambiguation"] + summary["skipped"]["set_index"] == 106
    assert summary["partial"]
