import subprocess
import sys

PROGRAM = """
import sys
from pairclust.cli.startup import import_sklearn

import_sklearn()
assert "scipy.stats" not in sys.modules
from sklearn.utils.fixes import scipy  # As scikit-learn reaches it.
from scipy.stats import rankdata

assert scipy.stats.mode([1, 2, 2]).mode == 2 and scipy.stats.rankdata is rankdata
"""


def test_scipy_stats_is_put_off_and_still_works():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
