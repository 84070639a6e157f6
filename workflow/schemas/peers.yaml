$schema: "https://json-schema.org/draft/2020-12/schema"
description: The comparison with other tools, and the default method's scale benchmark.
type: object
additionalProperties: false
required: [datasets, shares, draws, fewer_draws, limit, draws_without_k, scale]
properties:
  datasets:
    type: array
    uniqueItems: true
    minItems: 1
    items: {enum: [digits, wine, orl, yale-b-8, blip10000-42]}
  shares: {type: array, minItems: 1, uniqueItems: true, items: {type: number, minimum: 0}}
  draws: {type: integer, minimum: 1}
  fewer_draws:
    type: object
    additionalProperties:
      type: object
      propertyNames: {enum: [scikit-learn, E2CP, PCKMeans, MPCKMeans, mvlearn]}
      additionalProperties: {type: integer, minimum: 1}
  limit: {type: number, exclusiveMinimum: 0}
  draws_without_k: {type: integer, minimum: 1}
  scale:
    type: object
    additionalProperties: false
    required: [items, features, classes]
    properties:
      items: {type: integer, minimum: 1000}
      features: {type: integer, minimum: 1}
      classes: {type: integer, minimum: 2, maximum: 100}
