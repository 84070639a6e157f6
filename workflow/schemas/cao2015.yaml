# Joined to common.yaml, whose $defs it may use.
$defs:
  alpha: {type: [number, "null"], exclusiveMinimum: 1}
properties:
  faces:
    type: object
    additionalProperties: false
    properties:
      # Names of roles, data sets, layouts and methods are checked against their records.
      roles:
        type: object
        propertyNames: {type: string}
        additionalProperties: {type: [string, "null", boolean], minLength: 1, not: {const: true}}
      datasets:
        type: object
        # A name becomes a folder, and a word in job names.
        propertyNames: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [role, layout, path]
          properties:
            role: {$ref: "#/$defs/text"}
            layout: {$ref: "#/$defs/text"}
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
      bundled_repetitions: {$ref: "#/$defs/count"}
      scoring_unit: {enum: [faces, tracks]}
      features:
        type: object
        additionalProperties: false
        properties:
          pca_dimensions: {$ref: "#/$defs/count"}
          centre: {enum: [true, false, face]}
          intensity_pca: {type: boolean}
          unit_length: {type: boolean}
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
        propertyNames: {type: string}
        additionalProperties: {$ref: "#/$defs/arguments"}
      methods:
        type: object
        propertyNames: {type: string, pattern: "\\S"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [estimator]
          properties:
            estimator: {$ref: "#/$defs/text"}
            arguments: {$ref: "#/$defs/arguments"}
            views: {enum: [intensity, lbp, gabor, all]}
      sampling_numbers: {$ref: "#/$defs/counts"}
      more_sampling_numbers: {type: object, additionalProperties: {$ref: "#/$defs/counts"}}
      weights: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/weight"}}
      length_threshold: {$ref: "#/$defs/count"}
      readings:
        type: object
        additionalProperties: false
        properties:
          count: {type: integer, minimum: 4}
          repetitions: {$ref: "#/$defs/count"}
          bundled:
            type: object
            additionalProperties: false
            properties:
              every_reading: {type: boolean}
              per_track: {$ref: "#/$defs/count"}
              repetitions: {$ref: "#/$defs/count"}
      ablation:
        type: object
        additionalProperties: false
        properties:
          alpha_z: {type: array, uniqueItems: true, items: {type: number, exclusiveMinimum: 1}}
          alpha_e: {type: array, uniqueItems: true, items: {$ref: "#/$defs/alpha"}}
