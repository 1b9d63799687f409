"""Tells specs from other YAML. Every YAML file of a project passes here, so it imports little."""

import json
import re
from pathlib import Path

_BYTES_READ = 1_000_001  # all of any spec within the size limit
_KEY_AT_THE_MARGIN = re.compile(r"""(?:\A|[\r\n])["']?qspec["']?\s*:""")


def is_spec(path: Path) -> bool:
    """Whether a file has a top-level `qspec` key, however broken the rest of it is."""
    try:
        with path.open("rb") as file:
            data = file.read(_BYTES_READ)
    except OSError:
        return True  # it may be one, and loading it will say what is wrong
    text = data.decode(json.detect_encoding(data), "replace")
    return "qspec" in text and bool(_KEY_AT_THE_MARGIN.search(text) or _has_key(text))


def _has_key(text: str) -> bool:
    """Finds the key in a document that is indented, or written in braces."""
    import yaml

    depth = nodes_at_top = 0
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            if depth == 0 and isinstance(event, yaml.SequenceStartEvent):
                return False
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                if nodes_at_top % 2 == 0 and getattr(event, "value", None) == "qspec":
                    return True
                nodes_at_top += 1
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
    except yaml.YAMLError:
        return bool(re.match(r"(?:\s|#.*\n|---)*+qspec\s*:", text))
    return False
