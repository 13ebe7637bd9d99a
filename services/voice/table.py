"""One table as a replica knows it: who may say and hear what, and the streams that are open."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from grpc import StatusCode

from trickhall.api.lobby.v1.seating_pb2 import Seating, Sitter
from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.runtime.limits import TokenBucket
from trickhall.runtime.revocations import Reason, refusal_for
from trickhall.wire.refusal import Refusal, rate_limited

from . import refusals
from .inbox import Inbox
from .store import Facts, Peer

MAX_STREAMS = 16
SIGNALS_PER_SECOND, SIGNAL_BURST = 10, 150
ALLOWED = pb.RESTRICTION_UNSPECIFIED


class Table:
    def __init__(self, table_id: UUID, *, can_relay: bool) -> None:
        self.id = table_id
        self.seating = Seating()
        self.sitters: dict[UUID, Sitter] = {}
        self.facts = Facts()
        self.last_number = 0
        """All news up to this number has been put into the inboxes."""
        self.known: set[UUID] = set()
        """Whom `facts` covers: everyone seen to sit or speak here."""
        self.inboxes: set[Inbox] = set()
        self._can_relay = can_relay
        self._signal_limits: dict[UUID, TokenBucket] = {}

    def update(self, seating: Seating, facts: Facts, known: set[UUID]) -> None:
        self.seating, self.facts, self.known = seating, facts._replace(news=()), known
        self.sitters = {UUID(sitter.player_id): sitter for sitter in seating.sitters}
        self.wake()
        for news in facts.news:
            if news.number > self.last_number:
                self.deliver(news)
        self.last_number = max(self.last_number, facts.last_number)

    def start_over(self) -> None:
        """For a database that was restored: the streams open again, by the numbers that it has."""
        self.last_number = 0
        for inbox in self.inboxes:
            inbox.broken = True

    def wake(self) -> None:
        for inbox in self.inboxes:
            inbox.put(None)

    def deliver(self, news: News) -> None:
        self.last_number = news.number
        for inbox in self.inboxes:
            if news.HasField("message") == (inbox.session_id is None):
                inbox.put(news)

    @contextmanager
    def inbox(self, player_id: UUID, session_id: str | None = None) -> Iterator[Inbox]:
        if sum(inbox.player_id == player_id for inbox in self.inboxes) >= MAX_STREAMS:
            message = f"you may have {MAX_STREAMS} streams for one table"
            raise Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)
        inbox = Inbox(player_id, session_id)
        self.inboxes.add(inbox)
        try:
            yield inbox
        finally:
            self.inboxes.remove(inbox)

    def require_seated(self, player_id: UUID) -> None:
        if player_id in self.facts.deleted:
            raise refusal_for(Reason.ACCOUNT_DELETED)
        if player_id in self.facts.banned:
            raise refusal_for(Reason.BANNED)
        if player_id not in self.sitters:
            raise refusals.not_seated()

    def require_phrases(self, player_id: UUID) -> None:
        self.require_seated(player_id)
        self._require(player_id, self._on_phrases(player_id))

    def require_text(self, player_id: UUID) -> None:
        self.require_seated(player_id)
        self._require(player_id, self._on_text(player_id))

    def require_voice(self, player_id: UUID) -> None:
        self.require_seated(player_id)
        self._require(player_id, self._on_voice(player_id))

    def count_signal(self, player_id: UUID) -> None:
        limit = self._signal_limits.setdefault(
            player_id, TokenBucket(SIGNALS_PER_SECOND, SIGNAL_BURST)
        )
        if wait := limit.take():
            raise rate_limited("too many signals and changes to the call", wait)

    def hears(self, player_id: UUID, speaker_id: UUID) -> bool:
        blocks = self.facts.blocks
        return not (
            (player_id, speaker_id) in blocks
            or (speaker_id, player_id) in blocks
            or speaker_id in self.facts.deleted
        )

    def peer(self, player_id: UUID) -> Peer | None:
        return next((peer for peer in self.facts.peers if peer.player_id == player_id), None)

    def peers_heard_by(self, player_id: UUID) -> list[Peer]:
        """With the player's own, if they are in the call."""
        return [
            peer
            for peer in self.facts.peers
            if not peer.has_left
            and peer.player_id in self.sitters
            and peer.player_id not in self.facts.banned
            and self._on_voice(peer.player_id) == ALLOWED
            and self.hears(player_id, peer.player_id)
        ]

    def chat_state(self, player_id: UUID) -> pb.ChatState:
        blocked = [other for blocker, other in self.facts.blocks if blocker == player_id]
        return pb.ChatState(
            phrases=self._on_phrases(player_id),
            text=self._on_text(player_id),
            voice=self._on_voice(player_id),
            calling_player_ids=[str(peer.player_id) for peer in self.peers_heard_by(player_id)],
            hidden_player_ids=sorted(map(str, {*blocked, *self.facts.deleted})),
        )

    def _on_phrases(self, player_id: UUID) -> pb.Restriction.ValueType:
        if player_id in self.facts.chat_bans:
            return pb.RESTRICTION_CHAT_BANNED
        return pb.RESTRICTION_NOT_PLAYING if self.sitters[player_id].onlooker else ALLOWED

    def _on_text(self, player_id: UUID) -> pb.Restriction.ValueType:
        here = pb.RESTRICTION_RATED_PARTNERS if self.seating.rated_partners else ALLOWED
        return self._on_phrases(player_id) or here

    def _on_voice(self, player_id: UUID) -> pb.Restriction.ValueType:
        exposed = self.seating.strangers and not self._can_relay
        return self._on_text(player_id) or (pb.RESTRICTION_NO_RELAY if exposed else ALLOWED)

    def _require(self, player_id: UUID, restriction: pb.Restriction.ValueType) -> None:
        if restriction == pb.RESTRICTION_CHAT_BANNED:
            raise refusals.chat_banned(self.facts.chat_bans[player_id])
        if restriction != ALLOWED:
            raise refusals.restricted(restriction)
