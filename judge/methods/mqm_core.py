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

# By the name of the check, and else by the error's usual type.
_CORE_TYPES = {
    "number-separator": "number format",
    "term-keep": "do not translate",
    "link": "link",
    "end-newline": "layout",
    "end-space": "layout",
    "doubled-space": "layout",
    "max-length": "truncation or text expansion",
    "plural-forms": "grammar",
    "file-syntax": "markup tag",
    "untranslated text": "untranslated",
    "wrong language": "untranslated",
    "inconsistency": "inconsistent style",
    "terminology_mismatch": "inconsistent with terminology resource",
    "terminology_omitted": "inconsistent with terminology resource",
    "markup": "markup tag",
}


def in_core(error: MqmError) -> MqmError:
    """An error of `rules` under the Core's category and type. One that has none there stays as it is."""
    type = _CORE_TYPES.get(error.check or "") or _CORE_TYPES.get(error.type, error.type)
    category = MQM_CORE.category_of(type)
    return error if category == OTHER else replace(error, category=category, type=type)
