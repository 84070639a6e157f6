# Snakemake reads this by itself. A killed run resumes without further flags: its unfinished files
# are made again, and the Snakefile holds a lock that ends with the process.
rerun-incomplete: true
nolock: true
# The jobs are alike in what they need, so an integer program would only cost time.
scheduler: greedy
