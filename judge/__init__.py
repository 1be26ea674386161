"""MQM evaluation of whole translated documents by an LLM.

>>> documents = judge.read("de.md", source="en.md", source_lang="en", target_lang="de")
>>> judge.evaluate(documents, ["openai:gpt-5.4"], out="runs/mine").scores
"""

import lazy_loader

# `__init__.pyi` lists the public names. Each is loaded on first use, so that `judge --help` stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
