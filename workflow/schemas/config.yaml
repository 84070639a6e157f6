$schema: "https://json-schema.org/draft/2020-12/schema"
description: The workflow's settings. config/config.yaml explains each and gives its default.
$defs:
  count: {type: integer, minimum: 1}
  counts: {type: array, uniqueItems: true, items: {$ref: "#/$defs/count"}}
  weight: {type: number, minimum: 0}
  alpha: {type: [number, "null"], exclusiveMinimum: 1}
  text: {type: string, minLength: 1}
  text_or_null: {type: [string, "null"], minLength: 1}
  arguments: {type: object}
type: object
additionalProperties: false
properties:
  seed: {type: integer, minimum: 0}
  results_dir: {$ref: "#/$defs/text"}
  raw_dir: {$ref: "#/$defs/text"}
  mirror: {$ref: "#/$defs/text_or_null"}
  models_dir: {$ref: "#/$defs/text_or_null"}

  faces:
    type: object
    additionalProperties: false
    properties:
      roles:
        type: object
        additionalProperties: false
        properties:
          film: {$ref: "#/$defs/text_or_null"}
          series: {$ref: "#/$defs/text_or_null"}
          web: {$ref: "#/$defs/text_or_null"}
      datasets:
        type: object
        # A name becomes a folder, and a word in job names.
        propertyNames: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [role, layout, path]
          properties:
            role: {enum: [film, series, web]}
            layout: {enum: [manifest, mat, youtube]}
            path: {$ref: "#/$defs/text"}
            tracks: {$ref: "#/$defs/text"}
            per_track: {$ref: "#/$defs/count"}
      per_track:
        type: object
        additionalProperties: false
        properties:
          film: {$ref: "#/$defs/count"}
          series: {$ref: "#/$defs/count"}
          web: {$ref: "#/$defs/count"}
      repetitions: {$ref: "#/$defs/count"}
      features:
        type: object
        additionalProperties: false
        properties:
          pca_dimensions: {$ref: "#/$defs/count"}
          centre: {type: boolean}
          gabor_response: {enum: [magnitude, even-odd]}
      coding:
        type: object
        additionalProperties: false
        properties:
          alpha_z: {$ref: "#/$defs/alpha"}
          alpha_e: {$ref: "#/$defs/alpha"}
          solver: {enum: [fast, cvxpy]}
      clustering:
        type: object
        additionalProperties: false
        properties:
          alpha: {$ref: "#/$defs/weight"}
          beta: {$ref: "#/$defs/weight"}
          gamma: {$ref: "#/$defs/weight"}
          n_sweeps: {type: integer, minimum: 0}
          labels_from: {enum: [stacked, first]}
          link_form: {enum: [regularised, additive]}
          zeta: {$ref: "#/$defs/weight"}
          eta: {$ref: "#/$defs/weight"}
      baselines:
        type: object
        additionalProperties: false
        properties:
          CSC: {$ref: "#/$defs/arguments"}
          CSC-AP: {$ref: "#/$defs/arguments"}
          MI-VFC: {$ref: "#/$defs/arguments"}
          ULDML: {$ref: "#/$defs/arguments"}
          HMRF-com: {$ref: "#/$defs/arguments"}
      sampling_numbers: {$ref: "#/$defs/counts"}
      more_sampling_numbers: {type: object, additionalProperties: {$ref: "#/$defs/counts"}}
      weights: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/weight"}}
      length_threshold: {$ref: "#/$defs/count"}
      ablation:
        type: object
        additionalProperties: false
        properties:
          alpha_z: {type: array, uniqueItems: true, items: {type: number, exclusiveMinimum: 1}}
          alpha_e: {type: array, uniqueItems: true, items: {$ref: "#/$defs/alpha"}}

  propagation:
    type: object
    additionalProperties: false
    properties:
      genres: {type: [string, "null"], minLength: 1}
      three_genres: {type: array, items: {type: string}, minItems: 3, maxItems: 3, uniqueItems: true}
      max_items: {type: [integer, "null"], minimum: 100}
      rings:
        type: object
        minProperties: 2
        maxProperties: 6
        additionalProperties:
          type: array
          minItems: 2
          maxItems: 2
          items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0}}
      equal_classes:
        type: object
        additionalProperties: false
        properties:
          items: {type: integer, minimum: 2}
          classes: {type: integer, minimum: 2}
      n_neighbors: {$ref: "#/$defs/count"}
      cosc_starts: {$ref: "#/$defs/count"}
      runs:
        type: object
        additionalProperties: false
        properties:
          small: {$ref: "#/$defs/count"}
          counts: {$ref: "#/$defs/count"}
          large: {$ref: "#/$defs/count"}
          strategies: {$ref: "#/$defs/count"}
      two_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
      three_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
      large_budget_shares:
        type: array
        minItems: 1
        items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      strategy_budgets: {type: array, minItems: 1, items: {$ref: "#/$defs/count"}}

  benchmark:
    type: object
    additionalProperties: false
    properties:
      size: {type: number, minimum: 0.05, maximum: 1}
      datasets:
        type: array
        uniqueItems: true
        minItems: 1
        items: {enum: [digits, wine, orl, yale-b-8, blip10000-42]}
      shares: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/weight"}}
      draws: {$ref: "#/$defs/count"}
      fewer_draws:
        type: object
        additionalProperties:
          type: object
          propertyNames: {enum: [scikit-learn, E2CP, PCKMeans, MPCKMeans, mvlearn]}
          additionalProperties: {$ref: "#/$defs/count"}
      limit: {type: number, exclusiveMinimum: 0}
      draws_without_k: {$ref: "#/$defs/count"}
