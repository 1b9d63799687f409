"""Each schema stands alone, so that one file is enough to validate with."""

import json
from collections import defaultdict

from tests.support import ROOT


def test_a_definition_means_the_same_in_every_output_s_schema():
    spellings = defaultdict(list)
    for path in (ROOT / "schemas").glob("*.schema.json"):
        for name, definition in json.loads(path.read_text()).get("$defs", {}).items():
            spellings[name] += [definition] * (path.name != "spec.schema.json")
    shared = {name: found for name, found in spellings.items() if len(found) > 1}
    assert shared
    assert [name for name, found in shared.items() if found != found[:1] * len(found)] == []
