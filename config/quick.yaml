# Every stage in a few minutes, on bundled data. It checks the workflow, not the papers.

results_dir: results-quick

faces:
  roles: {film: orl-film, series: orl-series, web: orl-web}
  per_track: {film: 3, series: 2, web: 3}
  repetitions: 2
  features: {pca_dimensions: 128}
  sampling_numbers: [2, 3]
  weights: [0, 0.5, 1.5]
  readings: {count: 4, bundled: {every_reading: true}}
  ablation: {alpha_z: [20], alpha_e: [null]}

propagation:
  genres: digits
  max_items: 200
  equal_classes: {items: 260, classes: 26}
  cosc_starts: 2
  runs: {small: 2, counts: 10, large: 2, strategies: 2, noise: 2}
  default_method_runs: {small: 1, large: 1}
  noise: {error_rates: [0.02, 0.1], items: 100}
  two_class_budgets: [20, 60, 99, 300]
  three_class_budgets: [100, 200, 300]
  large_budget_shares: [0.4, 0.8]
  strategy_budgets: [25, 100, 250]

benchmark:
  size: 0.05
  datasets: [wine, orl-views]
  shares: [0.5]
  draws: 2
  draws_without_k: 1
