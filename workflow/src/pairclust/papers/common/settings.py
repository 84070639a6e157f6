"""The workflow's config against its schema, which each subject's file adds to."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from pairclust.core.names import suggestion


def check_config(config: Mapping[str, Any], schema_files: Iterable[Path]) -> None:
    """Raise one ``ValueError`` that names each wrong key."""
    schema: dict[str, Any] = {}
    for file in sorted(schema_files):
        for key, part in yaml.safe_load(file.read_text(encoding="utf-8")).items():
            schema[key] = schema.get(key, {}) | part if isinstance(part, dict) else part
    problems = [_described(error) for error in Draft202012Validator(schema).iter_errors(config)]
    if problems:
        raise ValueError(f"the config is not valid: {'; '.join(dict.fromkeys(problems))}")


def _described(error: ValidationError) -> str:
    place = "".join(f"{part}." for part in error.absolute_path)
    if error.validator != "additionalProperties" or not isinstance(error.schema, dict):
        return f"{place.rstrip('.') or 'at the top'}: {error.message}"
    known = error.schema["properties"]
    unknown = (str(key) for key in error.instance if key not in known)
    return "; ".join(f"{place}{key} is not a setting{suggestion(key, known)}" for key in unknown)
