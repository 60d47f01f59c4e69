import random
import threading
from csv import DictReader
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_collection_modifyitems(items):
    """The workflow's tests take longest, so they start first and leave no worker idle at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.fixture(autouse=True)
def repeatable_fresh_seeds(monkeypatch):
    """Each is still new. But a test that leaves the seed out must not fail one time in a hundred."""
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def loopback(tmp_path):
    """An empty folder, and the loopback address that serves it."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def undefined_columns():
    """The columns of an artifact's CSV with a value that is no finite number, however it is spelt."""

    def undefined_columns(csv):
        with Path(csv).open(encoding="utf-8") as file:
            cells = [cell for row in DictReader(file) for cell in row.items()]
        return {name for name, text in cells if text.lower() in ("undefined", "nan", "inf", "-inf", "<na>")}

    return undefined_columns
