import os
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pairclust.files.labels import read_clusters, write_labels
from pairclust.files.links import read_links, write_links
from pairclust.files.tables import write_table
from saved_views import read_one

ODD = (
    st.text("a1 ,;|\t\r\n\"'=-#\x0c\x85\u2028é", min_size=1, max_size=5).map(str.strip).filter(bool)
)


@settings(max_examples=20)
@given(st.lists(ODD, min_size=2, max_size=4, unique=True), st.sampled_from(["csv", "tsv"]))
@example(["a\rb", "a\r\nb", "a\nb"], "csv")
@example(["NA", "#N/A", "=1+1", "'=x", "007"], "xlsx")
@example(["a\rb", "=1+1", "007"], "parquet")
@example(["a\rb", "id"], "csv.gz")
def test_odd_ids_survive_the_trip_out_and_back(tmp_path_factory, ids, suffix):
    path = tmp_path_factory.getbasetemp() / f"trip.{suffix}"
    write_labels(path, ids, range(len(ids)))
    assert read_one(path).ids == ids
    assert read_clusters(path, ids) == [str(row) for row in range(len(ids))]
    write_links(path, [(0, 1, "must")], ids)
    assert read_links(path, ids).must_link.tolist() == [[0, 1]]


def test_a_link_is_written_through_and_the_mode_is_kept(tmp_path):
    link, real = tmp_path / "link.csv", tmp_path / "store" / "real"
    link.symlink_to("store/real")
    write_table(link, ["x"], [[1]])
    real.chmod(0o600)
    write_table(link, ["x"], [[2]])
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "x\n2\n",
        0o600,
    )


def test_a_failure_leaves_the_old_file_and_names_it(tmp_path):
    def rows():
        yield [2]
        raise OSError(28, "No space left on device")

    write_table(tmp_path / "out.csv", ["x"], [[1]])
    with pytest.raises(OSError, match=r"No space.*/out\.csv"):
        write_table(tmp_path / "out.csv", ["x"], rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x\n1\n"]


def test_a_pipe_is_written_into():
    outlet, inlet = os.pipe()
    write_table(Path(f"/dev/fd/{inlet}"), ["x"], [[1]])
    os.close(inlet)
    with os.fdopen(outlet) as pipe:
        assert pipe.read() == "x\n1\n"
