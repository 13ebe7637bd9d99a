import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { profileOf } from "../api/people.js";
import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { button, form, iconButton, panel } from "../ui/controls.js";
import { fill, h, redraw } from "../ui/dom.js";
import { nameText, personRow, registeredName } from "../ui/person.js";
import { toast } from "../ui/toast.js";

/** @param {string} playerId */
const add = (playerId) => call("lobby.SocialService/AddFriend", { playerId });
/** @param {string} playerId */
const remove = (playerId) => call("lobby.SocialService/RemoveFriend", { playerId });
/** @type {(playerId: string, label: string) => HTMLElement} */
const removal = (playerId, label) => iconButton("close", label, () => remove(playerId));

/** @param {string} playerId */
async function unfriend(playerId) {
  const question = t("Remove {name} from your friends?", { name: nameText({ playerId }) });
  if (await agrees(question, [], t("Remove"), "danger")) await remove(playerId);
}

/** @type {import("../router.js").Screen} */
export function friends(_, left) {
  const label = t("A player's name");
  const name = h("input", { required: true, placeholder: label, "aria-label": label });
  async function addByName() {
    const { profile } = await call("lobby.ProfileService/FindProfile", {
      name: registeredName(name.value),
    });
    if (profile.playerId === myId()) return toast(t("That is your own name."));
    await add(profile.playerId);
    name.value = "";
  }
  // As the server has it, since a friend's language may be another.
  const ownName = h("b");
  profileOf(myId()).watch((profile) => fill(ownName, h("bdi", profile?.name)), left);
  const lists = h("div.stack");
  contacts.watch((all) => redraw(lists, sections(all)), left);
  const adding = h(
    "section.game",
    h("h2", t("Add a friend")),
    form(name, t("Add"), addByName, "inline"),
    h("p.quiet", t("Friends can find you by your name:"), " ", ownName),
  );
  return h("div.page.narrow", h("h1", t("Friends")), adding, lists);
}

/** @param {Api.lobby.Contacts} all */
function sections({ friends, requestsReceived, requestsSent, blocked }) {
  const small = { class: "small primary" };
  const received = requestsReceived.map(({ playerId }) =>
    personRow(
      playerId,
      null,
      button(t("Accept"), () => add(playerId), small),
      removal(playerId, t("Decline")),
    ),
  );
  const made = friends.map(({ profile: { playerId }, online }) =>
    personRow(
      playerId,
      online ? h("span.online", t("Online")) : t("Offline"),
      iconButton("close", t("Remove"), () => unfriend(playerId)),
    ),
  );
  const sent = requestsSent.map(({ playerId }) =>
    personRow(playerId, t("Request sent"), removal(playerId, t("Cancel"))),
  );
  const barred = blocked.map(({ playerId }) => {
    const unblock = () => call("lobby.SocialService/SetBlocked", { playerId, blocked: false });
    return personRow(playerId, null, button(t("Unblock"), unblock, { class: "small" }));
  });
  return [
    received.length > 0 && panel(t("Requests"), h("ul.rows", received)),
    panel(
      t("Your friends"),
      h("ul.rows", { "data-empty": t("You have no friends here yet.") }, made, sent),
    ),
    barred.length > 0 && panel(t("Blocked"), h("ul.rows", barred)),
  ];
}
