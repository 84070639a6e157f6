seed: 2015
results_dir: results
raw_dir: data/raw
mirror: null
