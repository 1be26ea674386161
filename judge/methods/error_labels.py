"""Put a judge's words for a category and a type into a typology's spelling."""

from dataclasses import dataclass
from functools import lru_cache

from judge.mqm import OTHER, Typology

_SYNONYMS = {"awkward": "awkward phrasing", "untranslated": "untranslated text", "": OTHER}


@dataclass(frozen=True, slots=True)
class Label:
    category: str
    type: str


@lru_cache(maxsize=1024)
def plain_words(text: str) -> str:
    """Without case, and with spaces for underscores and hyphens."""
    return " ".join(text.replace("_", " ").replace("-", " ").lower().split())


def label_in(typology: Typology, category: str, type: str) -> Label:
    """A type that the typology lacks keeps the judge's words. `Accuracy/Omission` can stand in either field."""
    category_words, _, detail = plain_words(category).partition("/")
    type_words = plain_words(type).rpartition("/")[2].strip() or detail.strip()
    types = {plain_words(name): name for names in typology.types.values() for name in names}
    known_type = types.get(type_words) or _SYNONYMS.get(type_words, type_words)
    categories = {plain_words(name): name for name in typology.categories}
    return Label(categories.get(category_words.strip()) or typology.category_of(known_type), known_type)
