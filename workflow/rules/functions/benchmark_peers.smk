# The functions of ../benchmark_peers.smk.


def peer_draws(wildcards):
    fewer = BENCHMARK["fewer_draws"].get(wildcards.task, {})
    fewer = fewer | {peer_names.OURS_WITHOUT_K: BENCHMARK["draws_without_k"]}
    return min(BENCHMARK["draws"], fewer.get(wildcards.peer, BENCHMARK["draws"]))


def peer_code(wildcards):
    is_ours = peer_names.PACKAGES[wildcards.peer] == "pairclust"
    return code("peer_scores.py", *(["methods.constrained_spectral"] if is_ours else []))
