# Cao et al. 2015: its stages, and the targets that users name.

import time

from pairclust.papers.common.times import report_times

STARTED = time.time()


include: "functions.smk"
include: "data.smk"
include: "features.smk"
include: "clustering.smk"
include: "results.smk"


onsuccess:
    logger.warning(report_times(Path(LOGS), STARTED))


rule faces:
    input:
        FACE_RESULTS,


for number in TABLE_NUMBERS:

    rule:
        name:
            f"table{number}"
        input:
            paths(table_files(f"{RESULTS}/faces/table{number}")),
