"""Whether a run's settings are those of the output that it adds to.

The weights that ship with mainevent are no setting: an upgrade changes them, and old rows stay.
"""

import json
from typing import Any

from ...models.errors import UsageError

Settings = dict[str, Any]


def require_same(url: str, earlier: Settings, present: Settings) -> None:
    earlier = {"stories": present["stories"]} | earlier  # format 1 had none
    has_shipped_adapter = bool((present["abstract"] or {}).get("has_shipped_adapter"))
    before, now = (_chosen(each, has_shipped_adapter) for each in (earlier, present))
    for name in sorted(before.keys() | now.keys()):
        if before.get(name) != now.get(name):
            raise UsageError(
                f"{url} was made with {name} = {json.dumps(before.get(name))},"
                f" not {json.dumps(now.get(name))}: use the same settings, another OUTPUT, or --overwrite"
            )


def _chosen(settings: Settings, has_shipped_adapter: bool) -> Settings:
    """The user's own choices, with the digests of the user's own models."""
    chosen = {name: value for name, value in settings.items() if name != "section_weights"}
    chosen["method_versions"] = {
        method: fingerprint.rpartition(") ")[2]
        for method, fingerprint in settings["method_versions"].items()
        if ":" in method and ") " in fingerprint and "model=''" not in fingerprint
    }
    chosen["across_languages"] = bool(settings.get("across_languages"))
    if abstract := settings["abstract"]:
        chosen["abstract"] = {name: abstract[name] for name in ("style", "model", "max_tokens")}
        if abstract["model"]:
            revision = abstract["revision"]
            chosen["abstract"]["revision"] = (
                revision.rpartition("+")[0] if has_shipped_adapter else revision
            )
    return chosen
