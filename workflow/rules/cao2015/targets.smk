# Cao et al. 2015: its stages, and the targets that users name.


include: "functions.smk"
include: "data.smk"
include: "features.smk"
include: "clustering.smk"
include: "results.smk"


rule faces:
    input:
        FACE_RESULTS,


for number in TABLE_NUMBERS:

    rule:
        name:
            f"table{number}"
        input:
            paths(table_files(f"{RESULTS}/faces/table{number}")),
