"""Where a run's time went, from the last line of each job's log. The Snakefile imports this."""

import re
from collections import defaultdict
from pathlib import Path

_LAST_LINE = re.compile(r"^(\w+): [\d.]+ s, ([\d.]+) s CPU\n\Z", re.MULTILINE)


def report_times(logs: Path, since: float) -> str:
    """Write ``times.csv`` among the logs, a row a stage, and return its gist."""
    stages = defaultdict(list)
    for log in (log for log in logs.rglob("*.log") if log.stat().st_mtime >= since):
        if found := _LAST_LINE.search(log.read_text(encoding="utf-8", errors="replace")):
            stages[found[1]].append(float(found[2]))
    rows = sorted(((sum(each), len(each), name) for name, each in stages.items()), reverse=True)
    lines = [f"{name},{jobs},{seconds:.1f}\n" for seconds, jobs, name in rows]
    logs.mkdir(parents=True, exist_ok=True)
    (logs / "times.csv").write_text("".join(["stage,jobs,cpu_seconds\n", *lines]), encoding="utf-8")
    longest = "".join(f"{name} {seconds:.0f}, " for seconds, _, name in rows[:5])
    return f"CPU seconds: {longest}in all {sum(row[0] for row in rows):.0f}; see {logs}/times.csv"
