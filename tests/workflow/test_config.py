from pathlib import Path

import pytest
import yaml

from credflow import InputError
from credflow.papers.credibility.corpora import CORPORA
from credflow.papers.pipeline.config import Settings, check_settings, sweep_combinations

PROJECT = Path(__file__).parents[2]
DEFAULTS = yaml.safe_load((PROJECT / "config.yaml").read_text())


@pytest.mark.parametrize("overlay", sorted((PROJECT / "config").glob("*.yaml")))
def test_shipped_overlays_are_valid(overlay, tmp_path, monkeypatch):
    (tmp_path / "data" / "enwiki").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert check_settings(DEFAULTS | yaml.safe_load(overlay.read_text())).run == overlay.stem


def test_every_setting_has_a_commented_default():
    lines = (PROJECT / "config.yaml").read_text().splitlines()
    assert {line.split(":")[0] for line in lines if "  # " in line} == set(Settings.model_fields)


def test_the_flaw_grid_rises_however_it_is_written():
    settings = check_settings(DEFAULTS | {"gammas": [0.1, "2^-7", "0.1"], "costs": ["2**3", 1]})
    assert (settings.gammas, settings.costs) == ([2**-7, 0.1], [1, 8])


def test_no_papers_validator_hides_anothers():
    first, second = (set(block.__pydantic_decorators__.field_validators) for block in Settings.__bases__)
    assert not first & second


def test_strings_from_the_command_line_are_coerced():
    settings = check_settings(DEFAULTS | {"taus": "0.7", "scale": "1e-2", "full_grid": "false", "run": 7})
    assert (settings.taus, settings.scale, settings.full_grid, settings.run) == ([0.7], 0.01, False, "7")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("sede", 1),
        ("flaws", ["advert", "spam"]),
        ("kernels", "poly"),
        ("gammas", [0]),
        ("gammas", list(range(1, 42))),
        ("costs", ["2^99"]),
        ("untagged_ratio", 0),
        ("test_positives", 2),
        ("seed", "one"),
        ("seed", True),
        ("taus", [0.9, 1]),
        ("taus", []),
        ("scale", 1000),
        ("scale", "nan"),
        ("claims", "no/such/folder"),
        ("claims", ["book", "book"]),
        ("articles", ["no-such-dump.xml"]),
        ("articles", ["simulated", "dang-ignat"]),
        ("methods", ["mira"]),
        ("methods", ["paper_search", "mira", "no_such.py"]),
        ("learners", ["ensemble"]),
        ("data_dir", "no/such/folder"),
        ("run", "../elsewhere"),
        ("run", "cache"),
    ],
)
def test_a_bad_setting_is_one_line_that_names_the_key(key, value):
    with pytest.raises(InputError, match=rf"^config: {key}: [^\n]+$"):
        check_settings(DEFAULTS | {key: value})


def test_a_sweep_is_the_product_of_its_values():
    runs = sweep_combinations(DEFAULTS | {"sweep": {"seed": ["0", "1"], "taus": [["0.8", "0.9"], "0.7"]}})
    assert [(run.seed, run.taus) for run in runs] == [
        (0, [0.8, 0.9]),
        (0, [0.7]),
        (1, [0.8, 0.9]),
        (1, [0.7]),
    ]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"seed": [0, -1]}, "seed"),
        ({"sedd": [0]}, "sedd"),
        ({"run": ["a"]}, "run"),
        ({"seed": [0] * 1001}, "limit"),
    ],
)
def test_every_combination_is_checked(sweep, message):
    with pytest.raises(InputError, match=f"^config: sweep: .*{message}"):
        sweep_combinations(DEFAULTS | {"sweep": sweep})


def test_a_users_folder_cannot_pose_as_another_corpus_or_a_formula():
    assert [CORPORA.short_name(path) for path in ["/a/simulated", "/a/=cmd $x"]] == ["own_simulated", "cmd_x"]
