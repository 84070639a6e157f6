"""The pages that join both papers, from made results."""

import re

import pytest

from pairclust.papers.common.claims import Claim, Test, claims_table, write_claims
from pairclust.papers.common.docs import write_docs
from pairclust.papers.common.markup import write_csv
from pairclust.papers.common.readings import Choice, design
from pairclust.papers.common.summary import all_verdicts, joined_claims, summary_page
from pairclust.papers.common.verdicts import readings_table

READINGS = design([Choice("width", ("narrow", "wide"))], 2)
DATA = "<b>my|set</b>"
README = """Mine.
<!-- verdicts -->
old verdicts
<!-- /verdicts -->
<!-- peers -->
old peers
<!-- /peers -->
"""


def claim(text, **gains):
    def tests(width):
        return [Test(DATA, "gain", "+3", [gains[width], gains[width] + 0.1], above=0)]

    return Claim(text, tests)


@pytest.fixture
def results(tmp_path):
    results = tmp_path / "results"
    for paper, claims in {
        "faces": [claim("Always", narrow=3, wide=4), claim("Never", narrow=-3, wide=-4)],
        "propagation": [claim("Sometimes", narrow=3, wide=-4)],
    }.items():
        (folder := results / paper).mkdir(parents=True)
        table = readings_table(claims, [(r, r.values["width"]) for r in READINGS])
        write_csv(table, folder / "readings.csv")
        write_claims(folder / "claims", claims_table(claims, "narrow"), paper, [])
        for name in ("readings", "figure3", "figure7"):
            (folder / f"{name}.png").write_text(f"{paper} {name}")
    (results / "claims.md").write_text(joined_claims(results))
    (results / "provenance.csv").write_text("kind,of,value\nversion,numpy,2\n")
    return results


def figures(results):
    return sorted(results.glob("*/figure*.png"))


def test_there_is_one_row_a_claim(results):
    found = all_verdicts(results)[["paper", "claim", "verdict", "readings_holding", "depends_on"]]
    assert found.to_numpy().tolist() == [
        ["Cao et al. 2015", "Always", "holds", 2, ""],
        ["Cao et al. 2015", "Never", "fails", 0, ""],
        ["Voiron et al. 2015", "Sometimes", "depends", 1, "width"],
    ]


def test_the_summary_opens_with_the_verdicts_and_needs_no_other_file(results):
    page = summary_page(results, figures(results))
    opening = page.partition("<main>")[0]
    assert re.findall(r">(\w+)</b><div>(\w+)", opening) == [
        ("holds", "Always"),
        ("fails", "Never"),
        ("depends", "Sometimes"),
    ]
    assert [address[:5] for address in re.findall(r'src="(.*?)"', page)] == ["data:"] * 6
    assert "<b>my" not in page


def test_the_docs_link_only_to_files_that_they_hold_and_show_no_faces(results):
    root = results.parent
    write_docs(root, results, figures(results), [])
    folder = root / "docs/results"
    linked = {
        address
        for page in folder.glob("*.md")
        for address in re.findall(r"!\[.*?\]\((.*?)\)", page.read_text())
    }
    assert linked == {str(file.relative_to(folder)) for file in folder.rglob("*.png")}
    assert len(linked) == 5
    assert "faces/figure3.png" not in linked


def test_the_readme_keeps_the_block_of_a_benchmark_that_was_not_run(results):
    root, readme = results.parent, results.parent / "README.md"
    readme.write_text(README)
    write_docs(root, results, [], [])
    first = readme.read_text()
    assert "| Sometimes | depends on width |" in first
    assert "old verdicts" not in first
    assert "old peers" in first

    (results / "benchmark").mkdir()
    for name in ("peers.md", "peers.readme.md", "peers-ari.png"):
        (results / "benchmark" / name).write_text("new peers\n")
    write_docs(root, results, [], [results / "benchmark/peers.md"])
    assert readme.read_text() == first.replace("old peers", "\nnew peers\n")
    copied = {file.name for file in (root / "docs/results/benchmark").iterdir()}
    assert copied == {"peers.md", "peers-ari.png"}
