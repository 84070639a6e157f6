# Joined to common.yaml, whose $defs it may use.
$defs:
  alpha: {type: [number, "null"], exclusiveMinimum: 1}
properties:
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
