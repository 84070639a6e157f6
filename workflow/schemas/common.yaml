$schema: "https://json-schema.org/draft/2020-12/schema"
description: >-
  The settings of the whole workflow. The other files here add their `properties` and `$defs`.
  config/config.yaml explains each setting and gives its default.
$defs:
  count: {type: integer, minimum: 1}
  counts: {type: array, uniqueItems: true, items: {$ref: "#/$defs/count"}}
  weight: {type: number, minimum: 0}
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
