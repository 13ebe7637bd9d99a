import pytest

from trickhall.runtime.addresses import ProxySettings


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("10.0.0.2", "192.0.2.1, 203.0.113.9", "203.0.113.9"),
        # A load balancer put a node's address in place of the client's, who wrote the rest.
        ("10.0.0.2", "192.0.2.1, 10.0.0.3", "10.0.0.3"),
        ("10.0.0.2", "192.0.2.1, 203.0.113.9, 198.51.100.7", "203.0.113.9"),
        ("10.0.0.2", "192.0.2.1, 10.0.0.3, 198.51.100.7, 198.51.100.8", "10.0.0.3"),
        ("198.51.100.7", "192.0.2.1", "198.51.100.7"),
    ],
)
def test_only_named_outer_proxies_are_believed_beyond_the_gateway(peer, forwarded, client):
    proxies = ProxySettings(trusted_proxies="10.0.0.0/8", outer_proxies="198.51.100.0/24")
    assert proxies.client_address(peer, [forwarded]) == client
