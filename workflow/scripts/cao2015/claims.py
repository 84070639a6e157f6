"""Cao's claims, judged across the readings."""

from pairclust.papers.cao2015.claims import CLAIMS, Scores
from pairclust.papers.cao2015.data.catalogue import is_simulated
from pairclust.papers.cao2015.figures.captions import samples_of_readings
from pairclust.papers.cao2015.readings import face_readings
from pairclust.papers.cao2015.scores import printed_scores, read_published, read_scores
from pairclust.papers.common.claims import judge
from pairclust.papers.common.findings import Paper
from pairclust.papers.common.job import Job, run

_ABOUT = (
    "cluster video faces, linking those in one track and separating those in one frame. Their "
    "method, CMVFC, uses the links in two steps, on three descriptors of each face."
)
_SIMULATED = (
    "The face tracks of {} are simulated. They show that the workflow runs, and have no vote on "
    "Cao's claims. The fetch target downloads real ones."
)


def face_claims(job: Job) -> None:
    scores, roles = read_scores(job.input.readings), job.params.roles
    printed = printed_scores(read_published(job.input.published, roles))
    scored = [
        (reading, Scores(scores[scores["reading"] == reading.name], printed))
        for reading in face_readings(job.params.settings)
    ]
    simulated = ", ".join(filter(is_simulated, roles))
    real = ", ".join(name for name in roles if not is_simulated(name))
    about = f"{_ABOUT} Tested on {real}." if real else _ABOUT
    warning = _SIMULATED.format(simulated) if simulated else ""
    samples = samples_of_readings(scores)
    Paper("Cao et al. 2015", about, samples, judge(CLAIMS, scored), warning).write(job.output)


run(globals())
