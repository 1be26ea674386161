"""Name all that decides a judge's verdicts."""

import hashlib
import json
from collections.abc import Sequence

from judge import escaping
from judge.documents import Document
from judge.judges.prompts import Prompter
from judge.judges.specs import Spec
from judge.settings import Settings
from judge.version import VERSION


def glossary_name(documents: Sequence[Document], settings: Settings) -> str:
    """A hash of the distinct glossaries, or `none`."""
    glossaries = {document.glossary for document in documents if document.glossary.terms}
    digests = {hashlib.sha256(ascii(glossary.terms).encode()).digest() for glossary in glossaries}
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:8] if digests and settings.terms else "none"


def method(spec: Spec, settings: Settings, prompter: Prompter, glossary: str) -> str:
    """`key:value` pairs between bars. The endpoint is left out, as shards may each have their own."""
    details = [f"{key}={json.dumps(value, sort_keys=True)}" for key, value in sorted(spec.parameters.items())]
    model = spec.model if spec.provider == "rules" else f"{spec.provider}:{spec.model}"
    parts = {
        "judge": model + (f"({','.join(details)})" if details else ""),
        "window": settings.window,
        "gaps": "yes" if prompter.gaps else "no",
        "terms": "document" if settings.document_terms else "window" if settings.terms else "none",
        "glossary": glossary,
        "lemmas": settings.lemmatizer,
    }
    if spec.provider != "rules":
        parts |= {
            "prompt": prompter.template.fingerprint,
            "instructions": prompter.instructions_name,
            "context": spec.context,
            "repeats": settings.repeats,
        }
    elif settings.instructions:
        parts["instructions"] = f"{prompter.instructions_name}(unread)"
    parts["version"] = VERSION
    return "|".join(f"{key}:{escaping.one_line(str(value)).replace('|', '/')}" for key, value in parts.items())
