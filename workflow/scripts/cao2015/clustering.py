"""The scores of one job's arms."""

from pairclust.papers.cao2015.graphs import stored_features
from pairclust.papers.cao2015.protocol import Repetitions
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.common.job import Job, run, stored


def face_clustering(job: Job) -> None:
    files, given = job.input, job.params
    plan = Repetitions(job.wildcards.dataset, given.seed, given.runs)
    data = stored(files.samples), stored_features(files.raw, files.views), stored(files.graphs)
    run_arms(given.arms, plan, *data).to_csv(job.output[0], index=False)


run(globals())
