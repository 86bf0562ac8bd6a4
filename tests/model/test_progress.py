import logging

import pytest

from baseout.model import progress
from baseout.model.errors import collected_notes
from baseout.model.progress import progress_bar


@pytest.fixture(autouse=True)
def at_once(monkeypatch, caplog):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    caplog.set_level(logging.INFO, "baseout")


def test_only_the_outer_job_is_shown(caplog):
    with progress_bar(4, "games") as outer, progress_bar(2, "innings") as inner:
        inner(1)
        outer(1)
    assert caplog.messages == ["25% of 4 games"]


def test_a_job_that_failed_does_not_silence_the_next(caplog):
    with pytest.raises(KeyError), progress_bar(4, "games"):
        raise KeyError
    with progress_bar(2, "innings") as advance:
        advance(1)
    assert caplog.messages == ["50% of 2 innings"]


def test_progress_is_not_among_the_notes_on_a_result():
    with collected_notes() as notes, progress_bar(2, "innings") as advance:
        advance(1)
    assert notes == []


def test_a_long_job_says_how_long_is_left(caplog, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with progress_bar(1000, "the rows", counted=False) as advance:
        for clock[0] in (12.0, 24.0):
            advance(1)
    assert caplog.messages == [
        "0% of the rows in 0:00:12, with about 3:19:48 left",
        "0% of the rows in 0:00:24, with about 3:19:36 left",
    ]


@pytest.mark.parametrize(("counted", "shown"), [(True, "4 games"), (False, "games")])
def test_the_caller_says_whether_the_total_is_shown(caplog, counted, shown):
    with progress.progress_over(4, "games", counted=counted) as advance:
        advance(1)
    assert [*progress.with_progress("a", 4, "games", counted=counted)] == ["a"]
    assert caplog.messages == [f"25% of {shown}"] * 2
