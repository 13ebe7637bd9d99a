/** What the lobby keeps a player told of, on any screen. */

import { Store } from "../store.js";
import { follow } from "./calls.js";
import { login } from "./session.js";

export const contacts = new Store(
  /** @type {Api.lobby.Contacts} */ ({
    friends: [],
    requestsReceived: [],
    requestsSent: [],
    blocked: [],
  }),
);
export const invitations = new Store(/** @type {Api.lobby.Invitation[]} */ ([]));
export const queueStatus = new Store(/** @type {Api.lobby.QueueStatus | null} */ (null));
/** Null until the lobby has said. */
export const matches = new Store(/** @type {Api.lobby.Assignment[] | null} */ (null));

export const connected = new Store(true);

const BREAKS_PER_LOOK = 6;

/** A server that has gone back to an earlier release has neither this page's sockets nor its files. */
async function reloadIfRolledBack() {
  const answer = await fetch("sdk/socket.js", { method: "HEAD" }).catch(() => undefined);
  if (answer?.status !== 404) return;
  // A gateway with no server behind it may say 404 to everything.
  if ((await fetch(".", { method: "HEAD" }).catch(() => undefined))?.ok) location.reload();
}

export function watchNotifications() {
  let breaks = 0;
  let watching = false;
  login.watch((signedIn) => {
    if (watching || !signedIn) return;
    watching = true;
    follow("lobby.SocialService/WatchNotifications", {
      open: (stream) => stream.send({}),
      broke(cause) {
        if (cause.passing) connected.set(false);
        if (++breaks % BREAKS_PER_LOOK === 0) reloadIfRolledBack();
      },
      receive(news) {
        breaks = 0;
        if (!connected.value) connected.set(true);
        if (news.contacts) contacts.set(news.contacts);
        if (news.invitations) invitations.set(news.invitations.invitations);
        if (news.queue) queueStatus.set(news.queue);
        if (news.matches) matches.set(news.matches.assignments);
      },
    });
  });
}
