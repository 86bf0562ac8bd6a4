"""Compiled code is kept in the user's cache, and never served stale or damaged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ASK = "from baseout.model.kernel import times; print(times(10))"
KERNEL = """
from baseout.model.compiling import compiled
from baseout.model.factor import FACTOR

@compiled()
def times(x):
    return FACTOR * x
"""


@pytest.fixture
def installation(tmp_path):
    """A small copy of the package, with a kernel that uses a constant from another file."""
    model = tmp_path / "site/baseout/model"
    shutil.copytree(ROOT / "model", model, ignore=shutil.ignore_patterns("__pycache__"))
    (model.parent / "__init__.py").touch()
    (model / "kernel.py").write_text(KERNEL)
    (model / "factor.py").write_text("FACTOR = 2")
    return model


def run(installation, cache, first=""):
    """The kernel's answer for 10 in a new process, and whether it had to be compiled."""
    done = subprocess.run(
        [sys.executable, "-B", "-c", f"{first}\n{ASK}"],
        cwd=installation.parents[1],
        env={**os.environ, "BASEOUT_CACHE": str(cache)},
        capture_output=True,
        text=True,
        check=True,
    )
    return int(done.stdout), "Compiling" in done.stderr


def test_a_kernel_is_compiled_again_only_after_an_edit_or_damage(installation, tmp_path):
    cache, installed = tmp_path / "cache", sorted(tmp_path.glob("site/**/*"))
    assert run(installation, cache) == (20, True)
    assert run(installation, cache) == (20, False)
    assert sorted(tmp_path.glob("site/**/*")) == installed

    (installation / "factor.py").write_text("FACTOR = 3")
    assert run(installation, cache) == (30, True)

    (file,) = (cache / "compiled").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-40], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]):
        file.write_bytes(damaged)
        assert run(installation, cache) == (30, True)
    assert run(installation, cache) == (30, False)


def test_a_cache_that_cannot_be_written_only_costs_time(installation, tmp_path):
    (tmp_path / "file").touch()
    assert run(installation, tmp_path / "file/cache") == (20, True)


def test_a_process_that_outlives_an_edit_leaves_no_stale_code(installation, tmp_path):
    edit = "import time, baseout.model.factor as f; time.sleep(0.05); "
    edit += "print('FACTOR = 3', file=open(f.__file__, 'w'), flush=True)"
    assert run(installation, tmp_path / "cache", edit) == (20, True)
    assert run(installation, tmp_path / "cache") == (30, True)


def test_a_copy_shares_compiled_code_only_while_its_source_is_the_same(installation, tmp_path):
    cache, checkout = tmp_path / "cache", tmp_path / "checkout/baseout/model"
    shutil.copytree(installation.parent, checkout.parent)
    assert run(installation, cache) == (20, True)
    assert run(checkout, cache) == (20, False)
    (checkout / "factor.py").write_text("FACTOR = 3")
    assert run(checkout, cache) == (30, True)
    assert run(installation, cache)[0] == 20


@pytest.mark.parametrize(
    ("cached", "dated"), [(False, "None"), (True, "(0, 0)")], ids=["now", "with an old date"]
)
def test_an_edit_between_two_kernels_reaches_no_other_copy(installation, tmp_path, cached, dated):
    cache, checkout = tmp_path / "cache", tmp_path / "checkout/baseout/model"
    (installation / "earlier.py").write_text(
        "from baseout.model.compiling import compiled\nnothing = compiled()(lambda: 0)"
    )
    shutil.copytree(installation.parent, checkout.parent)
    if cached:
        run(installation, cache)
    edit = f"""
import os, pathlib, time, baseout.model.earlier
time.sleep(0.05)
(file := pathlib.Path("baseout/model/factor.py")).write_text("FACTOR = 3")
os.utime(file, {dated})"""
    assert run(checkout, cache, edit) == (30, True)
    assert run(installation, cache) == (20, not cached)
