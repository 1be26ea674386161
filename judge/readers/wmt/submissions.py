"""Systems' files that are read together, as they share a test set."""

from collections.abc import Sequence
from pathlib import Path

from judge.documents import Document
from judge.readers.files import files_in
from judge.readers.read_options import ReadOptions
from judge.readers.wmt import wmt25, wmt25_general, wmt26


def read_terminology(paths: Sequence[Path], testset: Path, options: ReadOptions) -> list[Document]:
    """Submissions are JSON in WMT26, and JSON Lines in WMT25."""
    test_files = files_in(testset)
    json_files = _files_below(paths, ".json")
    jsonl_files = _files_below(paths, ".jsonl")
    if any(map(wmt26.is_submission, json_files)) or (json_files and not jsonl_files):
        return wmt26.read(json_files, test_files, options)
    return wmt25.read(jsonl_files, test_files, options) if jsonl_files else []


def read_general(paths: Sequence[Path], source: Path, options: ReadOptions) -> list[Document]:
    outputs = [file for file in _files_below(paths, ".jsonl") if file.resolve() != source.resolve()]
    return wmt25_general.read(outputs, source, options)


def _files_below(paths: Sequence[Path], suffix: str) -> list[Path]:
    """Those that are named, and a folder's that have the suffix. A file that two inputs lead to comes once."""
    files = {}
    for path in paths:
        for file in files_in(path):
            if file == path or file.suffix.lower() == suffix:
                files[file.resolve()] = file
    return list(files.values())
