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

export function watchNotifications() {
  let watching = false;
  login.watch((signedIn) => {
    if (watching || !signedIn) return;
    watching = true;
    follow("lobby.SocialService/WatchNotifications", {
      open: (stream) => stream.send({}),
      broke: (cause) => cause.passing && connected.set(false),
      receive(news) {
        if (!connected.value) connected.set(true);
        if (news.contacts) contacts.set(news.contacts);
        if (news.invitations) invitations.set(news.invitations.invitations);
        if (news.queue) queueStatus.set(news.queue);
        if (news.matches) matches.set(news.matches.assignments);
      },
    });
  });
}
