"""Kills and simultaneous runs lose no label."""

import itertools
import shutil
from pathlib import Path

import pytest


class Killed(BaseException):
    pass


def next_question(process):
    for line in process.stdout:
        if "left in this batch]" in line:
            return line.split("] ", 1)[1].strip()
    raise AssertionError("the process ended without asking")


def test_a_real_kill_during_a_round_and_a_second_run_beside_it(desk, tmp_path):
    given = {}
    with desk.start("--interactive") as process:
        try:
            for _ in range(20):  # into the second batch
                item = next_question(process)
                given[item] = desk.truth[item]
                print(given[item], file=process.stdin, flush=True)
            next_question(process)
            assert desk.run(*desk.answers) == 2
            assert "another credflow" in desk.said
        finally:
            process.kill()
    assert desk.stored == given
    assert given.keys().isdisjoint(desk.finish())
    resumed = desk.selected
    desk.out = tmp_path / "undisturbed"
    desk.run(*desk.answers)
    assert desk.selected == resumed


def test_two_runs_started_together_leave_one_attempt(desk):
    with desk.start(*desk.answers) as first, desk.start(*desk.answers) as second:
        assert sorted([first.wait(), second.wait()]) in ([0, 0], [0, 2])
    assert len(desk.certificate["attempts"]) == 1
    assert len(desk.stored) == desk.certificate["labels_used"]


def die_at_move(patch, fatal):
    """From the `fatal`-th on, no file is moved into place. Every write ends in such a move."""
    moves = itertools.count(1)
    for name in ("replace", "rename"):

        def move(path, target, original=getattr(Path, name)):  # noqa: B008
            if next(moves) >= fatal:
                raise Killed
            return original(path, target)

        patch.setattr(Path, name, move)


@pytest.mark.parametrize("rounds_before", [0, 1, "all"])
def test_a_kill_at_each_write_of_a_round_changes_nothing(desk, tmp_path, rounds_before):
    def outcome():
        names = ("to_label.csv", "selected.csv", "labels_so_far.csv")
        return desk.stored, {
            name: (desk.out / name).read_bytes() for name in names if (desk.out / name).exists()
        }

    start = tmp_path / "start"
    desk.out.mkdir()
    for done in itertools.count():
        shutil.rmtree(start, ignore_errors=True)
        shutil.copytree(desk.out, start)
        status = desk.run()
        if done == rounds_before or status == 0:
            break
        desk.fill()
    expected = outcome()

    for fatal in itertools.count(1):
        desk.out = shutil.copytree(start, tmp_path / f"killed-{fatal}")
        with pytest.MonkeyPatch.context() as patch:
            die_at_move(patch, fatal)
            try:
                desk.run()
                break
            except Killed:
                pass
        assert desk.run() == status
        assert outcome() == expected
    assert fatal > 4
