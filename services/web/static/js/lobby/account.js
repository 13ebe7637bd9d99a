/** Changes to one's own account. */

import { call } from "../api/calls.js";
import { profileOf } from "../api/people.js";
import { retrying } from "../api/retries.js";
import { login } from "../api/session.js";
import { ignoring, post } from "../api/transport.js";
import { t } from "../i18n.js";
import { showAgain } from "../router.js";
import { button, field, form, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, range } from "../ui/dom.js";
import { avatarNumbered } from "../ui/person.js";

const AVATARS = 100;

/** @param {Api.Draft<Api.lobby.UpdateProfileRequest>} change */
async function update(change) {
  const { profile } = (await call("lobby.AccountService/UpdateProfile", change)).account;
  profileOf(profile.playerId).set(profile);
  showAgain();
}

/** @param {string} value */
export function rename(value) {
  const name = field(t("Name"), { name: "name", value, autofocus: true, autocomplete: "nickname" });
  openDialog(t("Change name"), form(name, t("Save"), update));
}

/** @param {number} current */
export function chooseAvatar(current) {
  const faces = range(AVATARS).map((index) => {
    const avatar = index + 1;
    const props = {
      "aria-label": t("Avatar {n}", { n: avatar }),
      "aria-pressed": avatar === current,
    };
    return button(avatarNumbered(avatar), () => update({ avatar }), { class: "face", ...props });
  });
  openDialog(t("Choose an avatar"), h("div.avatars", faces));
}

/** @param {Api.lobby.Account} account */
export function accountPanel({ hasPassword }) {
  const guestNote = t(
    "You play as a guest, in this browser only. Add a password to keep your progress anywhere.",
  );
  return panel(
    t("Account"),
    !hasPassword && h("p.quiet", guestNote),
    h(
      "div.actions.start",
      button(hasPassword ? t("Change password") : t("Add a password"), () =>
        setPassword(hasPassword),
      ),
      hasPassword ? button(t("Sign out"), signOut) : button(t("Sign in"), signIn),
      button(t("Download my data"), download),
      button(t("Delete account"), () => remove(hasPassword), { class: "danger" }),
    ),
  );
}

/** @type {(label: string, name: string, autocomplete?: string) => HTMLElement} */
const password = (label, name, autocomplete = "current-password") =>
  field(label, { name, type: "password", autocomplete });

/** @param {boolean} hasPassword */
function setPassword(hasPassword) {
  const fields = [
    hasPassword && password(t("Current password"), "currentPassword"),
    password(t("New password"), "password", "new-password"),
  ];
  /** @param {Record<string, string>} values */
  async function save(values) {
    const keepRefreshToken = login.value?.refreshToken;
    await call("lobby.AccountService/SetPassword", { ...values, keepRefreshToken });
    showAgain();
  }
  openDialog(t("Password"), form(fields, t("Save"), save));
}

function signIn() {
  const fields = [
    h("p.quiet", t("This guest's progress will be lost, unless you add a password first.")),
    field(t("Name"), { name: "name", autocomplete: "username" }),
    password(t("Password"), "password"),
  ];
  /** @param {Record<string, string>} values */
  async function submit(values) {
    login.set((await retrying(() => post("lobby.AccountService/SignIn", values))).login);
  }
  openDialog(t("Sign in"), form(fields, t("Sign in"), submit));
}

async function signOut() {
  await call("lobby.AccountService/SignOut", { refreshToken: login.value?.refreshToken });
  login.set(null);
}

async function download() {
  const [account, career, chat] = await Promise.all([
    call("lobby.AccountService/ExportAccount"),
    call("ranking.RankingService/GetCareer").catch(ignoring("SERVICE_OFF")),
    call("voice.ChatService/ExportChat").catch(ignoring("SERVICE_OFF")),
  ]);
  const file = new Blob([JSON.stringify({ ...account, ...career, chat }, null, 2)]);
  h("a", { href: URL.createObjectURL(file), download: "trickhall-account.json" }).click();
}

/** @param {boolean} hasPassword */
function remove(hasPassword) {
  const fields = [
    h("p", t("Your name, friends, ratings and achievements will be gone for good.")),
    hasPassword && password(t("Password"), "password"),
  ];
  /** @param {Record<string, string>} values */
  async function submit(values) {
    await call("lobby.AccountService/DeleteAccount", values);
    login.set(null);
  }
  openDialog(t("Delete account"), form(fields, t("Delete for good"), submit, "stack grave"));
}
