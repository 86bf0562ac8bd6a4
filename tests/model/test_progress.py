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
