peers:
  datasets: [wine]
  shares: [0.5]
  draws: 2
  draws_without_k: 1
  scale: {items: 3000, features: 32, classes: 5}
