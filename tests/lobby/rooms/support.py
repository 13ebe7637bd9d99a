import asyncpg

from trickhall.runtime.database import schema_of


def lobby_pool(system):
    """For a test that acts as one more replica of the lobby."""
    settings = {"search_path": schema_of("lobby")}
    return asyncpg.create_pool(system.database_url, min_size=0, server_settings=settings)
