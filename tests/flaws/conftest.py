from pathlib import Path

import pytest

from credflow.articles.dumps.sources import find_parts
from credflow.flaws.worklist import make_worklists


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples" / "encyclopedia.xml.bz2"


@pytest.fixture(scope="session")
def pages(example):
    return list(find_parts(example)[0].pages())


@pytest.fixture(scope="session")
def all_flaws(example):
    return make_worklists(example, "all")
