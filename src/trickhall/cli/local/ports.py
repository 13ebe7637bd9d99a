"""Finds out early, and in plain words, that a port cannot be listened on."""

import argparse
import errno
import socket

from trickhall.errors import TrickhallError

from .site import host_and_port


def port_number(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def try_port(host: str, port: int, if_taken: str) -> str:
    """Returns the host's IP address. An empty host is every interface."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
            return str(probe.getsockname()[0])
    except OSError as error:
        advice = {
            errno.EADDRINUSE: if_taken,
            errno.EACCES: "a port below 1024 needs a right that the systemd unit gives",
        }.get(error.errno or 0, "give an address of this machine")
        place = host_and_port(host, port) if host else f"port {port}"
        raise TrickhallError(f"cannot listen on {place}: {error.strerror}; {advice}") from error


def check_port(host: str, port: int, service: str) -> None:
    """For a program whose package comes with a system service."""
    advice = f"if the system's own {service} has it, run `sudo systemctl disable --now {service}`"
    try_port(host, port, advice)
