"""usage: check-schema.py SCHEMA DOCUMENT...: each document follows the schema, which leaves none of its members out."""
import json, sys
import jsonschema

def closed(node):
    """The published schema allows members that it does not know. This one does not."""
    if isinstance(node, dict):
        node = {key: closed(value) for key, value in node.items()}
        if node.get("type") in ("object", ["object", "null"]):
            node["unevaluatedProperties"] = False
    return node

validator = jsonschema.Draft202012Validator(closed(json.load(open(sys.argv[1]))))
validator.check_schema(validator.schema)
for path in sys.argv[2:]:
    document = json.load(open(path))
    validator.validate(document)
    assert not validator.is_valid(document | {"undescribed": 1})
