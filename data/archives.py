"""The files behind a path: itself, those of a folder, or those packed in a zip or gz archive."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any, cast

from baseout.data.files import PathLike
from baseout.model.errors import BaseoutError
from baseout.model.progress import progress_bar

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

# A season of pitch-level data is about 0.5 GB, and a table of every play in history several GB.
MOST_FILE_BYTES = 2**30  # for a file that is held whole
MOST_ARCHIVE_BYTES = 16 * 2**30  # and for a file that is streamed
HEAD_BYTES = 8192

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_DEEPEST_ARCHIVE = 3
_NEARLY_ALL = 0.95  # of the bytes, since a file that holds no plays is never read to its end
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True)
class Member:
    """One file, not read until it is wanted.

    `name` is its path, through any archive, and `head` its first bytes once unpacked. `named`
    says that the user named this very file, and not a folder or zip archive that holds it.
    `opener` gives `size` bytes, inside as many layers of gzip as `gzipped` counts, and `report` is
    told how many of them each read takes.
    """

    name: str
    named: bool
    opener: Opener
    size: int
    gzipped: int = 0
    head: bytes = b""
    report: Callable[[int], object] = lambda _: None

    @cached_property
    def file_name(self) -> str:
        return PurePath(self.name).name.removesuffix(".gz")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content as a stream, unpacked. A failure to read it names the file."""
        with _reading(self.name), ExitStack() as stack:
            file: Any = _Reported(stack.enter_context(self.opener()), self.report)
            for _ in range(self.gzipped):
                file = _limited(self.name, stack.enter_context(gzip.open(file)))
            yield file

    def read(self) -> bytes:
        """The whole content, unpacked."""
        _check_size(self.name, self.size, MOST_FILE_BYTES)
        pieces, size = [], 0
        with self.open() as file:
            while piece := file.read(2**22):
                size += len(piece)
                _check_size(self.name, size, MOST_FILE_BYTES)
                pieces.append(piece)
        return b"".join(pieces)


class _Reported(io.RawIOBase):
    """A file that reports how many bytes each read takes."""

    def __init__(self, file: IO[bytes], report: Callable[[int], object]) -> None:
        self._file, self._report = file, report

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        self._report(len(content := self._file.read(size)))
        return content


def _limited(name: str, unpacking: Any) -> _Reported:
    """A gzip stream does not state its size, so it is refused when it passes the limit."""
    return _Reported(unpacking, lambda _: _check_size(name, unpacking.tell(), MOST_ARCHIVE_BYTES))


Sources = PathLike | Iterable[PathLike | Member]


@contextmanager
def showing_progress(files: list[Member]) -> Iterator[list[Member]]:
    """The same files, whose reading shows its progress if it takes long."""
    total, done = sum(member.size for member in files) or 1, 0

    def report(size: int) -> None:
        nonlocal done
        done += size
        if done < _NEARLY_ALL * total:
            advance(size / total)
        else:  # whatever is done with the last plays may have progress of its own to show
            showing.close()

    with ExitStack() as showing:
        advance = showing.enter_context(progress_bar(1, "the files to read", counted=False))
        yield [replace(member, report=report) for member in files]


def members(sources: Sources) -> list[Member]:
    """Every file in one path or several. Folders are searched at any depth, in name order."""
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not given:
        raise BaseoutError("no file was given")
    found = (
        [each] if isinstance(each, Member) else _under(Path(each).expanduser()) for each in given
    )
    return [member for each in found for member in each]


def members_in_memory(name: str, content: bytes, named: bool = True) -> list[Member]:
    """The files in some content, such as an upload. Its `name` is never opened as a path."""
    return _unpacked(Member(name, named, partial(io.BytesIO, content), len(content)), depth=1)


def require_unpacked_within(files: Iterable[tuple[str, bytes]], limit: int) -> None:
    """Refuse named contents whose archives and workbooks unpack to over `limit` bytes in all."""
    waiting, left = list(files), limit
    while waiting:
        name, content = waiting.pop()
        with _reading(name):
            for part in _packed_in(content):
                left -= len(unpacked := part.read(left + 1))
                if left < 0:
                    raise BaseoutError(f"{name} unpacks to more than {limit / 1e6:g} MB")
                waiting.append((name, unpacked))


def _packed_in(content: bytes) -> Iterator[IO[bytes]]:
    if content.startswith(_GZIP):
        with gzip.open(io.BytesIO(content)) as file:
            yield cast(IO[bytes], file)
    elif content.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.open, archive.infolist())


def _under(path: Path) -> list[Member]:
    with _reading(str(path)):
        is_folder = path.is_dir()
        files = _files_of(path) if is_folder else [path]
    found = [member for file in files for member in _in_file(file, named=not is_folder)]
    if not any(member.head for member in found):
        raise BaseoutError(f"{path} is empty")
    return found


def _in_file(path: Path, named: bool) -> list[Member]:
    def opener() -> IO[bytes]:
        return path.open("rb")

    if path.is_file():
        _check_size(str(path), size := path.stat().st_size, MOST_ARCHIVE_BYTES)
        return _unpacked(Member(str(path), named, opener, size), depth=0)
    content = Member(str(path), named, opener, size=0).read()  # a pipe can be read only once
    return members_in_memory(str(path), content, named)


def _files_of(folder: Path) -> list[Path]:
    shown = (path for path in folder.rglob("*") if not _hidden(path.parts[len(folder.parts) :]))
    return sorted((path for path in shown if path.is_file()), key=str)


def _hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in parts)


def _unpacked(member: Member, depth: int) -> list[Member]:
    if depth > _DEEPEST_ARCHIVE:
        raise BaseoutError(f"{member.name} is packed more than {_DEEPEST_ARCHIVE} archives deep")
    with member.open() as file:
        member = replace(member, head=file.read(HEAD_BYTES))
    if member.head.startswith(_GZIP):
        return _unpacked(replace(member, gzipped=member.gzipped + 1), depth + 1)
    return _unzipped(member, depth) if member.head.startswith(_ZIP) else [member]


class _Reopened(io.RawIOBase):
    """A file that is open only during each read.

    A zip archive's index is kept for as long as its members are, and Windows cannot remove a file
    that is open.
    """

    def __init__(self, path: str) -> None:
        self._path, self._position = Path(path).absolute(), 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        size = self._path.stat().st_size if whence == os.SEEK_END else 0
        self._position = max(0, offset + (self._position if whence == os.SEEK_CUR else size))
        return self._position

    def read(self, size: int = -1) -> bytes:
        with self._path.open("rb") as file:
            file.seek(self._position)
            content = file.read(size)
        self._position += len(content)
        return content


def _unzipped(member: Member, depth: int) -> list[Member]:
    with _reading(member.name):
        archive = zipfile.ZipFile(io.BytesIO(member.read()) if depth else _Reopened(member.name))
    if _WORKBOOK_PARTS & set(archive.namelist()):
        return [member]
    entries = [
        entry
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename)
        if not entry.is_dir() and not _hidden(PurePath(entry.filename).parts)
    ]
    _check_size(member.name, sum(entry.file_size for entry in entries), MOST_ARCHIVE_BYTES)
    found = []
    for entry in entries:
        name, opener = f"{member.name}/{entry.filename}", partial(archive.open, entry)
        found += _unpacked(Member(name, False, opener, entry.file_size), depth + 1)
    return found


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise BaseoutError(f"{name} is larger than the limit of {limit / 2**30:g} GB once unpacked")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeError) as error:
        raise BaseoutError(f"{name} is a damaged archive, or is cut short") from error
    except RuntimeError as error:  # how zipfile reports a password or an unknown compression
        raise BaseoutError(f"cannot unpack {name}: it is encrypted or packed unusually") from error
    except OSError as error:
        raise BaseoutError(f"cannot read {name}: {error.strerror or error}") from error
