"""Tell whether the words beside an empty answer only present it.

A refusal, a doubt or a list of faults can be put in any words of any language, so no list could catch them. It is the
harmless words that are listed. A harmless remark in other words costs one more call, and never a wrong score.
"""

import re

_NOTHING_FOUND = re.compile(
    r"\b(?:no|zero|without(?: any)?|free (?:of|from)"
    r"|(?:not|(?:did|do|does)n't) (?:find|see|identify|detect|contain|have) any)"
    r"[ -](?:(?:mqm|translation|actual|real|apparent|obvious) )?"
    r"(?:error|issue|problem|mistake|fault)s?(?: or (?:error|issue|omission)s)?\b"
    r"|\berror[ -]free\b|\bnothing (?:is wrong|to report)\b"
    r"|\bkeine fehler\b|\baucune erreur\b|\bsin errores\b|\bошибок нет\b|(?:没有|沒有|未)(?:发现|發現)?(?:错误|錯誤)"
)
# Phrases that are harmless as a whole, though some of their words are not.
_SET_PHRASES = re.compile(
    r"\bin (?:the )?(?:(?:requested|required|specified) )?(?:json )?format\b"
    r"|\b(?:errors? )?(?:list|array) is empty\b|\berror (?:analysis|report)\b"
    r"|\bof course\b|\bhope (?:this|that) helps\b"
    r"|\blet me know if you (?:need|have) (?:anything else|(?:any )?(?:more|further|other) (?:help|questions))\b"
    r"|\bno (?:omissions?|terms|(?:term )?pairs)\b|\bnothing is missing\b"
    r"|(?:以下是|这是|這是)?(?:评估|評估)?(?:结果|結果)(?:如下)?"
)
# No negation, condition, future or name of a fault belongs here.
_HARMLESS_WORDS = frozenset(
    """
    a after against all an and are as at based been below both by did do does following follows for found from has have
    here here's i i've in is it it's its my of on so that the there therefore this to upon was were with you your
    certainly done good great ok okay success sure thanks
    analysis annotation answer assessment comment comments evaluation explanation final json mqm note notes object
    output quality reasoning reply response result results review score status summary verdict 100
    analysed analyzed careful carefully checked checking compared comparing detected evaluated given identified
    provided requested reviewed reviewing
    document glossary meaning original segment sentence source stretch target terminology text translated translation
    accurate accurately appears clean complete completely consistent contains conveys correct correctly excellent
    faithful faithfully faultless fine flawless fluent fully grammatically looks matches natural naturally overall
    perfect present preserves reads well
    hier ist das die meine antwort bewertung ergebnis gefunden
    voici le la mon évaluation réponse résultat
    aquí está el mi evaluación respuesta resultado
    вот ответ оценка результат
    """.split()
)
_HARMLESS_MARKS = frozenset("`~*#>-–—:.,;!()[]</\"'：。，！\ufeff")
_WORD_OR_MARK = re.compile(r"\w+(?:'\w+)?|\.\.\.|\S")


def is_harmless(remark: str) -> bool:
    """Whether it is no more than a code fence, a lead-in such as "Here is my review:", or word that all is well."""
    rest = _SET_PHRASES.sub(" ", _NOTHING_FOUND.sub(" ", _normalised(remark)))
    return all(each in _HARMLESS_WORDS or each in _HARMLESS_MARKS for each in _WORD_OR_MARK.findall(rest))


def says_nothing_was_found(remark: str) -> bool:
    """Whether it says so, as "No errors found." does, and says nothing else."""
    return bool(_NOTHING_FOUND.search(_normalised(remark))) and is_harmless(remark)


def _normalised(remark: str) -> str:
    return " ".join(remark.lower().replace("’", "'").replace("_", " ").split())
