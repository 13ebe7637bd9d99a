"""The PostgreSQL roles.

Each service's owns one schema and has no right to any other. The backup's can read them all, and
the restore's can act as any service.
"""

from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl, urlencode, urlsplit

from trickhall.errors import TrickhallError
from trickhall.runtime.database import schema_of

BACKUP, RESTORE = "backup", "restore"

_ROLE = """
DO $$ BEGIN CREATE ROLE {name}; EXCEPTION WHEN duplicate_object THEN END $$;
ALTER ROLE {name} LOGIN PASSWORD '{password}';
DO $$ BEGIN EXECUTE format('GRANT CONNECT ON DATABASE %I TO {name}', current_database()); END $$;
"""
_SCHEMA = """
GRANT {name} TO CURRENT_USER, {restore};
CREATE SCHEMA IF NOT EXISTS {name} AUTHORIZATION {name};
GRANT USAGE ON SCHEMA {name} TO {backup};
GRANT SELECT ON ALL TABLES IN SCHEMA {name} TO {backup};
GRANT SELECT ON ALL SEQUENCES IN SCHEMA {name} TO {backup};
ALTER DEFAULT PRIVILEGES FOR ROLE {name} IN SCHEMA {name} GRANT SELECT ON TABLES TO {backup};
ALTER DEFAULT PRIVILEGES FOR ROLE {name} IN SCHEMA {name} GRANT SELECT ON SEQUENCES TO {backup};
"""


def roles_sql(services: Sequence[str], password_of: Callable[[str], str]) -> str:
    """For the database's owner, who must be able to create roles. It may be run again."""
    roles = [
        _ROLE.format(name=schema_of(name), password=password_of(name))
        for name in (*services, BACKUP, RESTORE)
    ]
    schemas = [
        _SCHEMA.format(name=schema_of(name), backup=schema_of(BACKUP), restore=schema_of(RESTORE))
        for name in services
    ]
    return f"BEGIN;\n{''.join(roles + schemas)}\nCOMMIT;\n"


def role_url(server_url: str, service: str, password: str, authorities: str) -> str:
    """The server's certificate is checked against `authorities`, unless its URL says otherwise."""
    url = urlsplit(server_url.strip())
    if url.scheme not in ("postgres", "postgresql") or not url.hostname or not url.path.strip("/"):
        raise TrickhallError("--database-url must look like postgresql://HOST:5432/DATABASE")
    options = dict(parse_qsl(url.query))
    options.pop("user", None)
    options.pop("password", None)
    if options.setdefault("sslmode", "verify-full").startswith("verify"):
        options["sslrootcert"] = authorities
    server = url.netloc.rpartition("@")[2]
    login = f"{schema_of(service)}:{password}"
    return url._replace(netloc=f"{login}@{server}", query=urlencode(options, safe="/")).geturl()
