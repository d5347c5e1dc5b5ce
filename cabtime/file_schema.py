"""JSON Schemas of the files as people write them, for an editor to complete and check."""

import inspect
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema


class AsWritten(GenerateJsonSchema):
    """Pydantic describes a value once it has been read. A file may also give it in short."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        whole = super().function_before_schema(schema)
        if inspect.ismethod(schema["function"]["function"]):  # a table's own check, which spells nothing out
            return whole
        # One value stands for a list of one, and a name or a path for a table.
        return {"anyOf": [whole, whole.get("items", {"type": "string"})]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(model: Any, kind: str) -> JsonSchemaValue:
    schema = TypeAdapter(model).json_schema(schema_generator=AsWritten)
    return {"$schema": AsWritten.schema_dialect} | schema | {"title": f"Cabtime {kind}"}
