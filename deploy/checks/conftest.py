import pytest

from .image import Image
from .manifests import Manifests


def pytest_collection_modifyitems(items):
    for item in items:
        # The first to need the image or a tool waits for its downloads.
        item.add_marker(pytest.mark.timeout(900))


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    return Image(tmp_path_factory.mktemp("image"))


@pytest.fixture(scope="session")
def overlays():
    return {name: Manifests.render(name) for name in ("dev", "production")}


@pytest.fixture(params=["dev", "production"])
def overlay(request):
    return request.param


@pytest.fixture
def manifests(overlays, overlay):
    return overlays[overlay]
