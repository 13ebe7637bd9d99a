"""The files of each pod's Secret, from the operator's folder. The names follow deploy/k8s."""

import secrets
import ssl
from pathlib import Path

from trickhall.files import make_private_folder, read_kept, read_word, write_private
from trickhall.runtime.database import has_schema
from trickhall.runtime.host import installed_services
from trickhall.runtime.secrets import PLAYER_KEY, PUBLIC_KEYS, ensure_secrets, token_name
from trickhall.runtime.tokens import Role

from .bus_users import NEEDS, routes_config, users_config
from .certificates import Authority
from .database_roles import BACKUP, RESTORE, role_url, roles_sql

MOUNT = "/etc/trickhall"
SYSTEM_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
DEV_DATABASE = "postgresql://postgres:5432/trickhall?sslmode=disable"
FORWARDED_DEV_DATABASE = DEV_DATABASE.replace("//postgres:", "//localhost:")
DATABASE_CA = "database-ca.crt"
NATS_PEERS = [f"nats-{number}.nats-peers" for number in range(3)]

Files = dict[str, str]


class Bundles:
    """Makes whatever the folder lacks. With no `database_url`, it is for the dev overlay."""

    def __init__(self, folder: Path, database_url: str | None, database_ca: str | None) -> None:
        self._folder = folder
        self._database_url = database_url
        self._database_ca = database_ca
        ensure_secrets(folder)
        for part in ("passwords", "tls"):
            make_private_folder(folder / part)
        self.authority = Authority(folder / "tls")

    def all(self) -> dict[str, Files]:
        bundles = {f"trickhall-{name}": self._service(name) for name in installed_services()}
        bundles[f"trickhall-{BACKUP}"] = self._database(BACKUP)
        users = users_config({name: self._password(f"nats-{name}") for name in NEEDS})
        bundles["nats"] = {"users.conf": users}
        if self._database_url is None:
            bundles["postgres"] = {"password": self._password("postgres"), "roles.sql": self.sql()}
            bundles["coturn"] = {"turn-secret": self._password("turn")}
        else:
            bundles["nats"] |= self._tls("nats", ["nats", *NATS_PEERS])
            bundles["nats"]["routes.conf"] = routes_config(self._password("routes"), NATS_PEERS)
        return bundles

    def sql(self) -> str:
        services = list(filter(has_schema, installed_services()))
        return roles_sql(services, lambda name: self._password(f"postgres-{name}"))

    def operators_files(self) -> Files:
        """The URLs by which this machine backs up and restores, to keep in the folder."""
        files = {DATABASE_CA: self._database_ca} if self._database_ca else {}
        own = str(self._folder.absolute() / DATABASE_CA)
        authorities = own if files else ssl.get_default_verify_paths().cafile or SYSTEM_AUTHORITIES
        server = self._database_url or FORWARDED_DEV_DATABASE
        return files | {
            f"{work}-url": role_url(server, work, self._password(f"postgres-{work}"), authorities)
            for work in (BACKUP, RESTORE)
        }

    def _service(self, service: str) -> Files:
        names = [PUBLIC_KEYS, PLAYER_KEY] if service == "lobby" else [PUBLIC_KEYS]
        if service in list(Role):
            names.append(token_name(Role(service)))
        files = {name: read_kept(self._folder / name, "a key or a token", str) for name in names}
        if service in NEEDS:
            scheme = "tls" if self._database_url else "nats"
            login = f"{service}:{self._password(f'nats-{service}')}"
            files["nats-url"] = f"{scheme}://{login}@nats:4222"
        if service == "voice":
            files["turn-secret"] = self._password("turn")
        if has_schema(service):
            files |= self._database(service)
        if self._database_url:
            # The gateway knows them all by one name.
            own = f"trickhall-{service}"
            files |= self._tls(service, [own, f"{own}-replicas", "trickhall"])
        return files

    def _database(self, service: str) -> Files:
        files = {DATABASE_CA: self._database_ca} if self._database_ca else {}
        authorities = f"{MOUNT}/{DATABASE_CA}" if files else SYSTEM_AUTHORITIES
        password = self._password(f"postgres-{service}")
        url = role_url(self._database_url or DEV_DATABASE, service, password, authorities)
        return files | {"database-url": url}

    def _tls(self, name: str, hosts: list[str]) -> Files:
        # An operator reaches a pod through `kubectl port-forward`.
        certificate, key = self.authority.ensure(name, [*hosts, "localhost"])
        paths = {"ca.crt": self.authority.certificate, "tls.crt": certificate, "tls.key": key}
        return {file: read_kept(path, "PEM text", str) for file, path in paths.items()}

    def _password(self, name: str) -> str:
        path = self._folder / "passwords" / name
        if not path.exists():
            write_private(path, secrets.token_hex(24))
        return read_word(path, "a password")
