"""Each segment alone, without its document, as in GEMBA-MQM (Kocmi and Federmann 2023)."""

from judge.methods.method import MethodSettings
from judge.methods.mqm_method import MqmMethod
from judge.methods.templates import bundled_text

METHOD = MqmMethod(name="segment", template=bundled_text("segment"), settings=MethodSettings(window=1, cuts="aligned"))
