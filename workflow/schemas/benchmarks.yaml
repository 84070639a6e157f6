# Joined to common.yaml, whose $defs it may use.
properties:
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
