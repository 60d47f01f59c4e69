import json
import re
from dataclasses import replace

import lxml.html
import mwparserfromhell
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from credflow import InputError
from credflow.articles.corpus import read_articles
from credflow.articles.dumps import batches, scan
from credflow.articles.dumps.pages import Page, write_dump
from credflow.articles.schema import ALL_FEATURES, FLAWS
from credflow.cli import app
from credflow.flaws.model import members as model
from credflow.flaws.model.learner import Learner
from credflow.flaws.report import reasons
from credflow.flaws.report.held_out import estimate_prevalence
from credflow.flaws.report.render import as_html, as_wikitext, findings
from credflow.flaws.worklist import make_worklist, make_worklists


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.exception or result.output
    return result.output


def renamed(pages, old, new):
    return [replace(page, text=page.text.replace(old, new)) for page in pages]


@pytest.mark.parametrize("max_untagged", [100, 1000])
def test_every_article_without_the_tag_is_listed_and_the_flawed_come_first(example, pages, max_untagged):
    worklist = make_worklist(example, "unreferenced", max_untagged=max_untagged)
    listed, estimate = worklist.articles, worklist.report["estimated_flawed"]
    candidates = {page.id: page.text for page in pages if b"{{Unreferenced" not in page.text}
    flawed = {page_id for page_id, text in candidates.items() if b"== References ==" not in text}
    assert sorted(listed["id"]) == sorted(candidates)
    assert listed["score"].is_monotonic_decreasing
    assert listed["id"][: len(flawed)].isin(flawed).mean() > 0.9
    assert listed["link"][0] == f"https://wiki.example.org/wiki/{listed['title'][0]}"
    assert listed["stands_out"][:20].str.startswith("no references").all()
    assert set(listed["question"]) == {"Does this article cite no sources at all?"}
    assert listed["other_tags"].str.contains("Advert").tolist() == [
        b"{{Advert" in candidates[one] for one in listed["id"]
    ]
    assert (
        estimate["low"] < sum(b"|date=" not in candidates[page_id] for page_id in flawed) < estimate["high"]
    )


def test_no_learner_scores_an_article_that_it_trained_on(example, monkeypatch):
    seen, scored, fit, explain = {}, [], model.fit_learner, Learner.explain

    def watched_fit(ranks, *arguments):
        learner = fit(ranks, *arguments)
        seen[learner] = {row.tobytes() for row in ranks}
        return learner

    def watched_explain(learner, ranks, *arguments):
        scored.extend(row.tobytes() in seen[learner] for row in ranks.astype(np.float32))
        return explain(learner, ranks, *arguments)

    monkeypatch.setattr(model, "fit_learner", watched_fit)
    monkeypatch.setattr(Learner, "explain", watched_explain)
    first = make_worklist(example, "unreferenced", max_untagged=150)
    assert scored == [False] * 600
    make_worklist(example, model=first.model, seed=1)
    assert len(scored) >= 1800 and not any(scored)


def test_a_short_list_streamed_in_small_blocks_by_two_workers_is_the_head_of_the_whole(example, monkeypatch):
    whole = make_worklist(example, "orphan", max_untagged=60).articles
    monkeypatch.setattr(batches, "BATCH_BYTES", 30_000)
    monkeypatch.setattr(scan, "_ROW_GROUP_BYTES", 100_000)
    pd.testing.assert_frame_equal(
        make_worklist(example, "Orphan", max_untagged=60, top=3, workers=2).articles, whole[:3]
    )


def test_all_flaws_together_give_each_flaw_s_own_list(example, all_flaws):
    assert list(all_flaws.lists) == list(FLAWS)
    alone = make_worklist(example, "Promotional")
    pd.testing.assert_frame_equal(all_flaws.lists["advert"].articles, alone.articles)
    assert all_flaws.lists["advert"].report == alone.report


@pytest.mark.parametrize(
    ("written", "asked"),
    [("BLP refimprove", "BLP sources"), ("Too, too loud", "{{too, too loud}}"), ("cn", "Citation needed")],
)
def test_any_template_can_be_the_flaw(tmp_path, pages, written, asked):
    tagged = renamed(pages, b"{{Advert|date=May 2015}}", f"{{{{{written}}}}}".encode())
    write_dump(tagged, tmp_path / "dump.xml")
    worklist = make_worklist(tmp_path / "dump.xml", asked)
    assert worklist.report["held_out"]["tagged"] == sum(b"{{Advert" in page.text for page in pages)
    assert worklist.report["held_out"]["auc"] > 0.9
    # Praise does not bear on a lack of sources. For an unknown template, any reason may.
    assert ("typical of advertising" in worklist.articles["stands_out"][0]) == (asked != "BLP sources")


def test_an_unlisted_template_does_not_give_itself_away_and_a_weak_model_gives_no_estimate(tmp_path, pages):
    marked = [
        replace(page, text=b"{{Zq}}\n" * (number % 5 == 0) + page.text) for number, page in enumerate(pages)
    ]
    write_dump(marked, tmp_path / "dump.xml")
    report = make_worklist(tmp_path / "dump.xml", "zq").report
    assert report["held_out"]["auc"] < 0.75
    assert report["estimated_flawed"] is None and "too weak to estimate" in findings(report)[-1]


def test_mistakes_are_named(tmp_path, example, pages):
    write_dump(pages[:30], tmp_path / "small.xml")
    with pytest.raises(InputError, match=r"cannot learn Refimprove: .* only \d distinct tagged.*--model"):
        make_worklist(tmp_path / "small.xml", "more citations needed")
    write_dump(pages[:30], tmp_path / "small.xml", "https://de.wikipedia.org/wiki/")
    with pytest.raises(InputError, match=r"in German \(de\)"):
        make_worklists(tmp_path / "small.xml", "all")
    for flaw, message in (
        ("unreferencd", "no article has the template {{Unreferencd}}; did you mean unreferenced"),
        ("a|b", "no template's name"),
        ("advert,orphan", "several flaws"),
        (None, "name a flaw"),
    ):
        with pytest.raises(InputError, match=message):
            make_worklist(tmp_path / "small.xml" if flaw == "a|b" else example, flaw)


def test_a_reason_bears_on_the_flaw_holds_for_the_article_and_raised_its_score():
    article = {"paragraphs": 4, "cited_paragraphs": 1, "uncited_paragraph_rate": 0.75, "latest_year": 479}
    article |= {
        "empty_sections": 1,
        "categories": 5,
        "citations": 1,
        "citations_per_1000_words": 5,
        "words": 200,
    }
    parts = [
        {"uncited_words": 1, "citations": 0.5, "empty_sections": 2, "categories": 3, "latest_year": 4},
        {"uncited_words": -1, "latest_year": 4, "about_music": 4},
    ]
    features, parts = (
        pd.DataFrame(rows, columns=ALL_FEATURES).fillna(0).to_numpy(float) for rows in ([article] * 2, parts)
    )
    uncited = "3 of 4 paragraphs uncited; only 1 footnote for 200 words"
    for tag, expected in {
        "refimprove": uncited,
        "refimprove blp": uncited,
        "empty_section": "1 empty section",
        "wikify": reasons.NO_REASON,
        "cleanup": f"1 empty section; {uncited}",
    }.items():
        assert reasons.describe(tag, features, parts) == [expected, reasons.NO_REASON]


@pytest.mark.parametrize("reason", reasons.REASONS, ids=lambda reason: reason.words)
def test_every_reason_can_be_given(reason, monkeypatch):
    assert set(reason.features.split()) <= set(ALL_FEATURES) and set(reason.flaws.split()) <= set(FLAWS)
    monkeypatch.setattr(reasons, "REASONS", [reason])
    features = np.random.default_rng(0).choice([0, 0, 0, 0, 9.0, 900], (500, len(ALL_FEATURES)))
    given = set(reasons.describe(reason.flaws.split()[0], features, np.ones_like(features))) - {
        reasons.NO_REASON
    }
    assert given and not re.search("[_{}]", "".join(given))


def test_blp_banners_are_the_flaw_and_tagged_sections_are_not_listed(tmp_path, pages):
    tag = b"{{Unreferenced|date=May 2015}}"
    tagged = [page.id for page in pages if tag in page.text]
    biographies, sections = tagged[:15], tagged[15:19]
    variants = dict.fromkeys(biographies, b"{{BLP unsourced}}")
    names = [
        b"Unreferenced section",
        b"Unsourced|section",
        b"BLP unsourced section",
        b"BLP unreferenced|section",
    ]
    variants |= {one: b"{{%s}}" % name for one, name in zip(sections, names, strict=True)}
    changed = [replace(page, text=page.text.replace(tag, variants.get(page.id, tag))) for page in pages]
    write_dump(changed, tmp_path / "dump.xml")
    worklist = make_worklist(tmp_path / "dump.xml", "unreferenced")
    assert worklist.report["held_out"]["tagged"] == len(tagged) - len(sections)
    assert worklist.report["ranked"] == len(worklist.articles) == len(pages) - len(tagged)
    assert not worklist.articles["id"].isin(tagged).any()
    paper_table, _ = read_articles(tmp_path / "dump.xml", tagged_per_flaw=600, untagged=1)
    assert paper_table["unreferenced"].sum() == len(tagged) - len(variants)


@pytest.mark.parametrize("share", [0, 0.05, 0.4])
def test_prevalence_is_found_where_top_scores_are_pure(share):
    rng = np.random.default_rng(0)
    estimates = [
        estimate_prevalence(rng.normal(5, 1, 200), rng.normal(5 * (rng.random(4000) < share), 1))
        for _ in range(40)
    ]
    assert np.mean([estimate[0] for estimate in estimates]) == pytest.approx(share, rel=0.1, abs=0.003)
    assert np.mean([low - 0.001 <= share <= high for _, low, high in estimates]) >= 0.9


TITLES = [
    "<script>alert(1)</script>",
    "A]] {{Delete}} [[B",
    "Rock 'n'' Roll & $rows",
    "Category:X",
    "a || b ~~~~",
]


def test_titles_stay_text_in_the_page_and_the_table(all_flaws):
    worklist = all_flaws.lists["advert"]
    articles = worklist.articles[: len(TITLES)].assign(
        title=TITLES, other_tags=TITLES, link='https://x/" onclick="'
    )
    page = lxml.html.fromstring(as_html(articles, worklist.report))
    assert page.xpath("//tbody//a/text()") == page.xpath("//tbody//td[5]/text()") == TITLES
    assert len(page.xpath("//script")) == 1 and not page.xpath("//*[@src or @onclick] | //link")
    table = mwparserfromhell.parse(as_wikitext(articles, worklist.report))
    cells = table.filter_tags(matches=lambda tag: tag.tag == "td")
    assert [cell.contents.strip_code().strip().removeprefix(":") for cell in cells[1::5]] == TITLES
    assert not table.filter_templates() and "~~~" not in table
    assert [str(link.title)[0] for link in table.filter_wikilinks()] == [":", ":"]


def test_a_rerun_leaves_no_stale_list_and_spares_audits(tmp_path, example):
    def current():
        return sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("worklist.csv"))

    run("flaws", example, "--flaw", "advert", "--out", tmp_path)
    advert = (tmp_path / "worklist.csv").read_bytes()
    output = run("flaws", example, "--flaw", "orphan", "--flaw", "wikify,tone", "--out", tmp_path)
    assert "Skipped: cannot learn Tone" in output and "Kept the files" in output
    assert current() == ["orphan/worklist.csv", "wikify/worklist.csv"]
    assert not (tmp_path / "worklist.html").exists()
    assert list(json.loads((tmp_path / "report.json").read_text())["flaws"]) == ["orphan", "wikify"]
    kept = [tmp_path / "audit" / "labels.csv", tmp_path / "orphan" / "audit" / "labels.csv"]
    for path in kept:
        path.parent.mkdir()
        path.write_text("paid for")
    run("flaws", example, "--flaw", "wikify", "--out", tmp_path)
    assert current() == ["worklist.csv"] and not (tmp_path / "wikify").exists()
    assert all(path.read_text() == "paid for" for path in kept)
    assert advert in [path.read_bytes() for path in tmp_path.glob("earlier-runs/*")]


def test_a_rerun_keeps_the_user_s_files_and_never_replaces_an_input(tmp_path, example):
    command = ["flaws", example, "--flaw", "advert", "--out", tmp_path]
    (tmp_path / "report.json").write_text('{"mine": 1}')
    run(*command)
    annotated = (tmp_path / "worklist.csv").read_text().replace("question", "question,my notes", 1)
    (tmp_path / "worklist.csv").write_text(annotated)
    assert "worklist.csv" in run(*command).partition("Kept the files")[2].splitlines()[0]
    assert [path.read_text() for path in sorted(tmp_path.glob("earlier-runs/*"))] == [
        '{"mine": 1}',
        annotated,
    ]
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for given in (["--model", tmp_path], ["--model", tmp_path / "model.npz"], [tmp_path / "worklist.wiki"]):
        result = CliRunner().invoke(app, list(map(str, command + given)))
        assert result.exit_code and "is an input" in f"{result.exception} {result.output}"
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


def test_the_command_s_worklist_feeds_certify(tmp_path, pages):
    write_dump((Page(page.id, f"={page.title}", page.text) for page in pages), tmp_path / "dump.xml")
    assert "ROC AUC" in run(
        "flaws", tmp_path / "dump.xml", "--flaw", "unreferenced", "--out", tmp_path / "list"
    )
    assert json.loads((tmp_path / "list" / "report.json").read_text())["held_out"]["auc"] > 0.9
    assert not pd.read_csv(tmp_path / "list" / "worklist.csv")["title"].str.startswith("=").any()

    answers = pd.DataFrame(
        [(page.id, b"== References ==" not in page.text) for page in pages], columns=["id", "label"]
    )
    answers.to_csv(tmp_path / "answers.csv", index=False)
    run(
        "certify",
        tmp_path / "list" / "worklist.csv",
        "--answers",
        tmp_path / "answers.csv",
        "--out",
        tmp_path / "audit",
        "--seed",
        0,
    )
    selected = pd.read_csv(tmp_path / "audit" / "selected.csv", dtype={"id": str}).merge(answers, on="id")
    assert selected["label"].sum() >= 20
    assert selected["label"].mean() >= 0.9


def test_a_sheet_hides_the_model_s_view_and_no_label_carries_over_to_another_flaw(tmp_path, example):
    def certify():
        arguments = ["certify", tmp_path / "worklist.csv", "--out", tmp_path / "audit"]
        return CliRunner().invoke(app, list(map(str, arguments))).exit_code

    sheet = tmp_path / "audit" / "to_label.csv"
    for flaw, word in (("unreferenced", "sources"), ("advert", "advertisement")):
        run("flaws", example, "--flaw", flaw, "--out", tmp_path)
        assert certify() == 3
        asked = pd.read_csv(sheet)
        assert set(asked["id"]) == set(pd.read_csv(tmp_path / "worklist.csv")["id"])
        assert asked["question"].str.contains(word).all() and not {"score", "stands_out"} & set(asked)
        assert not (tmp_path / "audit" / "selected.csv").exists()
        asked.assign(label=1).to_csv(sheet, index=False)
        assert certify() == 0
