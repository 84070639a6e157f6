# The functions of ../face_results.smk.


def of_each(name, datasets=FACE_SETS):
    return [f"{WORK}/faces/{dataset}/{name}" for dataset in datasets]


def face_scores(study, methods=None, datasets=FACE_SETS):
    return [
        f"{WORK}/faces/{dataset}/scores/{study}/{method}.csv"
        for dataset in datasets
        for method in methods or STUDY_METHODS[study]
    ]


def table_scores(wildcards):
    if role := TABLE_ROLES.get(wildcards.number):
        return face_scores(
            "links", datasets=[name for name in FACE_SETS if FACE_SETS[name] == role]
        )
    return face_scores("steps", ["CS-VFC" if wildcards.number == "1" else "CMVFC"])
