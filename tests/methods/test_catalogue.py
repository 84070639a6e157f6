import subprocess
import sys

import numpy as np
import pytest

import pairclust
from pairclust import Constraints
from pairclust.methods.catalogue import BUILT_IN, find_method

X = np.array([[0.0], [0.1], [5.0], [5.1]])
LINKS = Constraints(4, must_link=[(0, 1)])
MINE = """
from sklearn.cluster import KMeans

class Mine:
    def __init__(self, n_clusters=8, depth=1, random_state=None):
        self.given = n_clusters, depth, random_state

    def fit(self, X, y=None, constraints=None):
        from helper import LABELS
        X[:] = 0
        self.links, self.labels_ = constraints, LABELS

class Fixed:
    def __init__(self, labels):
        self.labels = labels

    def fit(self, X):
        self.labels_ = self.labels

class Child(KMeans):
    def __init__(self, depth=1, **options):
        super().__init__(**options)
        self.depth = depth

class NoFit:
    pass
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "helper.py").write_text("LABELS = [7, 7, 9, 9]")
    (tmp_path / "broken.py").write_text("import not_installed_anywhere")
    (tmp_path / "json.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    return tmp_path


@pytest.mark.parametrize("method", BUILT_IN.values(), ids=BUILT_IN)
def test_a_record_agrees_with_its_class(method):
    estimator = method.load()
    assert estimator is getattr(pairclust, method.name)
    assert (method.several_views, method.finds_k) == (estimator._multi_view, estimator._finds_k)
    assert method.source_files() == [sys.modules[estimator.__module__].__file__]
    assert all(find_method(name.lower()) is method for name in (method.name, *method.aliases))


def test_the_catalogue_loads_no_heavy_library():
    code = (
        "import sys; from pairclust.methods.catalogue import find_method;"
        "find_method('cosc').source_files(); print({'numpy', 'numba'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_own_method_gets_k_the_seed_and_the_pairs_and_changes_neither_rows_nor_path(folder):
    path, rows = list(sys.path), X.copy()
    method = find_method("mine:Mine")
    model = method.build(2, 5, {"depth": 3})
    assert method.fit(model, rows, LINKS).tolist() == [0, 0, 1, 1]
    assert (model.given, model.links) == ((2, 3, 5), LINKS)
    assert method.own and method.uses_pairs and not method.finds_k
    assert method.source_files() == [str(folder / "helper.py"), str(folder / "mine.py")]
    assert (rows == X).all() and sys.path == path


@pytest.mark.parametrize("name", ["sklearn.cluster:KMeans", "mine:Child"])
def test_a_plain_clusterer_runs_without_pairs(folder, name):
    method = find_method(name)
    labels = method.fit(method.build(2, 0), X, LINKS)
    assert not method.uses_pairs and labels[0] == labels[1] != labels[2] == labels[3]
    with pytest.raises(ValueError, match="a list of 2 views"):
        method.fit(method.build(2, 0), [X, X], LINKS)


def test_a_folder_that_an_own_module_adds_to_the_path_stays(folder):
    (folder / "adding.py").write_text("import sys; sys.path.append('lib')\n" + MINE)
    path = list(sys.path)
    find_method("adding:Mine")
    assert sys.path == [*path, "lib"]


def test_the_sources_of_a_package_follow_relative_imports(folder):
    (folder / "lab").mkdir()
    (folder / "lab/new.py").write_text("from . import steps\n" + MINE)
    (folder / "lab/steps.py").write_text("")
    (folder / "lab/unused.py").write_text("")
    expected = [str(folder / name) for name in ("helper.py", "lab/new.py", "lab/steps.py")]
    assert find_method("lab.new:Mine").source_files() == expected


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("cmvf", {}, "did you mean CMVFC"),
        ("COSC", {"n_neighbors": 0}, "n_neighbors must be"),
        ("nowhere:Mine", {}, "no module 'nowhere'"),
        ("mine.py:Mine", {}, "must be module:Class"),
        ("broken:Mine", {}, "importing broken failed.*not_installed_anywhere"),
        ("json:Mine", {}, "hides .*json.py"),
        ("mine:mine", {}, "no class 'mine' .did you mean Mine"),
        ("mine:NoFit", {}, "no fit method"),
        ("mine:Mine", {"dept": 1}, "no setting 'dept' .did you mean depth"),
        ("mine:Mine", {"n_clusters": 1}, "no setting 'n_clusters'"),
        ("mine:Fixed", {}, "missing 1 required"),
        ("sklearn.cluster:KMeans", {"init": "none"}, "'init' parameter"),
    ],
)
def test_a_wrong_name_or_argument_is_refused_before_fitting(folder, name, arguments, message):
    with pytest.raises(ValueError, match=message):
        find_method(name).build(2, 0, arguments)


@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 1, 0.5], [0, 0, 1, np.nan], list("aabb"), None])
def test_wrong_labels_are_refused(folder, labels):
    method = find_method("mine:Fixed")
    with pytest.raises(ValueError, match="must give"):
        method.fit(method.build(None, 0, {"labels": labels}), X, LINKS)


def test_noise_keeps_its_label_with_a_warning(folder):
    method = find_method("mine:Fixed")
    with pytest.warns(UserWarning, match="left 1 items in no cluster"):
        labels = method.fit(method.build(2, 0, {"labels": [3, -1, 5, 5]}), X, LINKS)
    assert labels.tolist() == [0, -1, 1, 1]
