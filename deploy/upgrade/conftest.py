from tests.conftest import own_system, postgres

__all__ = ["own_system", "postgres"]
