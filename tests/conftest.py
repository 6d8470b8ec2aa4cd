import pytest
from hypothesis import HealthCheck, settings

from protlag.kernels import available_backends

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=5)
settings.load_profile("seeded")


@pytest.fixture(params=available_backends())
def backend(request):
    return request.param
