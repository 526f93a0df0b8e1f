"""`repro schema`: print the JSON Schema of a reference file."""

import json
from argparse import Namespace

from repro.harness.spec.schema import json_schema


def run(options: Namespace) -> int:
    """Print the schema."""
    print(json.dumps(json_schema(), indent=2))
    return 0
