# Joined to common.yaml, whose $defs it may use.
properties:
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
          noise: {$ref: "#/$defs/count"}
      bundled_runs: {$ref: "#/$defs/count"}
      reading_runs:
        type: object
        additionalProperties: false
        properties:
          small: {$ref: "#/$defs/count"}
          large: {$ref: "#/$defs/count"}
      default_method_runs:
        type: object
        additionalProperties: false
        properties:
          small: {type: integer, minimum: 0}
          large: {type: integer, minimum: 0}
      noise:
        type: object
        additionalProperties: false
        properties:
          error_rates:
            type: array
            minItems: 1
            items: {type: number, exclusiveMinimum: 0, maximum: 0.5}
          budget_share: {type: number, minimum: 0.1, maximum: 1}
          items: {type: integer, minimum: 100, maximum: 2000}
      methods:
        type: object
        propertyNames: {minLength: 1}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [estimator]
          properties:
            estimator: {$ref: "#/$defs/text"}
            arguments: {$ref: "#/$defs/arguments"}
      two_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
      three_class_budgets: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 4949}}
      large_budget_shares:
        type: array
        minItems: 1
        items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      strategy_budgets: {type: array, minItems: 1, items: {$ref: "#/$defs/count"}}
