import gzip
import io
import os
import zipfile
from pathlib import Path

import pytest

from baseout.data import archives
from baseout.data.archives import members
from baseout.model import progress
from baseout.model.errors import BaseoutError


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_folders_and_archives_are_opened_at_any_depth(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/c.gz").write_bytes(gzip.compress(b"three"))
    (tmp_path / "a.zip").write_bytes(zipped(one="one", inner=zipped(two="two"), **{".DS": "no"}))
    (tmp_path / ".hidden").write_text("no")
    found = members(tmp_path)
    assert [(m.file_name, m.read()) for m in found] == [
        ("two", b"two"),
        ("one", b"one"),
        ("c", b"three"),
    ]
    assert not any(member.named for member in found)
    assert members([str(tmp_path / "deep/c.gz")])[0].named


def test_a_workbook_stays_whole(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(zipped(**{"[Content_Types].xml": "", "sheet": ""}))
    assert [member.file_name for member in members(tmp_path)] == ["book.xlsx"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (zipped(), "is empty"),
        (zipped(a="text" * 100)[:-30], "cut short"),
        (gzip.compress(b"text" * 100)[:-10], "cut short"),
        (zipped(a=zipped(b=zipped(c=zipped(d="text")))), "archives deep"),
    ],
    ids=["file", "zip", "cut zip", "cut gz", "nested"],
)
def test_unusable_files(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(BaseoutError, match=cause):
        members(tmp_path / "file")


def test_a_missing_file(tmp_path):
    with pytest.raises(BaseoutError, match=r"cannot read .*absent: No such file"):
        members(tmp_path / "absent")


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped(a=content)])
def test_the_unpacked_size_is_limited(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(archives, "MOST_FILE_BYTES", 10_000)
    monkeypatch.setattr(archives, "MOST_ARCHIVE_BYTES", 10_000)
    (tmp_path / "large").write_bytes(pack(b"x" * 20_000))
    with pytest.raises(BaseoutError, match="larger than the limit"):
        members(tmp_path / "large")[0].read()


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_ARCHIVE_BYTES", 10_000)
    (tmp_path / "large").write_bytes(b"x" * 20_000)
    with pytest.raises(BaseoutError, match="larger than the limit"):
        members(tmp_path / "large")


def test_reading_shows_its_progress_and_then_makes_way(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    caplog.set_level("INFO", "baseout")
    (tmp_path / "a.zip").write_bytes(zipped(one=b"x" * 100, two=b"x" * 300))
    with archives.showing_progress(members(tmp_path)) as files:
        assert [len(member.read()) for member in files] == [100, 300]
        with progress.progress_bar(2, "games") as advance:
            advance(1)
    assert caplog.messages == ["25% of the files to read", "50% of 2 games"]


def test_a_pipe_is_read_once_and_whole():
    content = b"id,HOM202404010\n" * 1000
    out, into = os.pipe()
    os.write(into, content)
    os.close(into)
    (member,) = members(f"/dev/fd/{out}")
    os.close(out)
    assert member.read() == member.read() == content


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="needs a list of open files")
def test_no_archive_stays_open(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped(one="one", two=gzip.compress(b"two")))
    found = members(tmp_path)
    assert [member.read() for member in found] == [b"one", b"two"]
    assert tmp_path / "a.zip" not in [link.resolve() for link in Path("/proc/self/fd").iterdir()]
