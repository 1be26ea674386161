"""One item of a reply's list of errors. Models also put items there that say that nothing is wrong."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, model_validator

from judge import escaping
from judge.engine.requests import InvalidReply
from judge.methods.error_labels import label_in, names_an_omission, plain_words
from judge.methods.json_replies import ReplyText
from judge.methods.templates import unescape_tags
from judge.mqm import OTHER, SEVERITIES, MqmError, Typology

_FREE_SEVERITIES = ("neutral", "none")
_NO_ERROR = re.compile(r"(?:non?|not an) ?errors?(?: (?:was |were )?(?:found|detected|identified))?\.?")
_PLACEHOLDERS = ("none", "n/a", "na", "null", "not applicable")
"""They can mean that there is no error, or only that no label fits."""
_BLANKS = ("...", "…")
_SERIOUS = ("major", "critical")
"""An item that contradicts itself is kept if it is this severe."""
_ORDINAL = re.compile("[1-9][0-9]{0,3}")
# A quote is bounded, so that an opening mark that is never closed costs no search to the end.
_QUOTED = re.compile(
    r"\"([^\"]+)\"|„([^“”]{1,2500})[“”]|“([^”]{1,2500})”|«([^»]{1,2500})»|「([^」]{1,2500})」|`([^`]+)`"
    r"|(?<!\w)['‘](.{1,2500}?)['’](?!\w)"
)
_REFUSAL = re.compile(
    r"\b(?:cannot|can['’]t|could not|unable to|not able to) (?:be )?(?:evaluat|review|assess|judg|help|assist|compl)"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class QuotedError(MqmError):
    """With what else a reply says of its place. That is used to find it, and not kept."""

    occurrence: int | None = None
    source_span: str = ""

    @property
    def is_omission(self) -> bool:
        return names_an_omission(self.type)

    @property
    def source_words(self) -> list[str]:
        """What may be words of the source: the field for them, then the explanation's quotes from the longest."""
        quoted = ["".join(groups).strip() for groups in _QUOTED.findall(unescape_tags(self.explanation))]
        return [words for words in (self.source_span, *sorted(quoted, key=len, reverse=True)) if words]


class ReportedError(BaseModel):
    error_span: ReplyText = ""
    explanation: ReplyText = ""
    error_category: ReplyText = ""
    error_type: ReplyText = ""
    severity: ReplyText = ""
    suggestion: Any = None
    segment: Any = None
    occurrence: Any = None
    source_span: Any = None

    @model_validator(mode="before")
    @classmethod
    def _from_object(cls, item: Any) -> Any:
        if isinstance(item, dict):
            return item
        if isinstance(item, str) and _names_no_error(item):
            return {"error_type": item}
        raise ValueError("each error must be an object")

    def is_no_error(self) -> bool:
        """Whether the item costs nothing. Under the schema, even "no error" must have a category and a severity."""
        severity = plain_words(self.severity)
        if severity in _FREE_SEVERITIES or _names_no_error(severity):
            return True
        if _names_no_error(self.error_type.rpartition("/")[2]):
            return True
        if _names_no_error(self.explanation):
            return severity not in _SERIOUS or not self.error_span
        if _names_no_error(self.error_category):
            names_a_type = plain_words(self.error_type) not in ("", OTHER, *_PLACEHOLDERS)
            return not (names_a_type and severity in _SERIOUS)
        says_nothing = all(plain_words(text) in ("", *_PLACEHOLDERS) for text in (self.error_span, self.explanation))
        return plain_words(self.error_type) in _PLACEHOLDERS and says_nothing

    def is_refusal(self) -> bool:
        return bool(_REFUSAL.search(self.explanation.lower()))

    def as_error(self, typology: Typology, with_suggestion: bool = False) -> MqmError:
        """Raises `InvalidReply` if it lacks what an error needs."""
        if self.error_span.strip() in _BLANKS and self.explanation.strip() in _BLANKS:
            raise InvalidReply("the reply repeats the form of an answer, and does not fill it in")
        severity = next((each for each in SEVERITIES if each == plain_words(self.severity)), None)
        if severity is None:
            raise InvalidReply(f'the "severity" of each error must be one of {", ".join(SEVERITIES)}')
        has_suggestion = with_suggestion and isinstance(self.suggestion, str)
        is_omission = names_an_omission(f"{self.error_category} {self.error_type}")
        if "error_span" not in self.model_fields_set and not is_omission:
            raise InvalidReply('an error that is no omission has no "error_span"')
        label = label_in(typology, self.error_category, self.error_type)
        return QuotedError(
            span=self.error_span,
            category=label.category,
            type=label.type,
            severity=severity,
            explanation=self.explanation,
            suggestion=unescape_tags(escaping.encodable(self.suggestion)) if has_suggestion else None,
            segment=str(self.segment) if isinstance(self.segment, str | int) and self.segment != "" else None,
            occurrence=int(self.occurrence) if _ORDINAL.fullmatch(str(self.occurrence)) else None,
            source_span=escaping.encodable(self.source_span) if isinstance(self.source_span, str) else "",
        )


def _names_no_error(label: str) -> bool:
    return _NO_ERROR.fullmatch(plain_words(label)) is not None
