import { Connection } from "./connection.js";
import { Match } from "./match.js";
import { cancelled, ignoring } from "./refusal.js";
import { Session } from "./session.js";
import { inMemory } from "./stores.js";
import { iterate, onChange } from "./tasks.js";
import { Transport } from "./transport.js";
import {
  awaitsHost,
  isOver,
  mustCheckIn,
  seatFromQueue,
  seatFromRoom,
  seatFromTournament,
} from "./waiting.js";

/** @import { Calls, Draft, game, lobby, replay, Streams, voice } from "./api.js" */
/** @import { CallOptions } from "./connection.js" */
/** @import { StreamOptions } from "./match.js" */
/** @import { LoginStore } from "./stores.js" */

/**
 * @typedef {object} ClientOptions
 * @property {LoginStore} [store] Where the login is kept. By default, in memory.
 * @property {boolean} [cookies] For a page at the server's own origin: the refresh token goes into
 *   an HttpOnly cookie, and the store gets only the access token.
 * @property {string} [deviceName] What the player's list of devices calls this one.
 * @property {number} [patienceMs] How long a call keeps trying while the server is away.
 * @property {(playerId: string) => void} [onPlayerChange] With "" once nobody is signed in.
 * @property {typeof globalThis.fetch} [fetch]
 * @property {typeof globalThis.WebSocket} [WebSocket]
 */

/** @typedef {"lobby.DataService/ExportData" | "replay.ReplayService/ExportMatches"} Export */
/** @typedef {Exclude<keyof Streams, Export | `table.${string}`>} Lasting */
/** @typedef {StreamOptions & {onStatus?: (status: lobby.QueueStatus) => void}} QueueOptions */

const PROFILES_PER_CALL = 200;
const LEAVING_MS = 2000;

/** A player's connection to a server. Whatever fails throws a `Refusal`. */
export class Client {
  #transport;
  #connection;
  #session;

  /**
   * @param {string} url Where the server's own page is, such as "http://127.0.0.1:7421".
   * @param {ClientOptions} [options]
   */
  constructor(url, options = {}) {
    const { store = inMemory(), deviceName = "JavaScript program" } = options;
    this.#transport = new Transport(url, options);
    this.#connection = new Connection(this.#transport, options);
    this.#session = new Session(this.#connection, store, { ...options, deviceName });
  }

  /** Empty until a login has been found or made. */
  get playerId() {
    return this.#session.login?.playerId ?? "";
  }

  /** Goes on with the stored login, and says whether there is one. */
  async findLogin() {
    return Boolean(await this.#session.find());
  }

  /** Goes on with the stored login, or makes a guest. Gives the player's id. */
  async ensureSignedIn() {
    await this.#session.ensureSignedIn();
    return this.playerId;
  }

  /** Makes a new player, in place of whoever is signed in. */
  signInAsGuest(name = "") {
    return this.#session.signIn("lobby.AccountService/SignInAsGuest", { name });
  }

  /**
   * @param {string} name
   * @param {string} password
   * @param {{evenIfBanned?: boolean}} [options]
   */
  signIn(name, password, options) {
    return this.signInWith({ password: { name, password } }, options);
  }

  /**
   * By any way in. Show the player the answer's `recoveryCode`, if it has one.
   * @param {Draft<lobby.Credential>} credential
   * @param {{evenIfBanned?: boolean}} [options]
   */
  signInWith(credential, { evenIfBanned } = {}) {
    return this.#session.signIn("lobby.SignInService/SignInWith", { credential, evenIfBanned });
  }

  /**
   * An identity that is new to the server is tied to whoever is signed in, if anyone is.
   * @param {Draft<lobby.SignInWithGameCenterRequest>} identity
   */
  async signInWithGameCenter(identity) {
    const name = "lobby.AccountService/SignInWithGameCenter";
    const asPlayer = this.#session.signIn(name, identity, {
      credentials: this.#connection.credentials(),
    });
    return (
      (await asPlayer.catch(ignoring("SESSION_ENDED"))) ?? this.#session.signIn(name, identity)
    );
  }

  /** Ends this device's login. A guest with no other device is lost. */
  signOut() {
    return this.#session.signOut();
  }

  /** @param {string} [password] It serves as the recent proof. */
  async deleteAccount(password) {
    const login = await this.#session.find();
    await this.call("lobby.AccountService/DeleteAccount", { password });
    await this.#session.forget(login?.playerId ?? "");
  }

  /**
   * All that the server holds about the player, as a JSON document.
   * @param {CallOptions} [options]
   */
  exportData(options) {
    return this.#connection.exportData(options);
  }

  /**
   * Any call of the API. It adds the token, fills in `requestId`, and retries.
   * @template {keyof Calls} Name
   * @param {Name} name Such as "ranking.RankingService/GetCareer".
   * @param {Calls[Name]["request"]} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Calls[Name]["response"]>}
   */
  call(name, request = {}, options = {}) {
    return this.#connection.call(name, request, options);
  }

  /**
   * Any stream of the lobby or of voice, without its heartbeats. It reopens by itself until it is
   * refused for good.
   * @template {Lasting} Name
   * @param {Name} name
   * @param {Streams[Name]["request"] | (() => Streams[Name]["request"])} [request] A function is
   *   asked at each opening, so that it can say where to resume.
   * @param {StreamOptions} [options]
   * @returns {AsyncGenerator<Streams[Name]["response"], void, void>}
   */
  follow(name, request = {}, options = {}) {
    const ask = typeof request === "function" ? request : () => request;
    return this.#follow(name, ask, () => {}, options);
  }

  /**
   * The player's matches with their logs, each once, earliest ending first.
   * @param {Draft<replay.MatchFilter>} [filter]
   * @param {CallOptions} [options]
   */
  async *exportMatches(filter, options) {
    let cursor = "";
    const name = "replay.ReplayService/ExportMatches";
    for await (const page of this.#connection.download(name, () => ({ filter, cursor }), options)) {
      yield* page.matches;
      cursor = page.cursor;
    }
  }

  /**
   * Names and avatars by id. Empty ids, such as bots', are skipped.
   * @param {Iterable<string>} playerIds
   */
  async getProfiles(playerIds) {
    const wanted = Array.from(new Set(playerIds)).filter(Boolean);
    /** @type {Map<string, lobby.Profile>} */
    const found = new Map();
    while (wanted.length) {
      const batch = wanted.splice(0, PROFILES_PER_CALL);
      const { profiles } = await this.call("lobby.ProfileService/GetProfiles", {
        playerIds: batch,
      });
      for (const [index, id] of batch.entries()) found.set(id, profiles[index]);
    }
    return found;
  }

  /**
   * Starts a match against bots.
   * @param {Draft<game.Rules>} rules
   * @param {Omit<Draft<lobby.PlaySoloRequest>, "rules">} [more]
   */
  async playSolo(rules, more) {
    const { assignment } = await this.call("lobby.PlayService/PlaySolo", { ...more, rules });
    return /** @type {lobby.Assignment} */ (assignment);
  }

  /**
   * A day of a game's contest, with the player's part in it.
   * @param {Draft<lobby.GetDailyRequest>} request
   */
  async getDaily(request) {
    const { daily } = await this.call("lobby.DailyService/GetDaily", request);
    return /** @type {lobby.Daily} */ (daily);
  }

  /**
   * Enters the daily contest, and gives the match in progress or else the next.
   * @param {Draft<lobby.PlayDailyRequest>} request
   */
  async playDaily(request) {
    const { assignment } = await this.call("lobby.DailyService/PlayDaily", request);
    return /** @type {lobby.Assignment} */ (assignment);
  }

  /**
   * Whoever has its `code` may play the cards of the player's finished match against bots.
   * @param {string} matchId
   */
  async sendChallenge(matchId) {
    const { challenge } = await this.call("lobby.ChallengeService/CreateChallenge", { matchId });
    return /** @type {lobby.Challenge} */ (challenge);
  }

  /** @param {Draft<lobby.PlayChallengeRequest>} request */
  async playChallenge(request) {
    const { assignment } = await this.call("lobby.ChallengeService/PlayChallenge", request);
    return /** @type {lobby.Assignment} */ (assignment);
  }

  async matchesInProgress() {
    const found = [];
    let pageToken = "";
    do {
      const page = await this.call("lobby.PlayService/ListMatches", { pageToken });
      found.push(...page.assignments);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return found;
  }

  /**
   * Queues for a rated table and waits for it. Its signal leaves the queue.
   * @param {Draft<lobby.JoinQueueRequest>} request
   * @param {QueueOptions} [options]
   */
  async findMatch(request, options = {}) {
    try {
      // Not cut short, or it could arrive after the request to leave.
      await this.call("lobby.MatchmakingService/JoinQueue", request);
      return await this.waitForMatch(options);
    } catch (error) {
      ignoring("CANCELLED")(error);
      const briefly = { patienceMs: LEAVING_MS, timeoutMs: LEAVING_MS };
      await this.call("lobby.MatchmakingService/LeaveQueue", {}, briefly).catch(ignoring());
      throw error;
    }
  }

  /**
   * Waits in the queue. `after` names a match that was called off, which sends a player back there.
   * @param {QueueOptions & {after?: string}} [options]
   */
  async waitForMatch(options = {}) {
    const { after, onStatus } = options;
    for await (const { status } of this.follow(
      "lobby.MatchmakingService/WatchQueue",
      {},
      options,
    )) {
      if (!status || (after && status.assignment?.matchId === after)) continue;
      onStatus?.(status);
      const seat = seatFromQueue(status);
      if (seat) return seat;
    }
    throw cancelled();
  }

  /**
   * The room now and after each change. Throws ROOM_NOT_FOUND once the player is out of it.
   * @param {string} roomId
   * @param {StreamOptions} [options]
   */
  async *watchRoom(roomId, options) {
    for await (const { room } of this.follow("lobby.RoomService/WatchRoom", { roomId }, options)) {
      if (room) yield room;
    }
  }

  /**
   * Says that the player is ready on the terms in `room`, or throws TERMS_CHANGED.
   * @param {lobby.Room} room
   */
  async agree({ roomId, terms, matchId }) {
    await this.call("lobby.RoomService/Agree", { roomId, terms, matchId });
  }

  /**
   * Waits until the room is playing a match, other than the one with the id `after`. Throws
   * TERMS_CHANGED or SEATED_ELSEWHERE if the player must `agree` again first.
   * @param {string} roomId
   * @param {StreamOptions & {after?: string}} [options]
   */
  async waitForStart(roomId, options = {}) {
    for await (const room of this.watchRoom(roomId, options)) {
      const seat = seatFromRoom(room, this.playerId, options.after);
      if (seat) return seat;
    }
    throw cancelled();
  }

  /**
   * Asks for another match on the same terms, and waits for the others to do so. Throws as
   * `waitForStart` does, and for the host NOT_READY if someone new sits down.
   * @param {lobby.Assignment} played
   * @param {StreamOptions} [options]
   */
  async rematch(played, options) {
    const { roomId, matchId } = played;
    const vote = () => this.call("lobby.RoomService/Rematch", { roomId, matchId });
    await vote();
    for await (const room of this.watchRoom(roomId, options)) {
      const seat = seatFromRoom(room, this.playerId, matchId);
      if (seat) return seat;
      if (room.hostId === this.playerId && awaitsHost(room, played)) await vote();
    }
    throw cancelled();
  }

  /**
   * A tournament now and after each change.
   * @param {string} tournament Its code; or its id, if it is public or the player is in it.
   * @param {StreamOptions & {offset?: number}} [options]
   */
  async *watchTournament(tournament, options = {}) {
    const request = { tournament, offset: options.offset };
    const news = this.follow("lobby.TournamentService/WatchTournament", request, options);
    for await (const answer of news) if (answer.tournament) yield answer.tournament;
  }

  /**
   * Waits for the player's next match in a tournament, other than the one with the id `after`, and
   * checks in for it. Gives nothing once the tournament is over, and throws NOT_ENTERED if the
   * player is out of it.
   * @param {string} tournament
   * @param {StreamOptions & {after?: string}} [options]
   */
  async waitForRound(tournament, options = {}) {
    for await (const news of this.watchTournament(tournament, options)) {
      if (isOver(news.heading)) return undefined;
      const seat = seatFromTournament(news, options.after);
      if (seat) return seat;
      if (!mustCheckIn(news)) continue;
      await this.call("lobby.TournamentService/EnterTournament", { tournament }).catch(
        ignoring("ENTRY_CLOSED", "TOURNAMENT_OVER"),
      );
    }
    throw cancelled();
  }

  /**
   * Contacts, invitations, the queue and matches in progress, now and as they change.
   * @param {StreamOptions} [options]
   */
  notifications(options) {
    return this.follow("lobby.SocialService/WatchNotifications", {}, options);
  }

  /**
   * A table's chat: its state and the messages so far, then each change and message, once and in
   * order. Throws NOT_SEATED once the player has left the table.
   * @param {string} tableId A room's id, or the id of a match that has no room.
   * @param {StreamOptions} [options]
   * @returns {AsyncGenerator<voice.WatchChatResponse, void, void>}
   */
  chat(tableId, options = {}) {
    let afterNumber = 0;
    return this.#follow(
      "voice.ChatService/WatchChat",
      () => ({ tableId, afterNumber }),
      ({ message }) => (afterNumber = message?.number ?? afterNumber),
      options,
    );
  }

  /**
   * @param {{matchId: string, ticket?: string}} assignment
   * @param {StreamOptions} [options]
   */
  play(assignment, options) {
    return new Match(this.#connection, assignment, "play", options);
  }

  /**
   * @param {string} matchId
   * @param {StreamOptions} [options]
   */
  watch(matchId, options) {
    return new Match(this.#connection, { matchId }, "watch", options);
  }

  /** Reopens every stream now. For an app that wakes, or hears that the network has changed. */
  reconnect() {
    this.#transport.closeSockets();
  }

  /** Ends every loop and cancels every call, for good. The login stays in its store. */
  close() {
    this.#connection.close();
  }

  /**
   * @template {Lasting} Name
   * @param {Name} name
   * @param {() => Streams[Name]["request"]} ask
   * @param {(message: Streams[Name]["response"]) => void} note Runs on arrival, ahead of the loop.
   * @param {StreamOptions} options
   * @returns {AsyncGenerator<Streams[Name]["response"], void, void>}
   */
  #follow(name, ask, note, { signal, onConnection }) {
    const tell = onChange(onConnection);
    return iterate((give, until) => {
      /** @param {Streams[Name]["response"]} message */
      const receive = (message) => {
        tell(true);
        note(message);
        give(message);
      };
      return this.#connection.follow(
        name,
        { open: (stream) => stream.send(ask()), receive, broke: () => tell(false) },
        until,
      );
    }, signal);
  }
}
