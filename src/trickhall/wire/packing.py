"""An ended match's log as it lies on disk, in table and in the archive."""

import zlib

from trickhall.api.events.v1.events_pb2 import MatchLog, PackedLog


def pack_log(log: MatchLog, *, with_digests: bool = True) -> bytes:
    """Command digests serve only to recognize retries, and do not compress."""
    packed, gaps, digests, before = PackedLog(commits=log.commits), [], [], 0
    for commit in packed.commits:
        at = commit.at
        at_ms = at.seconds * 1000 + at.nanos // 1_000_000
        gaps.append(at_ms - before)
        digests.append(commit.command_digest if with_digests else 0)
        before = at_ms
        commit.ClearField("at")
        commit.version = commit.command_digest = 0
    packed.gaps_ms.extend(gaps)
    packed.command_digests.extend(digests)
    return zlib.compress(packed.SerializeToString())


def unpack_log(data: bytes, log: MatchLog | None = None) -> MatchLog:
    """Fills the empty `log` if one is given, which saves copying the result into its place."""
    packed, at_ms = PackedLog.FromString(zlib.decompress(data)), 0
    log = MatchLog() if log is None else log
    log.commits.extend(packed.commits)
    columns = zip(log.commits, packed.gaps_ms, packed.command_digests, strict=True)
    for version, (commit, gap, digest) in enumerate(columns, 1):
        at_ms += gap
        at = commit.at
        at.seconds, at.nanos = at_ms // 1000, at_ms % 1000 * 1_000_000
        commit.version, commit.command_digest = version, digest
    return log
