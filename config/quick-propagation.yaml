propagation:
  genres: digits
  max_items: 200
  equal_classes: {items: 260, classes: 26}
  cosc_starts: 2
  runs: {small: 2, counts: 10, large: 2, strategies: 2}
  two_class_budgets: [20, 60, 99, 300]
  three_class_budgets: [100, 200, 300]
  large_budget_shares: [0.4, 0.8]
  strategy_budgets: [25, 100, 250]
