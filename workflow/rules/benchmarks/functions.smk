# The functions that this folder's rules call.


def peer_draws(wildcards):
    fewer = BENCHMARK["fewer_draws"].get(wildcards.task, {})
    fewer = fewer | {peer_names.OURS_WITHOUT_K: BENCHMARK["draws_without_k"]}
    return min(BENCHMARK["draws"], fewer.get(wildcards.peer, BENCHMARK["draws"]))


def peer_code(wildcards):
    is_ours = peer_names.PACKAGES[wildcards.peer] == "pairclust"
    return code("benchmarks/peer_scores.py", *(["methods.constrained_spectral"] if is_ours else []))


def benchmark_code(wildcards):
    presets = ["cast.embedding_preset", "cast.paper_preset"] if wildcards.name == "video" else []
    return code("benchmarks/pages.py", f"benchmarks.{MEASURES[wildcards.name][0]}", *presets)
