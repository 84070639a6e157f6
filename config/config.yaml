# Every setting. Override some with --configfile FILE or --config KEY=VALUE.

# Every random draw derives from this.
seed: 2015
results_dir: results
raw_dir: data/raw
# A folder laid out as DIR/<data set>/<file>, which `fetch` copies from instead of downloading.
mirror: null
# dlib's face models, packed or not. With null, the user's cache.
models_dir: null

faces:
  # The data set of each role. With null, the best one that is present (data/README.md).
  # With false, none but your own.
  roles: {film: null, series: null, web: null}
  # Your own data sets, which join the tables of their role. For example:
  #   my-show: {role: series, layout: manifest, path: my-show/manifest.csv}
  # The layouts are manifest, mat (with an optional `tracks` table) and youtube. `per_track`
  # overrides the role's.
  datasets: {}
  # Your own methods, which join Tables III to V (docs/extending.md). For example:
  #   Mine: {estimator: "my_module:MyMethod", arguments: {depth: 3}, views: all}
  # `views` is intensity (the default), lbp, gabor or all.
  methods: {}
  # Faces sampled from each track.
  per_track: {film: 3, series: 5, web: 10}
  repetitions: 10
  # The bundled faces are simulated and decide no claim, so they get at most this many.
  bundled_repetitions: 2
  # What the scores count: faces, or tracks by their faces' majority.
  scoring_unit: faces
  features:
    # For LBP and Gabor; the rank of the faces caps it.
    pca_dimensions: 1536
    # Whether the intensity gets that PCA too.
    intensity_pca: false
    # true subtracts the mean face; face subtracts each face's own mean; false nothing.
    centre: true
    # Whether each face is then scaled to length 1.
    unit_length: true
    # magnitude or even-odd
    gabor_response: magnitude
  # Eq. (5). alpha_z and alpha_e set its lambdas (docs/faces.md); null drops Z or E. The solver is
  # fast or cvxpy.
  coding: {alpha_z: 5, alpha_e: 20, solver: fast}
  clustering:
    # The weights of must-links, cannot-links and the agreement of views, eq. (17).
    alpha: 1
    beta: 0.1
    gamma: 1
    n_sweeps: 5
    # k-means gets all views' embeddings (stacked) or the first.
    labels_from: stacked
    # CS-VFC by eq. (13) (regularised), or by eq. (7) (additive) with zeta and eta.
    link_form: regularised
    zeta: 1
    eta: 0.1
  # Arguments of each baseline's estimator, beyond its defaults (docs/methods.md). For example:
  #   HMRF-com: {n_init: 10}
  baselines: {}
  # Fig. 5.
  sampling_numbers: [3, 4, 5, 6, 7, 8, 9, 10]
  more_sampling_numbers: {youtube-6: [15, 20, 25, 30]}
  # Fig. 6.
  weights: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.5]
  # Fig. 7, in frames. It is lowered until the paper's share of false tracks is left.
  length_threshold: 30
  # A reading is one way to settle what the paper leaves open (docs/faces.md). The claims are tested
  # under `count` of them, raised until it can be balanced, on the tables' first `repetitions`.
  readings:
    count: 24
    repetitions: 5
    # On the bundled faces: whether any but the configured reading is run, and the most faces a
    # track and repetitions.
    bundled: {every_reading: false, per_track: 2, repetitions: 3}
  # The readings' values of alpha_z and alpha_e, besides 5 and 20.
  ablation: {alpha_z: [2.5, 20], alpha_e: [10, 40, null]}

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
  # whole genres set, the strategies on the digits, and the wrong answers.
  runs: {small: 20, counts: 200, large: 5, strategies: 3, noise: 10}
  # The digits decide no claim, so in place of the whole genres set they get at most this many.
  bundled_runs: 2
  # How many of those runs the other readings repeat, and ConstrainedSpectral does for Fig. 9.
  reading_runs: {small: 10, large: 3}
  default_method_runs: {small: 5, large: 2}
  # Your own methods, which join Figs. 7, 9 and 10. For example:
  #   Mine: {estimator: "my_module:MyMethod", arguments: {depth: 3}}
  methods: {}
  # The study of wrong answers. Its budget is a share of the questions after which two rules know
  # everything; `items` is the size of its sample of all genres.
  noise: {error_rates: [0.01, 0.02, 0.05, 0.1], budget_share: 0.75, items: 300}
  # Questions at which the 100-item sets are clustered, besides none, all 4,950 and, with two
  # classes, 99.
  two_class_budgets:
    [10, 20, 30, 40, 50, 60, 70, 80, 90, 99, 120, 140, 170, 200, 250, 300, 400, 600, 1000, 2000]
  three_class_budgets:
    [30, 60, 90, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300, 350, 400, 600, 1000, 2000]
  # For the whole genres set, as shares of the questions after which two rules know everything.
  # None, that end, and the budgets that stand for the paper's 50,000 are added.
  large_budget_shares: [0.15, 0.3, 0.45, 0.6, 0.8, 0.95]
  # Questions at which the strategies are compared on the digits, besides none.
  strategy_budgets: [25, 50, 75, 100, 200, 400, 800, 1200, 2000]

benchmark:
  # The timed pages run at this share of their sizes. Only 1 tests the targets.
  size: 1
  # Names from data/benchmark-sets.csv. With null, each page takes the sets listed for it there.
  datasets: null
  # Random pairs in the comparison with other tools, as multiples of the number of items.
  shares: [0.1, 0.5, 2]
  # Draws of pairs, shared by every tool.
  draws: 3
  # Draws of wrong, uneven and uncertain pairs; without k; and for the ablation.
  study_draws: 2
  draws_without_k: 1
  ablation_draws: 1
  # A data set of over 600 items gets this share of any of those draws, rounded up.
  share_on_large_sets: 0.33
  # Fewer for one tool on one data set, as in {digits: {metric-k-means: 1}}.
  fewer_draws: {}
  # CPU seconds after which one run of a tool is stopped.
  limit: 240
