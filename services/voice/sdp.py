"""Checks signals, and takes a player's addresses out of them."""

import re
import zlib

from trickhall.api.voice.v1.call_pb2 import Candidate, Signal
from trickhall.wire.refusal import bad_request

MAX_SDP = 16_000
MAX_CANDIDATE = 1_000

# All that an audio connection needs, none of which says where anybody is. Whatever else a client
# puts into its SDP, today or in a later release, is dropped.
_HARMLESS = re.compile(
    r"""[vtb]= | a=(
        group | mid | bundle-only | msid | msid-semantic | ssrc | ssrc-group | identity
        | sendrecv | sendonly | recvonly | inactive
        | ice-ufrag | ice-pwd | ice-options | end-of-candidates | fingerprint | setup | tls-id
        | rtpmap | fmtp | ptime | maxptime | extmap | extmap-allow-mixed
        | rtcp-mux | rtcp-mux-only | rtcp-rsize | rtcp-fb | rtcp-xr
    )(:|$)""",
    re.VERBOSE,
)
_RELAY_CANDIDATE = re.compile(
    r"(?:a=)?candidate:\S+ (\d+ \w+ \d+ [0-9a-f.:]+ \d+) typ relay(?: |$)", re.IGNORECASE
)
_NOWHERE = "IN IP4 0.0.0.0"


def check_signal(signal: Signal) -> None:
    kind = signal.WhichOneof("kind")
    if kind is None:
        raise bad_request("signal must hold an offer, an answer or a candidate")
    if kind == "candidate":
        if signal.candidate.ByteSize() > MAX_CANDIDATE:
            raise bad_request(f"signal.candidate must have at most {MAX_CANDIDATE:,} bytes")
        return
    sdp: str = getattr(signal, kind)
    if len(sdp) > MAX_SDP:
        raise bad_request(f"signal.{kind} must have at most {MAX_SDP:,} characters")
    media = [line for line in sdp.splitlines() if line.startswith("m=")]
    if not media or not all(line.startswith("m=audio ") for line in media):
        raise bad_request(f"signal.{kind} must be SDP for audio alone")


def relay_only(signal: Signal) -> Signal | None:
    """A checked signal with no address in it but a relay's, or None if nothing is left of it."""
    if signal.HasField("offer"):
        return Signal(attempt=signal.attempt, offer=_description(signal.offer))
    if signal.HasField("answer"):
        return Signal(attempt=signal.attempt, answer=_description(signal.answer))
    given = signal.candidate
    line = _candidate(given.candidate) if given.candidate else ""
    if line is None:
        return None
    kept = Candidate(candidate=line, sdp_mid=given.sdp_mid, sdp_m_line_index=given.sdp_m_line_index)
    return Signal(attempt=signal.attempt, candidate=kept)


def _description(sdp: str) -> str:
    return "".join(f"{line}\r\n" for line in map(_line, sdp.splitlines()) if line)


def _line(line: str) -> str | None:
    if line.startswith("a=candidate:"):
        return (candidate := _candidate(line)) and f"a={candidate}"
    if line.startswith("o="):
        session = " ".join(line.split()[1:3])
        return f"o=- {session} {_NOWHERE}"
    if line.startswith("s="):
        return "s=-"
    if line.startswith("c="):
        return f"c={_NOWHERE}"
    if line.startswith("m="):
        # Port 9 stands for "see the candidates", and 0 declines the stream.
        return re.sub(r"^m=audio [1-9]\d*", "m=audio 9", line)
    return line if _HARMLESS.match(line) else None


def _candidate(line: str) -> str | None:
    if (relay := _RELAY_CANDIDATE.match(line.strip())) is None:
        return None
    # A foundation may be a hash of the player's own address, which is quickly undone.
    foundation = zlib.crc32(relay[1].encode())
    return f"candidate:{foundation} {relay[1]} typ relay raddr 0.0.0.0 rport 0"
