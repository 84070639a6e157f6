description: Voiron's experiments
type: object
additionalProperties: false
required:
  - genres
  - three_genres
  - max_items
  - rings
  - equal_classes
  - n_neighbors
  - cosc_starts
  - runs
  - two_class_budgets
  - three_class_budgets
  - large_budget_shares
  - strategy_budgets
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
    required: [items, classes]
    properties:
      items: {type: integer, minimum: 2}
      classes: {type: integer, minimum: 2}
  n_neighbors: {type: integer, minimum: 1}
  cosc_starts: {type: integer, minimum: 1}
  runs:
    type: object
    additionalProperties: false
    required: [small, counts, large, strategies]
    properties:
      small: {type: integer, minimum: 1}
      counts: {type: integer, minimum: 1}
      large: {type: integer, minimum: 1}
      strategies: {type: integer, minimum: 1}
  two_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
  three_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
  large_budget_shares:
    type: array
    minItems: 1
    items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  strategy_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1}}
