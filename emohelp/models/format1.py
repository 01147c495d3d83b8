"""Model files of format 1, whose parts hold settings and learned values in one ``state``."""

from typing import Any

from emohelp.models.archive import Header

# Settings that came later, with the value that gives what these models were trained on.
_THEN: dict[str, dict[str, object]] = {
    "GistFeatures": {"steadied": False},
    "LightFeatures": {"conditions": False, "guarded": False},
    "ProsodyFeatures": {"guarded": False},
}


def migrate(header: Header) -> Header:
    """The same model in format 2."""
    system = header["model"]["state"]
    return {
        "system": system["name"],
        "target": "emotion",
        "corpora": [],
        "features": _part(system["features"]),
        "classifier": _part(system["classifier_"]),
    }


def _part(value: Any) -> Any:
    if isinstance(value, list):
        return [_part(item) for item in value]
    if not isinstance(value, dict) or "part" not in value:
        return value
    state = {name: _part(item) for name, item in value["state"].items()}
    settings = {name: item for name, item in state.items() if not name.endswith("_")}
    return {
        "part": value["part"],
        "version": 1,
        "settings": _THEN.get(value["part"], {}) | settings,
        "learned": {name: item for name, item in state.items() if name.endswith("_")},
    }
