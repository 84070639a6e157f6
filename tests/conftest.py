import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    """The folder of public data files, laid out as <dataset>/<file>."""
    folder = os.environ.get("PAIRCLUST_MIRROR")
    if not folder:
        pytest.skip("needs the public data: set PAIRCLUST_MIRROR to a mirror folder")
    return Path(folder).resolve()
