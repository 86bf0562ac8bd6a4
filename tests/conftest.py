import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core
# No test may see or change the user's added seasons. The folder goes when the tests end.
_DATA = tempfile.TemporaryDirectory(prefix="baseout-tests-")
os.environ["BASEOUT_DATA"] = _DATA.name

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole game takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    """Searching the libraries' and the tests' own objects for cycles takes a tenth of the run."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    """Real inputs and independent answers, which cannot be shipped with the project."""
    folder = Path(os.environ.get("BASEOUT_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        missing = pytest.fail if os.environ.get("BASEOUT_REQUIRE_TEST_DATA") else pytest.skip
        missing(f"the reference data is not in {folder}")
    return folder


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    """An empty folder of added seasons, for this test alone."""
    monkeypatch.setenv("BASEOUT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"
