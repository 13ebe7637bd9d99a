"""Each service's PostgreSQL role, which owns one schema and has no right to any other."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from trickhall.errors import TrickhallError
from trickhall.runtime.database import schema_of

_ROLE = """
DO $$ BEGIN CREATE ROLE {name}; EXCEPTION WHEN duplicate_object THEN END $$;
ALTER ROLE {name} LOGIN PASSWORD '{password}';
GRANT {name} TO CURRENT_USER;
CREATE SCHEMA IF NOT EXISTS {name} AUTHORIZATION {name};
DO $$ BEGIN EXECUTE format('GRANT CONNECT ON DATABASE %I TO {name}', current_database()); END $$;
"""


def roles_sql(passwords: Mapping[str, str]) -> str:
    """For the database's owner, who must be able to create roles. It may be run again."""
    roles = (_ROLE.format(name=schema_of(name), password=word) for name, word in passwords.items())
    return f"BEGIN;\n{''.join(roles)}\nCOMMIT;\n"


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
