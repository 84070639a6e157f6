"""One tool on one task."""

from pairclust.benchmarks.peer_scores import peer_scores as score_tool
from pairclust.papers.common.job import Job, run


def peer_scores(job: Job) -> None:
    peer, params = job.wildcards.peer, job.params
    scores = score_tool(peer, job.input.task, params.draws, params.limit)
    scores.to_csv(job.output[0], index=False)


run(globals())
