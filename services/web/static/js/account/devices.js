/** The devices that are signed in, linking one more, and signing out. */

import { sleep } from "../../sdk/tasks.js";
import { isGuest } from "../api/account.js";
import { call } from "../api/calls.js";
import { signOut } from "../api/session.js";
import { ignoring, newId } from "../api/transport.js";
import { dateAndTime, t } from "../i18n.js";
import { Store } from "../store.js";
import { button, notice, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, redraw, svgUrl } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { agrees } from "./asking.js";
import { withProof } from "./proof.js";
import { itemRow } from "./rows.js";
import { readSite } from "./site.js";

const LOOK_EVERY_MS = 2000;

const devices = new Store(/** @type {Api.lobby.Device[]} */ ([]));

export async function readDevices() {
  devices.set((await call("lobby.DeviceService/ListDevices")).devices);
}

/** @param {AbortSignal} left */
export function devicesPanel(left) {
  const list = h("ul.rows");
  const actions = h("div.actions.start");
  devices.watch((all) => {
    const thisOneFirst = all.toSorted((a, b) => Number(b.current) - Number(a.current));
    redraw(list, thisOneFirst.map(deviceRow));
    redraw(
      actions,
      button([icon("plus"), t("Link a device")], linkDevice),
      all.length > 1 && button(t("Sign out all others"), signOutOthers),
      all.length > 1 && !isGuest() && button(t("Sign out everywhere"), signOutEverywhere),
    );
  }, left);
  return panel(t("Devices"), list, actions);
}

/** @param {Api.lobby.Device} device */
function deviceRow({ id, name, usedAt, current }) {
  const title = name || t("Unnamed device");
  const detail = current
    ? h("span.online", t("This device"))
    : t("Last used {when}", { when: dateAndTime(usedAt) });
  const leave = current ? signOutHere : () => signOutOther(id, title);
  // A guest on one device has nothing to sign back in with.
  const possible = !isGuest() || devices.value.length > 1;
  const action = possible && button(t("Sign out"), leave, { class: "small" });
  return itemRow("device", h("bdi", title), detail, action);
}

/** @type {(title: string, text: string) => Promise<boolean>} */
const agreesToSignOut = (title, text) => agrees(title, [text], t("Sign out"), "danger");

async function signOutHere() {
  const text = isGuest()
    ? t("This guest will stay only on your other devices.")
    : t("You will need one of your ways in to come back.");
  if (await agreesToSignOut(t("Sign out on this device?"), text)) await signOut("signed out");
}

async function signOutEverywhere() {
  const text = t("You will need one of your ways in to come back.");
  if (!(await agreesToSignOut(t("Sign out everywhere"), text))) return;
  await signOut("signed out", () => call("lobby.DeviceService/SignOutDevices", { all: true }));
}

const signOutOthers = () => shutOut(t("Sign out all others"), { others: true });

/** @type {(deviceId: string, name: string) => Promise<void>} */
const signOutOther = (deviceId, name) => shutOut(t("Sign out {name}?", { name }), { deviceId });

/**
 * @param {string} title
 * @param {Api.Draft<Api.lobby.SignOutDevicesRequest>} which
 */
async function shutOut(title, which) {
  const text = t("This takes effect at once, even in the middle of a match.");
  if (!(await agreesToSignOut(title, text))) return;
  devices.set((await call("lobby.DeviceService/SignOutDevices", which)).devices);
}

async function linkDevice() {
  await readDevices();
  const before = new Set(devices.value.map(({ id }) => id));
  const request = { site: (await readSite()).linksTo, requestId: newId() };
  const link = await withProof(() => call("lobby.DeviceService/NewLinkCode", request));
  const endsAt = Date.now() + 1000 * Number.parseFloat(link.lifetime);
  const content = h(
    "div.stack.linking",
    h("img.qr", { src: svgUrl(link.qrSvg), alt: t("QR code") }),
    h("p", t("Scan this with the other device, or choose Sign in there and type this code:")),
    h("p.secret", { translate: "no" }, link.code),
    h("small", t("It works once, for five minutes. Whoever has it can play as you.")),
  );
  const dialog = openDialog(t("Link a device"), content);
  while (dialog.open && Date.now() < endsAt) {
    await sleep(LOOK_EVERY_MS);
    await readDevices().catch(ignoring());
    if (devices.value.some(({ id }) => !before.has(id))) {
      dialog.close();
      toast(t("The device is linked."));
    }
  }
  const again = () => {
    dialog.close();
    return linkDevice();
  };
  fill(content, notice("clock", t("This code has run out."), button(t("New code"), again)));
}
