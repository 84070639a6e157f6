propagation:
  # The genres data set: blip10000, blip10000-42, digits, or a folder of raw_dir that is laid out
  # as blip10000. With null, the first of those three that is present.
  genres: null
  # The genres of the 100-video set. The digits take 3, 5 and 8.
  three_genres: [health, documentary, literature]
  # Take a random sample of this many items from the genres and the digits; null takes all.
  max_items: null
  # The two-class sets, hardest first: the inner and outer radius of each class.
  rings:
    mixed: [[0, 1], [0, 1]]
    overlapping: [[0, 0.65], [0.4, 1]]
    touching: [[0, 0.55], [0.55, 1]]
    apart: [[0, 0.45], [0.65, 1]]
    far apart: [[0, 0.25], [0.9, 1]]
  # Labels without features, on which rule 3's saving is counted at the paper's size.
  equal_classes: {items: 5197, classes: 26}
  # Neighbours of each item in the graph.
  n_neighbors: 5
  # COSC's starts; its authors use 10. Time grows in step with it.
  cosc_starts: 10
  # Runs of each study: the 100-item sets, the counts of known pairs (which cluster nothing), the
  # whole genres set, and the strategies on the digits.
  runs: {small: 20, counts: 200, large: 5, strategies: 5}
  # Questions at which the 100-item sets are clustered, besides none and all 4,950.
  two_class_budgets:
    [10, 20, 30, 40, 50, 60, 70, 80, 90, 99, 120, 140, 170, 200, 250, 300, 400, 600, 1000, 2000]
  three_class_budgets:
    [30, 60, 90, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300, 350, 400, 600, 1000, 2000]
  # For the whole genres set, as shares of the questions after which two rules know everything.
  # None, that end, 0.37% of all pairs and, if it comes before the end, 50,000 are added.
  large_budget_shares: [0.15, 0.3, 0.45, 0.6, 0.8, 0.95]
  # Questions at which the strategies are compared on the digits, besides none.
  strategy_budgets: [25, 50, 75, 100, 200, 400, 800, 1200, 2000]
