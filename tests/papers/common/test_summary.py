"""The pages that join both papers, from made results."""

import re
from types import SimpleNamespace

import pandas as pd
import pytest

from pairclust.papers.common.claim_figures import effects_figure
from pairclust.papers.common.claims import Claim, Effect, judge
from pairclust.papers.common.findings import Paper
from pairclust.papers.common.markup import write_table
from pairclust.papers.common.readings import Choice, design
from pairclust.papers.common.summary import claims_page, summary_page, write_docs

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
    def effects(width):
        return [Effect(DATA, pd.Series([gains[width], gains[width] + 0.1]), 3)]

    return Claim(text, "gain", effects)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    results, papers = tmp_path_factory.mktemp("run"), {}
    for name, claims in {
        "faces": [claim("Always", narrow=3, wide=4), claim("Never", narrow=-3, wide=-4)],
        "propagation": [claim("Sometimes", narrow=3, wide=-4)],
    }.items():
        (folder := results / name).mkdir()
        findings = judge(claims, [(r, r.values["width"]) for r in READINGS])
        papers[name] = Paper(name.title(), f"were tested on {DATA}.", "Two runs.", findings)
        files = {
            "paper": "paper",
            "tests": "claims.csv",
            "page": "claims.md",
            "csv": "readings.csv",
        }
        papers[name].write(SimpleNamespace(**{k: str(folder / v) for k, v in files.items()}))
    (results / "faces/figure3.png").write_text("faces")
    (results / "faces/figure3.md").write_text("Figure 3. Faces by cluster. Not ours to show.\n")
    cells = pd.DataFrame({"method": [DATA], "No-link": ["50"], "All-link": ["60"]})
    write_table(f"{results}/faces/table4", cells, cells, "Table IV. Each method. Percent.")
    effects_figure(results / "effects", {p.name: p.findings for p in papers.values()})
    (results / "claims.md").write_text(claims_page(results, papers))
    (results / "provenance.csv").write_text("kind,of,value\nversion,numpy,2\n")
    return results, papers, sorted(set(results.glob("*/*.md")) - set(results.glob("*/claims.md")))


def test_the_effects_have_a_row_for_each_claim_and_data_set(run):
    table = pd.read_csv(run[0] / "effects.csv")
    assert " ".join(table) == "paper claim dataset effect low high published verdict"
    assert table[["claim", "effect", "published", "verdict"]].to_numpy().tolist() == [
        ["Always", 3.55, 3, "holds"],
        ["Never", -3.45, 3, "fails"],
        ["Sometimes", -0.45, 3, "inconclusive"],
    ]


def test_the_summary_opens_with_the_verdicts_and_needs_no_other_file(run):
    page = summary_page(*run)
    assert re.findall(r"<li><strong>(.*?):</strong> (.*?)\.<", page.partition("<main>")[0]) == [
        ("Held", "Always"),
        ("Did not hold", "Never"),
        ("Depends on how the paper is read", "Sometimes (holds in 1 and fails in 1 of 2 readings)"),
    ]
    assert [address[:5] for address in re.findall(r'src="(.*?)"', page)] == ["data:"] * 4
    assert re.findall(r'href="#(.*?)"', page) == re.findall(r'<h2 id="(.*?)"', page) != []
    assert "<summary><p>Table IV. Each method</p>" in page
    assert '<td data-column="All-link">60' in page
    assert "<b>my" not in page


def test_a_warning_comes_before_all_else(run):
    results, papers, shown = run
    papers = papers | {"faces": papers["faces"]._replace(warning="They are simulated.")}
    page = summary_page(results, papers, shown)
    assert "What reproduced" not in page
    assert page.index("They are simulated.") < page.index("Held")


def test_the_docs_link_only_to_files_that_they_hold_and_show_no_faces(run, tmp_path):
    write_docs(tmp_path, *run, [])
    folder = tmp_path / "docs/results"
    linked = {
        address
        for page in folder.glob("*.md")
        for address in re.findall(r"!\[.*?\]\((.*?)\)", page.read_text())
    }
    assert linked == {str(file.relative_to(folder)) for file in folder.rglob("*.png")}
    assert linked == {"effects.png", "faces/readings.png", "propagation/readings.png"}


def test_the_readme_keeps_the_block_of_a_benchmark_that_was_not_run(run, tmp_path):
    (readme := tmp_path / "README.md").write_text(README)
    write_docs(tmp_path, *run, [])
    first = readme.read_text()
    assert "- **Did not hold:** Never." in first
    assert r"\<b\>my" in first
    assert "old verdicts" not in first
    assert "old peers" in first

    for name in ("peers.md", "peers.readme.md"):
        (tmp_path / name).write_text("new peers\n")
    write_docs(tmp_path, *run, [tmp_path / "peers.md"])
    assert readme.read_text() == first.replace("old peers", "\nnew peers\n")
    assert (tmp_path / "docs/results/benchmark/peers.md").read_text().endswith("new peers\n")
