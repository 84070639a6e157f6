"""What the Snakefile does around a run: check the config, hold a lock, and report the times."""

import fcntl
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from pairclust.core.names import suggestion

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


def check_config(config: Mapping[str, Any], schema_files: Iterable[Path]) -> None:
    """Raise one ``ValueError`` that names each wrong key."""
    schema: dict[str, Any] = {}
    for file in sorted(schema_files):
        for key, part in yaml.safe_load(file.read_text(encoding="utf-8")).items():
            schema[key] = schema.get(key, {}) | part if isinstance(part, dict) else part
    problems = [_described(error) for error in Draft202012Validator(schema).iter_errors(config)]
    if problems:
        raise ValueError(f"the config is not valid: {'; '.join(dict.fromkeys(problems))}")


def _described(error: ValidationError) -> str:
    place = "".join(f"{part}." for part in error.absolute_path)
    if error.validator != "additionalProperties" or not isinstance(error.schema, dict):
        return f"{place.rstrip('.') or 'at the top'}: {error.message}"
    known = error.schema["properties"]
    unknown = (str(key) for key in error.instance if key not in known)
    return "; ".join(f"{place}{key} is not a setting{suggestion(key, known)}" for key in unknown)


def lock_for_life(folder: Path) -> None:
    """One run at a time in a folder. Unlike Snakemake's lock, this one does not outlive a kill."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(folder / "lock", os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise SystemExit(f"error: another run is writing to {folder}") from None
    except OSError:
        pass  # Some cluster file systems have no locks.
