"""The labelling page, served by the real command on the loopback interface."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import requests

MARKUP = '<img src=x onerror="document.title=1"> </dd><script>document.title=1</script>'
LINK = "https://example.org/a_(b)?c=1&d=2"
IS_TRUE = {f"item{number}": number % 17 != 0 for number in range(300)}


class Command:
    """Runs `certify --browser` on invented items. The browser that it starts does nothing."""

    def __init__(self, folder):
        self.folder, self.out, self.process = folder, folder / "out", None
        texts = [f"{MARKUP}\nSee {LINK}. javascript:1 {'x' * 900} end of {item}" for item in IS_TRUE]
        table = pd.DataFrame({"id": list(IS_TRUE), "score": range(300), "text": texts, "gold": "secret"})
        table.to_csv(folder / "items.csv", index=False)

    def arguments(self):
        options = ["--budget", "40", "--batches", "3", "--seed", "1", "--out", str(self.out)]
        return [sys.executable, "-m", "credflow.cli", "certify", str(self.folder / "items.csv"), *options]

    def start(self):
        environment = os.environ | {"BROWSER": "true"}
        self.process = subprocess.Popen(
            [*self.arguments(), "--browser"],
            stderr=subprocess.PIPE,
            text=True,
            env=environment,
            # A test run in the background ignores Ctrl-C, and the command would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        return next(found[0] for line in self.process.stderr if (found := re.search(r"http://\S+", line)))

    def kill(self):
        with self.process:
            self.process.kill()

    def labels(self):
        return pd.read_csv(self.out / "labels_so_far.csv", dtype=str).set_index("id")["label"].to_dict()


@pytest.fixture
def command(tmp_path):
    command = Command(tmp_path)
    yield command
    if command.process:
        command.kill()


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 340, "height": 640})
        browser.close()


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def shown(page):
    """Wait for an item, the review of a batch or the result, and return which it is."""
    return page.locator("#item:visible, #review:visible, #result:visible").get_attribute("id")


def answer(page, given, key=None):
    item = page.inner_text("#item-id")
    key = key or "ny"[IS_TRUE[item]]
    page.keyboard.press(key)
    page.locator("#item-id:visible", has_text=re.compile(f"^{item}$")).wait_for(state="hidden")
    given[item] = {"y": "1", "n": "0", "?": "?"}[key]
    return item


def label_to_the_end(page, given):
    while (section := shown(page)) != "result":
        if section == "item":
            answer(page, given)
        else:
            page.keyboard.press("Enter")
            page.locator("#review").wait_for(state="hidden")


def test_a_whole_audit_by_keyboard_with_a_correction_a_reload_and_a_killed_server(command, page):
    given, addresses = {}, []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(command.start())
    assert shown(page) == "item"
    text = page.inner_text("#content")
    assert MARKUP in text and text.endswith(f"end of {page.inner_text('#item-id')}")
    assert "secret" not in text and "score" not in text and page.title() == "credflow"
    assert [link.get_attribute("href") for link in page.locator("a").all()] == [LINK]
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 340

    first = answer(page, given, "?")
    page.keyboard.press("b")
    assert page.inner_text("[aria-pressed=true]").startswith("Can")
    assert answer(page, given) == first
    answer(page, given)
    third = page.inner_text("#item-id")
    page.reload()
    assert (shown(page), page.inner_text("#item-id")) == ("item", third)
    assert page.inner_text("#progress") == "2 of at most 40 labels"

    command.kill()
    page.keyboard.press("y")
    assert "not stored" in page.locator("#error:visible").inner_text()
    assert page.inner_text("#item-id") == third
    page.goto(command.start())
    assert (shown(page), page.inner_text("#item-id")) == ("item", third)

    label_to_the_end(page, given)
    certificate = json.loads((command.out / "certificate.json").read_text())
    assert page.inner_text("#claim") == certificate["claim"]
    page.wait_for_function("() => document.getElementById('plot').naturalWidth > 0")
    assert command.labels() == given

    before = len(given)
    for key in ("Tab", "5", "Enter"):
        page.keyboard.press(key)
    page.locator("#item").wait_for()
    assert page.inner_text("#progress") == f"{before} of at most 45 labels"
    label_to_the_end(page, given)
    page.press("#stop", "Enter")
    assert command.process.wait() == 0
    assert command.labels() == given and len(given) > before
    assert all(address.startswith(("http://127.0.0.1:", "data:")) for address in addresses)


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent as a POSIX signal")
def test_the_page_refuses_strangers_and_takes_turns_with_a_sheet(command, http):
    address = command.start()
    root, screen = address.rsplit("/", 2)[0], http.get(f"{address}screen").json()
    first, second = (item["id"] for item in screen["items"][:2])
    good = {"step": screen["step"], "action": "answer", "id": first, "label": "1"}

    def post(message, to=address, **headers):
        return http.post(f"{to}screen", json=message, headers=headers).status_code

    assert http.get(root).status_code == post(good, to=f"{root}/wrong/") == 403
    assert post(good, Origin="http://example.org") == post(good, Host="example.org") == 403
    assert post(good | {"step": 0}) == 409
    bad = [{"id": "other"}, {"id": []}, {"label": "maybe"}, {"action": "confirm"}]
    assert [post(good | change) for change in bad] == [400] * len(bad)
    assert not any(item["label"] for item in http.get(f"{address}screen").json()["items"])
    assert post(good, Origin=root) == 200

    command.process.send_signal(signal.SIGINT)
    assert command.process.wait(60) == 3
    command.kill()
    sheet = pd.read_csv(command.out / "to_label.csv", dtype=str)
    assert first not in sheet["id"].tolist()
    sheet.assign(label=sheet["id"].map({second: "0"})).to_csv(command.out / "to_label.csv", index=False)
    items = http.get(f"{command.start()}screen").json()["items"]
    assert {item["id"]: item["label"] for item in items if item["label"]} == {first: "1", second: "0"}


def test_the_address_that_starts_the_browser_works_once(http):
    from credflow.labelling.page.screen import Screen
    from credflow.labelling.page.server import serving

    with serving(Screen()) as (address, first_address):
        assert http.get(first_address).url == address
        assert http.get(first_address).status_code == 403


def test_the_result_of_a_version_1_folder_is_shown(command, http):
    stored = Path(__file__).with_name("version_1")
    shutil.copytree(stored / "certify_finished", command.out)
    arguments = [*command.arguments()[:4], str(stored / "scores.csv"), "--out", str(command.out)]
    command.arguments = lambda: arguments
    claim = json.loads((command.out / "certificate.json").read_text())["claim"]
    assert http.get(f"{command.start()}screen").json()["summary"].startswith(claim)
