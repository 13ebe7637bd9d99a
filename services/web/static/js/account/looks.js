/** Changing the name and the picture that others see. */

import { account, heard } from "../api/account.js";
import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { button, field, form } from "../ui/controls.js";
import { h, range } from "../ui/dom.js";
import { avatarNumbered } from "../ui/person.js";
import { completes } from "./asking.js";

const AVATARS = 100;

/** @param {Api.Draft<Api.lobby.UpdateProfileRequest>} change */
const update = (change) => call("lobby.AccountService/UpdateProfile", change).then(heard);

export function rename() {
  const { profile, signInName } = account.value ?? {};
  const props = { name: "name", value: profile?.name, autofocus: true, autocomplete: "nickname" };
  const fields = [
    field(t("Name"), props),
    signInName ? h("small", t("You will still sign in as {name}.", { name: signInName })) : null,
  ];
  completes(t("Change name"), (done) => form(fields, t("Save"), (name) => update(name).then(done)));
}

export function chooseAvatar() {
  /** @type {(avatar: number, done: () => void) => HTMLElement} */
  const face = (avatar, done) =>
    button(avatarNumbered(avatar), () => update({ avatar }).then(done), {
      class: "face",
      "aria-label": t("Avatar {n}", { n: avatar }),
      "aria-pressed": avatar === account.value?.profile.avatar,
    });
  completes(t("Choose an avatar"), (done) =>
    h(
      "div.avatars",
      range(AVATARS).map((index) => face(index + 1, done)),
    ),
  );
}
