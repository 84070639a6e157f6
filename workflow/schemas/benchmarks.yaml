# Joined to common.yaml, whose $defs it may use.
properties:
  benchmark:
    type: object
    additionalProperties: false
    properties:
      size: {type: number, minimum: 0.05, maximum: 1}
      datasets:
        type: [array, "null"]
        uniqueItems: true
        minItems: 1
        items: {type: string}
      shares: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/weight"}}
      draws: {$ref: "#/$defs/count"}
      fewer_draws:
        type: object
        additionalProperties:
          type: object
          additionalProperties: {$ref: "#/$defs/count"}
      limit: {type: number, exclusiveMinimum: 0}
      draws_without_k: {$ref: "#/$defs/count"}
      study_draws: {$ref: "#/$defs/count"}
      ablation_draws: {$ref: "#/$defs/count"}
      share_on_large_sets: {type: number, exclusiveMinimum: 0, maximum: 1}
