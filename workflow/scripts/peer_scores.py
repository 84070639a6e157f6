from typing import TYPE_CHECKING

from pairclust.benchmarks.peer_scores import peer_scores
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    peer, params = snakemake.wildcards.peer, snakemake.params
    scores = peer_scores(peer, snakemake.input.task, params.draws, params.limit)
    scores.to_csv(snakemake.output[0], index=False)
