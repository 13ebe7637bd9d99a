"""A private certificate authority, for TLS inside a cluster or on a home network."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv6Address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from trickhall.files import read_kept, write_private

Host = str | IPv4Address | IPv6Address

AUTHORITY_LIFETIME = timedelta(days=20 * 365)
LIFETIME = timedelta(days=2 * 365)
RENEWED_WITHIN = timedelta(days=365)
# A NATS server shows the same certificate when it calls another.
USAGES = (ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH)
SIGNS_CERTIFICATES = x509.KeyUsage(
    key_cert_sign=True,
    crl_sign=True,
    digital_signature=False,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    encipher_only=False,
    decipher_only=False,
)


class Authority:
    """Keeps `NAME.crt` and `NAME.key` in a folder, its own under the name `ca`.

    With `only_for`, it is safe for a friend's phone to trust: it can vouch for no other host. It
    may then sign for Caddy's intermediate authority.
    """

    def __init__(self, folder: Path, only_for: Host | None = None) -> None:
        self._folder = folder
        self._key = self._ensure_key("ca")
        self._name = _named(f"trickhall at {only_for}"[:64] if only_for else "trickhall authority")
        self.certificate = folder / "ca.crt"
        if not self.certificate.exists():
            draft = self._draft(self._name, self._key, AUTHORITY_LIFETIME)
            draft = draft.add_extension(
                x509.BasicConstraints(True, 1 if only_for else 0), critical=True
            )
            if only_for:
                draft = draft.add_extension(_limited_to(only_for), critical=True)
                draft = draft.add_extension(x509.ExtendedKeyUsage(USAGES[:1]), critical=False)
            self._sign(draft.add_extension(SIGNS_CERTIFICATES, critical=True), self.certificate)
        _read_certificate(self.certificate)

    def ensure(self, name: str, hosts: Sequence[str]) -> tuple[Path, Path]:
        """A certificate for these hosts with at least a year to run, and its key."""
        key, path = self._ensure_key(name), self._folder / f"{name}.crt"
        names = x509.SubjectAlternativeName(map(x509.DNSName, hosts))
        if not _is_good(path, names):
            draft = self._draft(_named(name), key, LIFETIME)
            issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
            for extension in (names, x509.ExtendedKeyUsage(USAGES), issuer):
                draft = draft.add_extension(extension, critical=False)
            self._sign(draft, path)
        return path, self._folder / f"{name}.key"

    def _ensure_key(self, name: str) -> ec.EllipticCurvePrivateKey:
        path = self._folder / f"{name}.key"
        if not path.exists():
            pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            path.with_suffix(".crt").unlink(missing_ok=True)
            write_private(path, pem.decode())
        return read_kept(path, "an elliptic-curve private key", _parse_key)

    def _draft(
        self, subject: x509.Name, key: ec.EllipticCurvePrivateKey, lifetime: timedelta
    ) -> x509.CertificateBuilder:
        now, public = datetime.now(UTC), key.public_key()
        return x509.CertificateBuilder(
            issuer_name=self._name,
            subject_name=subject,
            public_key=public,
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=1),
            not_valid_after=now + lifetime,
        ).add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)

    def _sign(self, draft: x509.CertificateBuilder, path: Path) -> None:
        certificate = draft.sign(self._key, hashes.SHA256())
        write_private(path, certificate.public_bytes(serialization.Encoding.PEM).decode())


def _limited_to(host: Host) -> x509.NameConstraints:
    """A kind of name that is not mentioned would be allowed without limit."""
    if isinstance(host, str):
        every_address = [x509.IPAddress(ip_network(all_of)) for all_of in ("0.0.0.0/0", "::/0")]
        return x509.NameConstraints([x509.DNSName(host)], every_address)
    return x509.NameConstraints([x509.IPAddress(ip_network(host)), x509.DNSName("invalid")], None)


def _named(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _parse_key(text: str) -> ec.EllipticCurvePrivateKey:
    key = serialization.load_pem_private_key(text.encode(), password=None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    return key


def _read_certificate(path: Path) -> x509.Certificate:
    return read_kept(
        path, "a certificate", lambda pem: x509.load_pem_x509_certificate(pem.encode())
    )


def _is_good(path: Path, names: x509.SubjectAlternativeName) -> bool:
    if not path.exists():
        return False
    certificate = _read_certificate(path)
    return certificate.not_valid_after_utc > datetime.now(UTC) + RENEWED_WITHIN and names in [
        extension.value for extension in certificate.extensions
    ]
