"""A passkey in software, which answers as a browser and its authenticator would."""

import json
import os
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from webauthn.helpers import bytes_to_base64url, encode_cbor

from trickhall.client import Credential

PRESENT, VERIFIED, HOLDS_KEY = 0x01, 0x04, 0x40


class Passkey:
    def __init__(self, origin="http://localhost:7421"):
        self.origin = origin
        self.flags = PRESENT | VERIFIED
        self.count = 0
        self.id = os.urandom(16)
        self.key = ec.generate_private_key(ec.SECP256R1())

    def create(self, options_json):
        options, point = json.loads(options_json), self.key.public_key().public_numbers()
        # A COSE key: elliptic, ES256, P-256.
        public = {1: 2, 3: -7, -1: 1, -2: point.x.to_bytes(32), -3: point.y.to_bytes(32)}
        data = self._data(options["rp"]["id"], HOLDS_KEY) + bytes(16)
        data += len(self.id).to_bytes(2) + self.id + encode_cbor(public)
        return self._credential(
            clientDataJSON=self._client_data("webauthn.create", options),
            attestationObject=encode_cbor({"fmt": "none", "attStmt": {}, "authData": data}),
        )

    def get(self, options_json):
        options = json.loads(options_json)
        data, client = self._data(options["rpId"]), self._client_data("webauthn.get", options)
        signature = self.key.sign(data + sha256(client).digest(), ec.ECDSA(SHA256()))
        return self._credential(clientDataJSON=client, authenticatorData=data, signature=signature)

    def _data(self, domain, more_flags=0):
        flags = bytes([self.flags | more_flags])
        return sha256(domain.encode()).digest() + flags + self.count.to_bytes(4)

    def _client_data(self, kind, options):
        fields = {"type": kind, "challenge": options["challenge"], "origin": self.origin}
        return json.dumps(fields).encode()

    def _credential(self, **response):
        name = bytes_to_base64url(self.id)
        response = {key: bytes_to_base64url(value) for key, value in response.items()}
        fields = {"id": name, "rawId": name, "type": "public-key", "response": response}
        return Credential(passkey_json=json.dumps(fields))
