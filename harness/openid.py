"""`oidc-provider-mock` on loopback, made to check PKCE, which it ignores by itself."""

import os
import threading
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import flask
import oidc_provider_mock
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

# The mock was written for Authlib 1.9, and 1.10 has moved these.
ON_REQUESTS = {
    "data": property(lambda request: request.payload.data),
    "redirect_uri": property(lambda request: request.payload.redirect_uri),
}
ON_GRANTS = {
    "get_client_claims": lambda grant, _: {"iss": grant.get_jwt_config(None)["iss"]},
    "resolve_client_private_key": lambda grant, _: grant.get_jwt_config(None)["key"],
}


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


@contextmanager
def mock_provider():
    """Gives its issuer. It takes any client id and secret, and signs in whoever is named."""
    app, challenges = oidc_provider_mock.app(require_nonce=True), {}

    @app.after_request
    def note_challenge(response):
        if flask.request.args.get("code_challenge_method") == "S256":
            code = query_of(response.location or "").get("code")
            challenges[code] = flask.request.args["code_challenge"]
        return response

    @app.before_request
    def check_verifier():
        form = flask.request.form
        if "code" in form and challenges.get(form["code"]) != challenge_of(form["code_verifier"]):
            return {"error": "invalid_grant"}, 400
        return None

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        with (
            patch.dict(os.environ, AUTHLIB_INSECURE_TRANSPORT="1"),
            patch.multiple(FlaskOAuth2Request, create=True, **ON_REQUESTS),
            patch.multiple(OpenIDCode, **ON_GRANTS),
        ):
            yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()


def challenge_of(verifier):
    return urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")
