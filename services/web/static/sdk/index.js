export { Client } from "./client.js";
export { Match } from "./match.js";
export { Refusal } from "./refusal.js";
export { storeIn } from "./stores.js";
export { mergeView } from "./view.js";

/** @typedef {import("./client.js").ClientOptions} ClientOptions */
/** @typedef {import("./stores.js").Login} Login */
/** @typedef {import("./stores.js").LoginStore} LoginStore */
/** @typedef {import("./view.js").WholeView} WholeView */
