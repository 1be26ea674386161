"""The MQM Council's Core typology, and where the errors of `rules` belong in it."""

from dataclasses import replace

from judge.mqm import OTHER, MqmError, Typology

MQM_CORE = Typology(
    {
        "terminology": ("inconsistent with terminology resource", "inconsistent use of terminology", "wrong term"),
        "accuracy": (
            "mistranslation",
            "overtranslation",
            "undertranslation",
            "addition",
            "omission",
            "do not translate",
            "untranslated",
        ),
        "linguistic conventions": (
            "grammar",
            "punctuation",
            "spelling",
            "unintelligible",
            "character encoding",
            "textual conventions",
        ),
        "style": (
            "organization style",
            "third-party style",
            "inconsistent with external reference",
            "language register",
            "awkward style",
            "unidiomatic style",
            "inconsistent style",
        ),
        "locale conventions": (
            "number format",
            "currency format",
            "measurement format",
            "time format",
            "date format",
            "address format",
            "telephone format",
            "shortcut key",
        ),
        "audience appropriateness": ("culture-specific reference", "offensive"),
        "design and markup": ("layout", "markup tag", "truncation or text expansion", "missing text", "link"),
        OTHER: (OTHER,),
    }
)

# The types of `rules` that have another name in the Core.
_CORE_TYPES = {
    "untranslated text": "untranslated",
    "wrong language": "untranslated",
    "inconsistency": "inconsistent style",
    "terminology_mismatch": "inconsistent with terminology resource",
    "terminology_omitted": "inconsistent with terminology resource",
    "markup": "markup tag",
    "length": "truncation or text expansion",
    "whitespace": "layout",
}


def in_core(error: MqmError) -> MqmError:
    """An error of `rules` under the Core's category and type. One that has none there stays as it is."""
    type = _CORE_TYPES.get(error.type, error.type)
    category = MQM_CORE.category_of(type)
    return error if category == OTHER else replace(error, category=category, type=type)
