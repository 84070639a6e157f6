"""The scores under half of the readings, from the faces onwards."""

from functools import cache

from pairclust.papers.cao2015.arms import Repetitions
from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.cao2015.readings import reading_arms, reading_runs
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.common.job import Job, run


def face_readings(job: Job) -> None:
    name, given = job.wildcards.dataset, job.params
    by_column = job.wildcards.half == "by-column"
    arms = reading_arms(name, given.role, given.settings, by_column=by_column)
    runs = reading_runs(name, given.role, given.settings)
    plan = Repetitions(name, given.seed, runs, given.settings["length_threshold"])
    faces = read_faces(job.input.faces)
    scores = run_arms(arms, plan, faces, cache(Describer(faces)))
    scores.drop(columns="labels").to_csv(job.output[0], index=False)


run(globals())
