from pathlib import Path


def closed(command, lines, options=""):
    Path("links.csv").write_text("\n".join(["a,b,relation", *lines]))
    outcome = command(f"propagate links.csv {options} -o closed.csv")
    return outcome, None if outcome.code else Path("closed.csv").read_text().split()[1:]


def test_rules_1_and_2(command):
    outcome, pairs = closed(command, ["p,q,must", "q,r,must", "r,s,cannot"])
    assert pairs == ["p,q,must", "p,r,must", "q,r,must", "p,s,cannot", "q,s,cannot", "r,s,cannot"]
    assert "Given 3, rule 1 added 1, rule 2 added 2, rule 3 added 0" in outcome.out


def test_rule_3_needs_k(command):
    lines = ["p,q,cannot", "q,r,cannot"]
    assert "p,r,must" not in closed(command, lines)[1]
    assert "p,r,must" in closed(command, lines, "-k 2")[1]


def test_a_k_that_is_too_small_shows_the_pairs(command):
    outcome, _ = closed(command, ["p,q,cannot", "q,r,cannot", "r,p,cannot"], "-k 2")
    assert "need more than 2 clusters" in outcome.err
    assert "q cannot-link r" in outcome.err


def test_an_empty_file(command):
    assert closed(command, [], "-k 2")[1] == []


def test_a_very_long_chain(command):
    chain = [f"n{i},n{i + 1},must" for i in range(20_000)]
    assert "200,010,000 pairs follow" in closed(command, chain)[0].err
    assert closed(command, chain, "--compact")[1] == [f"n0,n{i + 1},must" for i in range(20_000)]
    assert "19961 more" in closed(command, [*chain, "n0,n20000,cannot"])[0].err
