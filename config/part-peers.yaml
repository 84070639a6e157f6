peers:
  # Single-view data sets of the comparison with other tools. The face sets are compared too.
  datasets: [digits, wine, orl, yale-b-8, blip10000-42]
  # Random pairs, as multiples of the number of items.
  shares: [0.1, 0.5, 2]
  # Draws of pairs, shared by every tool.
  draws: 10
  # A slow peer gets only the first few draws.
  fewer_draws:
    digits: {E2CP: 5, PCKMeans: 2, MPCKMeans: 2}
    orl: {PCKMeans: 5, MPCKMeans: 3}
    yale-b-8: {PCKMeans: 5, MPCKMeans: 5}
    blip10000-42: {scikit-learn: 3, E2CP: 1, PCKMeans: 1, MPCKMeans: 1}
  # CPU seconds after which one run of a peer is stopped.
  limit: 240
  # Draws on which our method also runs without being told k.
  draws_without_k: 2
  # The scale benchmark: items, features and classes. There are as many pairs as items.
  scale: {items: 100000, features: 128, classes: 20}
