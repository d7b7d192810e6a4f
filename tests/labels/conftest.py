import pytest

from streamd.concepts.settings import ConceptSettings
from streamd.labels import Labeller


@pytest.fixture(scope="session")
def labeller():
    return Labeller(ConceptSettings())
