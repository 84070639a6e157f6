import os
import shutil
import subprocess
import sys

from pairclust.core.sources import PACKAGE

RUN = """
import importlib, sys, numpy, pairclust
for name in sys.argv[1:]:
    importlib.import_module(name)
X = numpy.array([[0.0], [0.1], [5.0], [5.1], [9.0], [9.1]])
links = pairclust.Constraints(6, cannot_link=[(0, 2)])
print(pairclust.__file__, pairclust.CSCAP(3, sigma=1.0).fit(X, constraints=links).labels_)
"""


def test_compiled_code_runs_where_no_cache_can_be_written(tmp_path):
    copy = tmp_path / "pairclust"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    users = [
        file
        for file in copy.rglob("*.py")
        if {b"numba", b"compiled"} & set(file.read_bytes().split())
    ]
    names = [".".join(file.relative_to(tmp_path).with_suffix("").parts) for file in users]
    assert "pairclust.graphs.sparse_solver" in names
    # A file in a folder's place stops even root, whom permissions do not.
    for blocked in [tmp_path / "home", *(file.with_name("__pycache__") for file in users)]:
        blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    environment = os.environ | homes | {"PYTHONPATH": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", RUN, *names], env=environment, text=True)
    assert said.strip() == f"{copy / '__init__.py'} [0 0 1 1 2 2]"
