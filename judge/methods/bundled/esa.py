"""Error Span Annotation (Kocmi et al. 2024), on the windows of Focus-Segments Prompting."""

from judge.methods.method import MethodSettings
from judge.methods.mqm_method import EsaMethod
from judge.methods.templates import bundled_text
from judge.mqm import OTHER, Typology

# The protocol has no categories. It only tells what is missing from what is there.
_TYPOLOGY = Typology({"accuracy": ("omission",), OTHER: (OTHER,)})
METHOD = EsaMethod(
    name="esa", template=bundled_text("esa"), typology=_TYPOLOGY, settings=MethodSettings(result="quality")
)
