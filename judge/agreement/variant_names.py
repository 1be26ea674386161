"""Name the variants of one judge by the settings in which they differ."""

from collections.abc import Mapping, Sequence

from judge.signature import Signature
from judge.stats.grouping import grouped

# What a signature leaves out where the setting is the usual one.
_USUAL = {"method": "fsp", "cuts": "sentences", "suggestions": "no", "typology": "mqm"}


def variant_names(signatures: Mapping[str, Signature]) -> dict[str, str]:
    """From the judges' names in a joined run, where a variant is `NAME @ FOLDER`, to `NAME (SETTING:VALUE)`."""
    names: dict[str, str] = {}
    for judge, variants in grouped(signatures, lambda name: name.partition(" @ ")[0]).items():
        settings = [_settings(signatures[name]) for name in variants]
        keys = _telling_keys(settings)
        labels = [", ".join(f"{key}:{each.get(key, 'none')}" for key in keys) for each in settings]
        are_distinct = len(variants) > 1 and len(set(labels)) == len(labels)
        names |= {
            name: f"{judge} ({label})" if are_distinct else name for name, label in zip(variants, labels, strict=True)
        }
    return names


def _settings(signature: Signature) -> dict[str, str]:
    parameters = dict(parameter.partition("=")[::2] for parameter in signature.parameters)
    return _USUAL | signature.parts() | {"judge": signature.judge} | parameters


def _telling_keys(settings: Sequence[Mapping[str, str]]) -> list[str]:
    """Between methods, whose other settings follow from them, only those that differ within one method."""
    by_method = grouped(settings, lambda each: each["method"])
    keys = ["method"] if len(by_method) > 1 else []
    for variants in by_method.values():
        every_key = dict.fromkeys(key for each in variants for key in each)
        keys += [key for key in every_key if len({each.get(key) for each in variants}) > 1 and key not in keys]
    return keys
