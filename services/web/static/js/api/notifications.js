/** What the lobby keeps a player told of, on any screen. */

import { reload } from "../router.js";
import { Store } from "../store.js";
import { call, follow } from "./calls.js";
import { login } from "./session.js";

export const contacts = new Store(
  /** @type {Api.lobby.Contacts} */ ({
    friends: [],
    requestsReceived: [],
    requestsSent: [],
    blocked: [],
  }),
);
export const inbox = new Store(
  /** @type {Api.lobby.Invitations} */ ({ invitations: [], sent: [], notices: [] }),
);
export const queueStatus = new Store(/** @type {Api.lobby.QueueStatus | null} */ (null));
/** Null until the lobby has said, which it does last of all these. */
export const matches = new Store(/** @type {Api.lobby.Assignment[] | null} */ (null));
/** The tournaments that the player has entered, and can now check in for. */
export const checkIns = new Store(/** @type {Api.lobby.TournamentHeading[]} */ ([]));

export const connected = new Store(true);

/** For whoever must not take the lists above for empty just because they have yet to come. */
export async function hearFromLobby() {
  if (matches.value) return;
  const [social, invited, listed] = await Promise.all([
    call("lobby.SocialService/GetContacts"),
    call("lobby.SocialService/GetInvitations"),
    call("lobby.PlayService/ListMatches"),
  ]);
  if (matches.value) return;
  contacts.set(social.contacts);
  inbox.set(invited.invitations);
  matches.set(listed.assignments);
}

const BREAKS_PER_LOOK = 6;

/** A server that has gone back to an earlier release has neither this page's sockets nor its files. */
async function reloadIfRolledBack() {
  const answer = await fetch("sdk/socket.js", { method: "HEAD" }).catch(() => undefined);
  if (answer?.status !== 404) return;
  // A gateway with no server behind it may say 404 to everything.
  if ((await fetch(".", { method: "HEAD" }).catch(() => undefined))?.ok) reload();
}

const rulingsNews = () => import("../account/rulings.js");

export function watchNotifications() {
  let breaks = 0;
  let watching = false;
  login.watch((signedIn) => {
    if (watching || !signedIn) return;
    watching = true;
    follow("lobby.SocialService/WatchNotifications", {
      open: (stream) => stream.send({}),
      broke() {
        connected.set(false);
        if (++breaks % BREAKS_PER_LOOK === 0) reloadIfRolledBack();
      },
      receive(news) {
        breaks = 0;
        if (!connected.value) connected.set(true);
        if (news.contacts) contacts.set(news.contacts);
        if (news.invitations) inbox.set(news.invitations);
        if (news.queue) queueStatus.set(news.queue);
        if (news.checkIns) checkIns.set(news.checkIns.tournaments);
        if (news.matches) matches.set(news.matches.assignments);
        const { rulings } = news;
        if (rulings) rulingsNews().then(({ announce }) => announce(rulings.rulings));
      },
    }).catch(async (refusal) => {
      if (refusal.reason === "BANNED" && (await (await rulingsNews()).announceUnseen())) return;
      throw refusal;
    });
  });
}
