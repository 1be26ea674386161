"""Error Span Annotation (Kocmi et al. 2024), on the windows of Focus-Segments Prompting."""

from judge.methods.esa_method import EsaMethod
from judge.methods.templates import bundled_text

METHOD = EsaMethod(name="esa", template=bundled_text("esa"))
