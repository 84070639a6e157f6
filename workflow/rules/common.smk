"""Paths and helpers that every stage uses."""

from pairclust.core.sources import module_file, with_imports

RESULTS = config["results_dir"]
RAW = config["raw_dir"]
LOGS = f"{RESULTS}/logs"
WORK = f"{RESULTS}/work"
ENVIRONMENT = str(ROOT / "envs/pairclust.yaml")
BENCHMARKS = []


def code(script, *modules):
    """A job's source files: its script, modules that it loads by name, and all their imports."""
    files = [ROOT / "workflow/scripts" / script, *map(module_file, modules)]
    return [str(file) for file in with_imports(files)]


def reported(path, category, caption=None):
    """Put a file into `snakemake --report`. A caption names a file in workflow/report."""
    caption = shipped(f"workflow/report/{caption}") if str(caption).endswith(".rst") else None
    return report(path, caption=caption, category=category)


def figure_files(stem, caption=None, category=None):
    """A figure's outputs."""
    return {
        "pdf": f"{stem}.pdf",
        "png": reported(f"{stem}.png", category, caption),
        "csv": f"{stem}.csv",
    }


def shipped(name):
    """A file that comes with the workflow, wherever it is run from."""
    return str(ROOT / name)
