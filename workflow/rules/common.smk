# The checked config, and the paths and helpers that every stage uses.

import time

from pairclust.core.sources import module_file, with_imports
from pairclust.papers.common.session import check_config, lock_for_life, report_times
from pairclust.papers.common.sources import sources

try:
    check_config(config, (ROOT / "workflow/schemas").glob("*.yaml"))
except ValueError as error:
    raise WorkflowError(str(error)) from None

STARTED = time.time()
RESULTS = config["results_dir"]
RAW = config["raw_dir"]
LOGS = f"{RESULTS}/logs"
WORK = f"{RESULTS}/work"
ENVIRONMENT = str(ROOT / "envs/pairclust.yaml")
# Each paper adds what the run says of its data at the start, and each data set's files.
DATA_NOTICES = []
DATA_FILES = {}


def code(script, *modules):
    """A job's source files: its script, the modules that it loads by name, and all their imports.

    A module is named as in `methods.subspace`, or is a Path.
    """
    files = [module if isinstance(module, Path) else module_file(module) for module in modules]
    return [str(file) for file in with_imports([ROOT / "workflow/scripts" / script, *files])]


def fetched_files(dataset):
    """A public data set's files; none unless all are there."""
    files = [Path(RAW, dataset, source.file) for source in sources() if source.dataset == dataset]
    return files if all(file.is_file() for file in files) else []


def shipped(name):
    """A file that comes with the workflow, wherever it is run from."""
    return str(ROOT / name)


def reported(path, caption):
    """Put a file into `snakemake --report`, under the name of its folder."""
    category = {"faces": "Video faces", "propagation": "Propagation"}.get(Path(path).parent.name)
    caption = shipped(f"workflow/report/{caption}.rst")
    return report(path, caption=caption, category=category or "All on one page")


def figure_files(stem):
    return {"pdf": f"{stem}.pdf", "png": reported(f"{stem}.png", "figure"), **page_files(stem)}


def table_files(stem):
    return {"csv": reported(f"{stem}.csv", "table"), "md": f"{stem}.md", "tex": f"{stem}.tex"}


def page_files(stem):
    return {"csv": f"{stem}.csv", "md": f"{stem}.md"}


def claim_files(paper):
    tests, page = page_files(f"{RESULTS}/{paper}/claims").values()
    own = {"tests": tests, "page": page, "paper": f"{WORK}/{paper}/findings.pickle"}
    return figure_files(f"{RESULTS}/{paper}/readings") | own


def paths(files):
    """Outputs as another rule's inputs, which take no flags."""
    return ["".join(file) for file in files.values()]
