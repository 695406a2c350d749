import pytest

from benchmarks.support import corpus


@pytest.fixture
def documents(tmp_path):
    return corpus.write_documents(tmp_path / "documents")
