"""The run that is committed under docs/results."""

from pathlib import Path

from lxml import html

PUBLISHED = Path(__file__).parents[2] / "docs" / "results"


def test_the_article_is_short():
    page = html.parse(PUBLISHED / "article.html").getroot()
    assert len(page.find("body").text_content().split()) <= 3500
    assert len(page.findall(".//figure")) <= 12
