"""From raw files to faces and tracks."""

from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.store import save_faces
from pairclust.papers.common.job import Job, run


def face_data(job: Job) -> None:
    given = job.params
    faces = load_faces(job.wildcards.dataset, given.raw_dir, given.seed, given.spec)
    save_faces(faces, job.output[0])
    print(f"{len(faces.labels)} faces, {len(set(faces.tracks))} tracks, {len(faces.people)} people")


run(globals())
