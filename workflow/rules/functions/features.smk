# The functions of ../features.smk.


def length_threshold(wildcards):
    return FACES["length_threshold"] if wildcards.draws == "errors" else None
