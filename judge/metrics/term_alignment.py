"""Ask a model which words of a translation stand for given terms."""

import json
from collections.abc import Sequence
from functools import cache

from judge import languages
from judge.documents import Document
from judge.judges.protocol import Prefix, Request
from judge.judges.replies import Pairs
from judge.judges.templates import Template, defuse, restore
from judge.windows.words import squeeze

_template = cache(Template.bundled)
_NO_PREFIX = Prefix("")


def pair_request(template: str, document: Document, source: str, target: str, terms: Sequence[str] = ()) -> Request:
    values: dict[str, object] = {
        "src_lang": languages.name(document.source_lang),
        "src": defuse(source),
        "tgt_lang": languages.name(document.target_lang),
        "output_seq": defuse(target),
        "terms": defuse(json.dumps(list(terms), ensure_ascii=False)),
    }
    return Request(_NO_PREFIX, _template(template).render(values))


def attested(reply: Pairs, source: str, target: str) -> list[tuple[str, str]]:
    """The pairs whose two sides both occur in the text, whatever their case and spacing. Models invent some."""
    source, target = squeeze(source), squeeze(target)
    pairs = ((restore(pair.source).strip(), restore(pair.target).strip()) for pair in reply.pairs)
    return [(a, b) for a, b in pairs if squeeze(a) and squeeze(b) and squeeze(a) in source and squeeze(b) in target]


def aligned(reply: Pairs, terms: Sequence[str], target: str) -> list[str | None]:
    """Each term's words in the translation: "" if it was left out, None if the reply skips it or invents words."""
    said = {squeeze(restore(pair.source)): restore(pair.target).strip() for pair in reply.pairs}
    texts, target = [said.get(squeeze(term)) for term in terms], squeeze(target)
    return [text if text is not None and squeeze(text) in target else None for text in texts]
