import subprocess
import sys
from pathlib import Path

import pytest

from pairclust.core.sources import PACKAGE, module_file, with_imports

LIST_LOADED = """
import runpy, sys
runpy.run_path(sys.argv[1])
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("pairclust")), sep="\\n")
"""


def followed(tmp_path, text):
    script = tmp_path / "script.py"
    script.write_text(text)
    return set(with_imports([script])) - {script}


def test_every_file_that_python_loads_is_followed(tmp_path):
    text = (
        "import pairclust.graphs.sparse_coding\n"
        "from pairclust import SpectralLearning\n"
        "from pairclust.methods.cosc import descent\n"
    )
    found = followed(tmp_path, text)
    line = [sys.executable, "-c", LIST_LOADED, tmp_path / "script.py"]
    loaded = {Path(file) for file in subprocess.check_output(line, text=True).splitlines()}
    assert module_file("methods.cosc.splits") in loaded  # Only the __init__ imports it.
    assert loaded <= found
    assert module_file("methods.subspace") not in found


@pytest.mark.parametrize(
    "text",
    [
        "import pairclust",
        "import os, pairclust.methods.subspace as method",
        "from pairclust import *",
        "from pairclust import (\n    SSC,  # (first)\n    CMVFC as Method,\n)",
        "from pairclust.methods import subspace",
        "def job():\n    from pairclust.methods.subspace import CMVFC",
        "try:\n    pass\nexcept OSError:\n    from pairclust import CMVFC",
        "if TYPE_CHECKING:\n    pass\nelse:\n    from pairclust import CMVFC",
    ],
)
def test_each_way_to_import_is_followed(tmp_path, text):
    parents = {PACKAGE / "__init__.py", module_file("methods")}
    assert {module_file("methods.subspace"), *parents} <= followed(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "if TYPE_CHECKING:\n    from pairclust import CMVFC",
        '"""\nfrom pairclust import CMVFC\n"""',
        "import numpy, pairclust_extras\nfrom . import methods",
    ],
)
def test_what_does_not_run_is_not_followed(tmp_path, text):
    assert followed(tmp_path, text) == set()
