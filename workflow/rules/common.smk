# The checked config, and the paths and helpers that every stage uses.

from pairclust.core.sources import module_file, with_imports
from pairclust.papers.common.run_lock import lock_for_life
from pairclust.papers.common.settings import check_config

try:
    check_config(config, ROOT / "workflow/schemas/config.yaml")
except ValueError as error:
    raise WorkflowError(str(error)) from None

RESULTS = config["results_dir"]
RAW = config["raw_dir"]
LOGS = f"{RESULTS}/logs"
WORK = f"{RESULTS}/work"
ENVIRONMENT = str(ROOT / "envs/pairclust.yaml")


def code(script, *modules):
    """A job's source files: its script, modules that it loads by name, and all their imports."""
    files = [ROOT / "workflow/scripts" / script, *map(module_file, modules)]
    return [str(file) for file in with_imports(files)]


def shipped(name):
    """A file that comes with the workflow, wherever it is run from."""
    return str(ROOT / name)


def reported(path, caption):
    """Put a file into `snakemake --report`, under the name of its folder."""
    category = {"faces": "Video faces", "propagation": "Propagation"}.get(Path(path).parent.name)
    caption = shipped(f"workflow/report/{caption}.rst")
    return report(path, caption=caption, category=category or "All on one page")


def figure_files(stem):
    return {"pdf": f"{stem}.pdf", "png": reported(f"{stem}.png", "figure"), "csv": f"{stem}.csv"}


def table_files(stem):
    return {"csv": reported(f"{stem}.csv", "table"), "md": f"{stem}.md", "tex": f"{stem}.tex"}


def page_files(stem):
    return {"csv": f"{stem}.csv", "md": f"{stem}.md"}


def paths(files):
    """Outputs as another rule's inputs, which take no flags."""
    return ["".join(file) for file in files.values()]
