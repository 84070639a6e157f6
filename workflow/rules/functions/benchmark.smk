# The functions of ../benchmark.smk.


def benchmark_code(wildcards):
    presets = ["cast.embedding_preset", "cast.paper_preset"] if wildcards.name == "video" else []
    return code("benchmark.py", f"benchmarks.{MEASURES[wildcards.name][0]}", *presets)
