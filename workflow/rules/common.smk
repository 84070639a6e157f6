"""Paths and helpers that every stage uses."""

from pairclust.core.sources import module_file, with_imports

RESULTS = config["results_dir"]
RAW = config["raw_dir"]
LOGS = f"{RESULTS}/logs"
WORK = f"{RESULTS}/work"
ENVIRONMENT = str(ROOT / "envs/pairclust.yaml")


def code(script, *modules):
    """A job's source files: its script, modules that it loads by name, and all their imports."""
    files = [ROOT / "workflow/scripts" / script, *map(module_file, modules)]
    return [str(file) for file in with_imports(files)]


def figure_files(stem):
    """A figure's outputs; the picture goes into `snakemake --report`."""
    return {"pdf": f"{stem}.pdf", "png": f"{stem}.png", "csv": f"{stem}.csv"}


def shipped(name):
    """A file that comes with the workflow, wherever it is run from."""
    return str(ROOT / name)
