// Generated from proto/ by `make proto`. Do not edit.

/** A message as a client writes it: any field may be left out. */
export type Draft<T> = T extends object ? { [Key in keyof T]?: Draft<T[Key]> } : T;

export namespace ai {
  export type Decision = {
    /** Counted from 0. */
    deal: number;
    /** The move's place in its deal, counted from 0. */
    position: number;
    seat: number;
    /** Before the move. */
    hand: game.CardSet | undefined;
    played: ai.Estimate | undefined;
    best: ai.Estimate | undefined;
    /** The loss is more than twice its standard error, and no trifle. */
    mistake: boolean;
    /** Set for a mistake. */
    kind: ai.MistakeKind;
    /** The mean loss of the legal moves: what a move at random would have given up. */
    stake: number;
  };
  /** A move, and what should come of it in this deal if every seat then plays as the expert. */
  export type Estimate = {
    move: game.Move | undefined;
    /** The side's points, less the mean of the other sides' points. */
    value: number;
    /** How far the value is below that of the best move. It is never negative. */
    loss: number;
    /** The standard error of the loss. */
    error: number;
  };
  export type GameProgress = {
    game: game.Game;
    /** The reviewed matches, the earliest first. */
    matches: ai.MatchAccuracy[];
    /** Over those matches, the costliest first. */
    kinds: ai.MistakeCost[];
    /** The finished matches that have no review yet, the latest first. */
    unreviewedMatchIds: string[];
  };
  export type GetProgressRequest = {
    /** Left out, the matches are of any game. */
    game: game.Game;
  };
  export type GetProgressResponse = {
    /** For each game that the caller has played lately. */
    games: ai.GameProgress[];
  };
  export type HintRequest = {
    matchId: string;
  };
  export type HintResponse = {
    /** The `Turn.id` that the hint is for. */
    turnId: number;
    /** Every legal move: the best first, and then by falling value. */
    moves: ai.Estimate[];
    /** There was no time to search, so the figures are the expert's, with its average errors. */
    rough: boolean;
  };
  export type MatchAccuracy = {
    matchId: string;
    endedAt: string | undefined;
    accuracy: number;
  };
  export type MistakeCost = {
    kind: ai.MistakeKind;
    count: number;
    lost: number;
  };
  /**
   * Why the best move was better, from what the seat knew. Read an unknown value as
   * `PLAYS_OUT_WORSE`, which is true of every mistake.
   */
  export type MistakeKind = "MISTAKE_KIND_UNSPECIFIED" | "MISTAKE_KIND_PLAYS_OUT_WORSE" | "MISTAKE_KIND_BID_UNDER_SURE_TRICKS" | "MISTAKE_KIND_BID_TOO_HIGH" | "MISTAKE_KIND_BID_TOO_LOW" | "MISTAKE_KIND_TOOK_UNWANTED_TRICK" | "MISTAKE_KIND_RISKED_UNWANTED_TRICK" | "MISTAKE_KIND_KEPT_DANGEROUS_CARD" | "MISTAKE_KIND_TRUMPS_WERE_ENOUGH" | "MISTAKE_KIND_NEEDED_EVERY_TRICK" | "MISTAKE_KIND_PASSED_UP_TRICK" | "MISTAKE_KIND_THREW_STRONGER_CARD" | "MISTAKE_KIND_TOOK_TRICK_EARLY" | "MISTAKE_KIND_DECLARED_TOO_WEAK" | "MISTAKE_KIND_PASSED_GOOD_HAND" | "MISTAKE_KIND_CHOSE_WORSE_SUIT" | "MISTAKE_KIND_KEPT_THE_SEVEN" | "MISTAKE_KIND_RUNS_NOT_CALLED" | "MISTAKE_KIND_BELLA_NOT_CALLED" | "MISTAKE_KIND_WASTED_TOP_TRUMP" | "MISTAKE_KIND_OVERTOOK_PARTNER" | "MISTAKE_KIND_GAVE_POINTS_AWAY" | "MISTAKE_KIND_WITHHELD_POINTS" | "MISTAKE_KIND_MISSED_SURE_TRICK" | "MISTAKE_KIND_LED_INTO_VOID" | "MISTAKE_KIND_LEFT_TRUMPS_OUT" | "MISTAKE_KIND_RISKED_POINTS" | "MISTAKE_KIND_SPENT_TRUMP" | "MISTAKE_KIND_KEPT_LAST_OF_SUIT" | "MISTAKE_KIND_SPENT_STRONGER_CARD" | "MISTAKE_KIND_RESCUED_RIVAL" | "MISTAKE_KIND_LEFT_TRICK_TO_RIVAL" | "MISTAKE_KIND_KEPT_TOP_CARD";
  /** A match record, finished or not, of at most 2,000 moves and 200 deals. */
  export type Record = {
    rules: game.Rules | undefined;
    /** The first deal's. */
    dealer: number;
    deals: ai.RecordedDeal[];
  };
  export type RecordedDeal = {
    /** Each seat's first cards. */
    hands: game.CardSet[];
    /** In the order made. */
    moves: game.Move[];
    /** The fields below are Deberc's. */
    upcard: game.Card;
    /** Each seat's later cards. With four seats, the dealer's list the upcard. */
    draws: game.CardSet[];
    bottom: game.Card;
  };
  export type ReviewRequest = {
    /** An ended match in the archive. */
    matchId?: string;
    record?: ai.Record;
  };
  export type ReviewResponse = {
    rules: game.Rules | undefined;
    /**
     * Every move that was not forced, in the order made, except those that a bot, the clock or an
     * operator made for a person.
     */
    decisions: ai.Decision[];
    /** One for each seat. */
    seats: ai.SeatSummary[];
    /** By seat, after the completed deals. */
    totals: number[];
  };
  export type SeatSummary = {
    decisions: number;
    /** How many of them gave up nothing. */
    bestMoves: number;
    mistakes: number;
    /** The losses of the mistakes, summed. */
    lost: number;
    /** Up to five mistakes, the costliest first. */
    costliest: ai.Decision[];
    /** From 0 to 100: the share of its decisions' stakes that the seat kept. Unset if there were none. */
    accuracy?: number;
    /**
     * The side's total less the mean of the other sides' is the sum of these two. `by_play` is what
     * the others' decisions gave the side, less what its own gave up, and `by_cards` is the rest.
     */
    byPlay: number;
    byCards: number;
    /** The costliest first. */
    kinds: ai.MistakeCost[];
  };
  export type WatchReviewRequest = {
    /** An ended match in the archive. */
    matchId?: string;
    record?: ai.Record;
  };
  /** An empty message is a heartbeat. */
  export type WatchReviewResponse = {
    /** How many decisions have been judged, and how many there are. */
    done: number;
    total: number;
    /** Those judged since the last message. The last message has none. */
    decisions: ai.Decision[];
    /** Only in the last message. */
    review: ai.ReviewResponse | undefined;
  };
}

export namespace events {
  /** The events of one command, stored together or not at all. */
  export type Commit = {
    /** Counts a match's commits from 1, without gaps. */
    version: number;
    at: string | undefined;
    /** Who made the move, if the commit holds one. */
    actor: game.Actor;
    /** For a person's move, the CRC-32 of its command id, by which a retry is recognized. */
    commandDigest: number;
    events: events.Event[];
    /**
     * A sealed match is logged as two commits: its opening, with no seed and no deal, and its end.
     * The first has the whole log here, encrypted. The archive never serves this.
     */
    sealedLog: string;
  };
  export type DealStarted = {
    number: number;
    dealer: number;
    hands: game.CardSet[];
    /** Set where the game fixes it. */
    trump: game.Suit;
    upcard: game.Card;
    /** Each seat's later cards, taken up once trump is chosen. */
    draws: game.CardSet[];
    /** The card shown with the draw, at two or three seats. */
    bottom: game.Card;
  };
  export type Event = {
    cardPlayed?: game.CardPlayed;
    trickWon?: game.Trick;
    bidMade?: game.BidMade;
    passed?: game.Passed;
    trumpChosen?: game.TrumpChosen;
    cardsDrawn?: game.CardsDrawn;
    sevenOffered?: game.SevenOffered;
    sevenSwapped?: game.SevenSwapped;
    playBegan?: game.PlayBegan;
    runsShown?: game.ShownRuns;
    dealScored?: game.ScoreLine;
    dealStarted?: events.DealStarted;
    debercShown?: game.DebercShown;
    seatVacated?: game.SeatVacated;
    seatReclaimed?: game.SeatReclaimed;
    matchEnded?: events.MatchEnded;
    matchOpened?: events.MatchOpened;
    sevenKept?: events.SevenKept;
  };
  /**
   * The last event of every match: its official result, with fields as in `MatchResult`. One that is
   * stored with no `policy` has only the ending and the places at the table, and falls under policy 1.
   */
  export type MatchEnded = {
    ending: game.Ending;
    places: number[];
    tablePlaces: number[];
    outcomes: game.SeatOutcome[];
    reason: game.EndReason;
    policy: number;
  };
  /** A match's commits, in order. */
  export type MatchLog = {
    commits: events.Commit[];
  };
  /** The first event of every match. */
  export type MatchOpened = {
    /**
     * The layout of this match's commits. A reader refuses a format newer than its own. It is 3 for a
     * contest's match, 2 under a house rule that release 0.1 does not know, and otherwise 1.
     */
    format: number;
    /** The edition of the rules that judged the moves. */
    rulesVersion: number;
    /** With every default filled in. */
    setup: game.MatchSetup | undefined;
    /** In hex. Secret until the match ends. */
    seed: string;
    /** The deals that an operator chose, which come before any from the seed. */
    stagedDeals: events.DealStarted[];
    /**
     * For a match on given cards: one for each deal, of which the last serves all later deals too.
     * `seed` is then their digest, so that the commitment covers them.
     */
    shuffles: game.Shuffle[];
  };
  /** Who played an ended match and how it went, with the result as in `MatchEnded`. It holds no card. */
  export type MatchSummary = {
    setup: game.MatchSetup | undefined;
    rulesVersion: number;
    startedAt: string | undefined;
    endedAt: string | undefined;
    ending: game.Ending;
    places: number[];
    sheet: game.ScoreLine[];
    /** People whose seats a bot held at the end. */
    absentSeats: number[];
    tablePlaces: number[];
    outcomes: game.SeatOutcome[];
    reason: game.EndReason;
    policy: number;
    /**
     * `setup.staged_deals` is one more than the truth. A match in format 2 or 3 is logged so, as
     * release 0.1's ranking reads no format, but counts a staged match for nothing. The archive
     * serves the true number, and never sets this.
     */
    markedAsStaged: boolean;
  };
  /** An operator struck an ended match from the ratings. */
  export type MatchVoided = {
    matchId: string;
    at: string | undefined;
    reason: game.VoidReason;
    /** This takes an earlier voiding back, and the match counts again. Release 0.1 keeps it void. */
    undone: boolean;
  };
  export type SevenKept = {
    seat: number;
  };
}

export namespace game {
  export type Absence = "ABSENCE_UNSPECIFIED" | "ABSENCE_LEFT" | "ABSENCE_TIMED_OUT" | "ABSENCE_STALLED" | "ABSENCE_STAYED_AWAY" | "ABSENCE_NEVER_CAME";
  /** Who made a move. */
  export type Actor = "ACTOR_UNSPECIFIED" | "ACTOR_PERSON" | "ACTOR_BOT" | "ACTOR_TIMEOUT" | "ACTOR_FALLBACK" | "ACTOR_OPERATOR";
  export type BidMade = {
    seat: number;
    bid: number;
  };
  /** Which of a side's bides cost it 100. */
  export type BidePenalty = "BIDE_PENALTY_UNSPECIFIED" | "BIDE_PENALTY_FROM_THIRD" | "BIDE_PENALTY_EVERY_THIRD" | "BIDE_PENALTY_NONE";
  export type BotLevel = "BOT_LEVEL_UNSPECIFIED" | "BOT_LEVEL_EASY" | "BOT_LEVEL_NORMAL" | "BOT_LEVEL_EXPERT" | "BOT_LEVEL_MASTER";
  /** A card, named by rank and then suit. Its number is (suit - 1) * 8 + rank. */
  export type Card = "CARD_UNSPECIFIED" | "CARD_7C" | "CARD_8C" | "CARD_9C" | "CARD_TC" | "CARD_JC" | "CARD_QC" | "CARD_KC" | "CARD_AC" | "CARD_7D" | "CARD_8D" | "CARD_9D" | "CARD_TD" | "CARD_JD" | "CARD_QD" | "CARD_KD" | "CARD_AD" | "CARD_7H" | "CARD_8H" | "CARD_9H" | "CARD_TH" | "CARD_JH" | "CARD_QH" | "CARD_KH" | "CARD_AH" | "CARD_7S" | "CARD_8S" | "CARD_9S" | "CARD_TS" | "CARD_JS" | "CARD_QS" | "CARD_KS" | "CARD_AS";
  export type CardPlayed = {
    seat: number;
    card: game.Card;
    runCall: game.RunCall | undefined;
    bella: boolean;
  };
  /** Cards by suit, and then by rising rank. */
  export type CardSet = {
    cards: game.Card[];
  };
  /** Each seat takes up its later cards. */
  export type CardsDrawn = {
    /** This seat and the dealer take each other's, so that it gets the upcard. Left out if none does. */
    exchangedWith?: number;
  };
  export type Choice = {
    /** Words that can stand alone, as in "a ski costs 100". */
    label: string;
    /** To choose it, copy this house rule's field from here. No other field means anything. */
    rules: game.Rules | undefined;
    /** It is the default. */
    usual: boolean;
    /** Matchmaking accepts it. */
    rated: boolean;
  };
  /** What a match is a part of. Only a tournament's match counts towards a career. */
  export type Contest = {
    kind: game.ContestKind;
    /** Up to 80 letters, digits, `/`, `_` and `-`. */
    id: string;
    /** From 1, or 0 if the contest has no rounds. */
    round: number;
    /** Which of the contest's deals the match begins with: from 1, or 0 if they are not numbered. */
    deal: number;
    /**
     * Spelled like `id`. Until the seal of this name is opened, the match's cards are shown to nobody
     * but its players, who see only what their seats saw.
     */
    seal: string;
    /** When the match will be stopped if it has not ended. */
    endsAt: string | undefined;
  };
  export type ContestKind = "CONTEST_KIND_UNSPECIFIED" | "CONTEST_KIND_DAILY" | "CONTEST_KIND_CHALLENGE" | "CONTEST_KIND_TOURNAMENT" | "CONTEST_KIND_GUIDED" | "CONTEST_KIND_RETRY";
  /** The sizes of Trick Call's hands, shown here for at most three cards. */
  export type DealOrder = "DEAL_ORDER_UNSPECIFIED" | "DEAL_ORDER_UP" | "DEAL_ORDER_DOWN" | "DEAL_ORDER_UP_DOWN" | "DEAL_ORDER_DOWN_UP";
  /** Seven or more trumps in a row, which win the match. */
  export type DebercShown = {
    seat: number;
    run: game.CardSet | undefined;
  };
  /** A rule that takes a choice away from the seat to move. */
  export type Duty = "DUTY_UNSPECIFIED" | "DUTY_FOLLOW_SUIT" | "DUTY_TRUMP" | "DUTY_OVERTRUMP" | "DUTY_AVOID_BID" | "DUTY_CHOOSE_AS_FORCED_DEALER" | "DUTY_CHOOSE_AFTER_VOID_DEALS";
  /** Why a match ended as it did. */
  export type EndReason = "END_REASON_UNSPECIFIED" | "END_REASON_PLAYED_OUT" | "END_REASON_FORFEIT" | "END_REASON_EVERYONE_LEFT" | "END_REASON_NOT_JOINED" | "END_REASON_OPERATOR" | "END_REASON_TIME_LIMIT" | "END_REASON_CANCELLED";
  export type Ending = "ENDING_UNSPECIFIED" | "ENDING_FINISHED" | "ENDING_ABANDONED" | "ENDING_ABORTED";
  /** What became of a person in a match. */
  export type Fate = "FATE_UNSPECIFIED" | "FATE_FINISHED" | "FATE_LEFT" | "FATE_NEVER_CAME" | "FATE_STALLED";
  export type Game = "GAME_UNSPECIFIED" | "GAME_TRICK_CALL" | "GAME_DEBERC";
  export type GameTerms = {
    game: game.Game;
    title: string;
    /** The sizes of table, and those of them that matchmaking seats. */
    seats: number[];
    ratedSeats: number[];
    houseRules: game.HouseRule[];
    /** The usual rules come first. */
    presets: game.Preset[];
  };
  export type HouseRule = {
    /** Its field in `Rules`, as in "ski_penalty", and the same in JSON, as in "skiPenalty". */
    name: string;
    jsonName: string;
    title: string;
    /** A sentence. For a rule that is on or off, it says what on means. */
    explanation: string;
    choices: game.Choice[];
    /** The sizes of table at which it makes a difference. */
    seats: number[];
    /** Tell it with the game's title even when it is as usual. */
    headline: boolean;
  };
  /** The official result, which ratings, history and exports all repeat. */
  export type MatchResult = {
    ending: game.Ending;
    /**
     * Each seat's place, from 1; seats that tie share one. Whoever left or stalled is last, whatever
     * the totals say, even if a partner went on to win. Empty if the match has no result.
     */
    places: number[];
    /**
     * The 256-bit seed of every shuffle, in hex. Its SHA-256 was announced at the start.
     * A sealed match has none here: ask the archive once the seal is open.
     */
    seed: string;
    /** The places by the cards alone, whoever played them. Empty unless the match was played out. */
    tablePlaces: number[];
    /** By seat. */
    outcomes: game.SeatOutcome[];
    reason: game.EndReason;
    /** The edition of the rules for leaving and for ratings that the match falls under: 1 or 2. */
    policy: number;
  };
  /** All that is settled before the first deal. */
  export type MatchSetup = {
    /** A UUID. Ids sort by the time at which they were made. */
    matchId: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    mode: game.Mode;
    seats: game.Occupant[];
    /** Left out, the first dealer is drawn from the seed. */
    firstDealer?: number;
    /**
     * How many of the first deals an operator chose, to try out a client. The seed says nothing of
     * those, and such a match earns nothing. Table fills this in.
     */
    stagedDeals: number;
    /**
     * Set exactly when the match is matchmade and has people on two sides or more: how long someone
     * who has lost their seat to timeouts may stay away. At such a table, leaving is for good and
     * loses the match. Table fills this in.
     */
    awayGrace: string | undefined;
    contest: game.Contest | undefined;
  };
  /** How a table came together. */
  export type Mode = "MODE_UNSPECIFIED" | "MODE_SOLO" | "MODE_PRIVATE" | "MODE_PUBLIC" | "MODE_MATCHMADE" | "MODE_CONTEST";
  /** A move. Clients need not build one: send back any of those listed in `Turn.legal`. */
  export type Move = {
    kind: game.MoveKind;
    /** For MOVE_KIND_BID. */
    bid: number;
    /** For MOVE_KIND_TRUMP. */
    suit: game.Suit;
    /** For MOVE_KIND_CARD. */
    card: game.Card;
    /** For MOVE_KIND_CARD: call the hand's runs with this card. */
    runs: boolean;
    /** For MOVE_KIND_CARD: call bella with this card. */
    bella: boolean;
  };
  export type MoveKind = "MOVE_KIND_UNSPECIFIED" | "MOVE_KIND_BID" | "MOVE_KIND_PASS" | "MOVE_KIND_TAKE" | "MOVE_KIND_TRUMP" | "MOVE_KIND_SWAP" | "MOVE_KIND_KEEP" | "MOVE_KIND_CARD";
  export type Occupant = {
    /** Opaque. The lobby turns it into a name. */
    playerId?: string;
    bot?: game.BotLevel;
  };
  /** How a deal ended. */
  export type Outcome = "OUTCOME_UNSPECIFIED" | "OUTCOME_SCORED" | "OUTCOME_VOID" | "OUTCOME_BIDE" | "OUTCOME_HANGING" | "OUTCOME_DEBERC";
  /** A term of a deal's score. The first four make up Deberc's deal points. */
  export type PartKind = "PART_KIND_UNSPECIFIED" | "PART_KIND_CARDS" | "PART_KIND_LAST_TRICK" | "PART_KIND_RUNS" | "PART_KIND_BELLA" | "PART_KIND_HANDED_OVER" | "PART_KIND_TAKEN_OVER" | "PART_KIND_INTO_POT" | "PART_KIND_POT_WON" | "PART_KIND_BIDE_PENALTY" | "PART_KIND_SKI" | "PART_KIND_TRICKS" | "PART_KIND_EXACT_BID" | "PART_KIND_OVERTRICKS" | "PART_KIND_UNDERTRICKS";
  export type Passed = {
    seat: number;
  };
  export type Phase = "PHASE_UNSPECIFIED" | "PHASE_DEALING" | "PHASE_BIDDING" | "PHASE_FIRST_ROUND" | "PHASE_SECOND_ROUND" | "PHASE_SEVEN" | "PHASE_PLAY" | "PHASE_FINISHED";
  export type PlayBegan = {
    leader: number;
  };
  /** A named set of house rules. */
  export type Preset = {
    title: string;
    /** The game and every one of its house rules. `seats` is left out. */
    rules: game.Rules | undefined;
  };
  export type Rank = "RANK_UNSPECIFIED" | "RANK_SEVEN" | "RANK_EIGHT" | "RANK_NINE" | "RANK_TEN" | "RANK_JACK" | "RANK_QUEEN" | "RANK_KING" | "RANK_ACE";
  /**
   * Something that would surprise a player, for a client to put into a sentence. Its kind says which
   * of the other fields it uses. Skip a kind that you do not know.
   */
  export type Remark = {
    kind: game.RemarkKind;
    seats: number[];
    points: number;
    against: number;
    bides: number;
  };
  export type RemarkKind = "REMARK_KIND_UNSPECIFIED" | "REMARK_KIND_VOID" | "REMARK_KIND_SECOND_VOID" | "REMARK_KIND_DEBERC" | "REMARK_KIND_RUN_LOST_ON_KIND" | "REMARK_KIND_RUN_LOST_ON_RANK" | "REMARK_KIND_RUN_LOST_TO_TRUMP" | "REMARK_KIND_RUN_LOST_ON_TURN" | "REMARK_KIND_RUNS_WITHOUT_TRICK" | "REMARK_KIND_BIDE" | "REMARK_KIND_BIDE_SHARED" | "REMARK_KIND_BIDE_PENALTY" | "REMARK_KIND_HANGING_BIDE" | "REMARK_KIND_TAKES_ALL" | "REMARK_KIND_SKI" | "REMARK_KIND_POT_WON" | "REMARK_KIND_POT_STAYS" | "REMARK_KIND_POT_LOST" | "REMARK_KIND_LEAD_SHARED";
  /**
   * The game, the number of seats and the house rules, which `PlayService.ListGames` describes. A
   * game ignores the house rules of another. One that is left out is as usual, and the server leaves
   * out those from `seven_swap` on when they are.
   */
  export type Rules = {
    game: game.Game;
    /** 2, 3 or 4. Left out, it is 4. */
    seats: number;
    /** Deberc's, down to `ski_penalty`. */
    target: game.Target;
    /** With four seats, 0 and 2 play against 1 and 3. Left out, it is true. */
    partners?: boolean;
    /** The dealer may never pass the second time. */
    forcedDealer: boolean;
    /** A seat that trumps a plain lead must beat the highest trump in the trick if it can. */
    alwaysOvertrump: boolean;
    /** The trump seven may be swapped for the upcard. Left out, it is true. */
    sevenSwap?: boolean;
    upcardTo?: game.UpcardTo;
    /** A declarer's side that has the most deal points scores those of all the sides. */
    winnerTakesAll?: boolean;
    bidePenalty?: game.BidePenalty;
    /** What a side with no trick loses: 0, 50 or 100. Left out, it is 50. */
    skiPenalty?: number;
    /** Trick Call's, down to `scoring`. The largest hand, from 2 to 8. Left out, it is 8. */
    mostCards?: number;
    deals?: game.DealOrder;
    trump?: game.TrumpRule;
    /** The dealer may not make the bids add up to the hand size. Left out, it is true. */
    hook?: boolean;
    scoring?: game.Scoring;
  };
  /** What the table hears of a seat's best run. */
  export type RunCall = {
    seat: number;
    kind: game.RunKind;
    topRank: game.Rank;
  };
  export type RunKind = "RUN_KIND_UNSPECIFIED" | "RUN_KIND_TIERCE" | "RUN_KIND_POLTINNIK";
  /** One deal on the score sheet. */
  export type ScoreLine = {
    /** Deals are counted from 0. */
    number: number;
    dealer: number;
    outcome: game.Outcome;
    seats: game.SeatScore[];
    trump: game.Suit;
    declarer?: number;
    /** What is left in the pot after this deal. */
    pot: number;
    /** Given wherever `SeatScore.parts` is. */
    remarks: game.Remark[];
  };
  export type ScorePart = {
    kind: game.PartKind;
    points: number;
  };
  /** What a bid scores. */
  export type Scoring = "SCORING_UNSPECIFIED" | "SCORING_TRICK_CALL" | "SCORING_CLASSIC";
  /** One seat's part in an ended match. Under policy 1 it has only a fate. */
  export type SeatOutcome = {
    fate: game.Fate;
    /**
     * For someone who did not finish, where they were last there: the deal, and how many of its
     * moves had been made. Both count from 0, so they name a move in the match's record.
     */
    deal?: number;
    move?: number;
    /** All the moves made for the seat, and those of them that its person made. */
    moves: number;
    ownMoves: number;
  };
  export type SeatReclaimed = {
    seat: number;
  };
  /** One cell of the score sheet. In Deberc it holds the side's figures, so partners' cells agree. */
  export type SeatScore = {
    change: number;
    total: number;
    tricks: number;
    /** Trick Call only. The fields below are Deberc's. */
    bid: number;
    /** Deal points: cards, last trick, runs and bella. */
    points: number;
    /** The part of `points` that came from runs. */
    runs: number;
    bella: boolean;
    /** The side took no trick. */
    ski: boolean;
    /** The side's bides so far, this deal's included. */
    bides: number;
    potWon: number;
    /**
     * In either game, what `change` is the sum of, in the order of their kinds. A deal that was not
     * played has none. Every view and update has them, live or replayed; the log and a match's
     * summary leave them out.
     */
    parts: game.ScorePart[];
  };
  /**
   * A bot holds the person's seat until they return. It is said again of someone who is away already
   * when that becomes for good.
   */
  export type SeatVacated = {
    seat: number;
    absence: game.Absence;
    /** They cannot take the seat back. */
    forGood: boolean;
  };
  /** The upcard's suit is trump. This happens whether or not anyone holds the seven. */
  export type SevenOffered = Record<string, never>;
  export type SevenSwapped = {
    seat: number;
  };
  /** All the runs of the seat that made the best call. */
  export type ShownRuns = {
    seat: number;
    runs: game.CardSet[];
    /** They count only if the seat's side takes a trick. */
    points: number;
    /** Why each other call lost. Viewers are told this, and the log leaves it out. */
    remarks: game.Remark[];
  };
  /** Where a contest's cards come from. */
  export type Shuffle = {
    /** 256 bits, in hex. */
    seed: string;
    /**
     * What clubs, diamonds, hearts and spades become once the deck is shuffled; empty if they stay.
     * A trump that the rules fix stays itself, and is struck from both lists.
     */
    suits: game.Suit[];
  };
  export type Suit = "SUIT_UNSPECIFIED" | "SUIT_CLUBS" | "SUIT_DIAMONDS" | "SUIT_HEARTS" | "SUIT_SPADES";
  /** A duration that is left out takes its default. */
  export type TableSettings = {
    /**
     * Time for one move: 0.1 s to 10 minutes, and 20 s by default. A match with only one person
     * has no clock.
     */
    turnClock: string | undefined;
    /**
     * How long Deberc's seven is on offer: 0.01 to 30 s, and 3 s by default. No answer means `swap`.
     * A lone person who holds it has no deadline, unless spectators are allowed.
     */
    sevenWindow: string | undefined;
    /** How long a bot seems to think: 0 to 10 s, and 0.8 s by default. */
    botPace: string | undefined;
    /** Any signed-in player who knows the match id may watch its public side. */
    allowSpectators: boolean;
  };
  /** What a Deberc match is played to. */
  export type Target = "TARGET_UNSPECIFIED" | "TARGET_501" | "TARGET_1001" | "TARGET_SINGLE_DEAL" | "TARGET_301";
  export type Trick = {
    leader: number;
    /** In the order played, from the leader clockwise. */
    cards: game.Card[];
    /** Left out while the trick is being played. */
    winner?: number;
  };
  /** The seat becomes the declarer. */
  export type TrumpChosen = {
    seat: number;
    suit: game.Suit;
  };
  /** Trick Call's trump. */
  export type TrumpRule = "TRUMP_RULE_UNSPECIFIED" | "TRUMP_RULE_HEARTS" | "TRUMP_RULE_ROTATING";
  /** Who gets Deberc's upcard when four play. */
  export type UpcardTo = "UPCARD_TO_UNSPECIFIED" | "UPCARD_TO_DEALER" | "UPCARD_TO_DECLARER";
  /** Why an operator voided a match. The log is never rewritten, so it holds no words about anyone. */
  export type VoidReason = "VOID_REASON_UNSPECIFIED" | "VOID_REASON_UNFAIR_PLAY" | "VOID_REASON_SERVER_FAULT";
}

export namespace lobby {
  export type Account = {
    profile: lobby.Profile | undefined;
    hasPassword: boolean;
    hasGameCenter: boolean;
    createdAt: string | undefined;
    banned: boolean;
    /** The name that goes with the password, if there is one. Only its player sees or changes it. */
    signInName: string;
    /** Empty for a guest. */
    waysIn: lobby.WayIn[];
    /** False until `ConfirmRecoveryCode`, since the player may never have seen the code. */
    hasRecoveryCode: boolean;
    /** Changes with the code, and tells nothing of it. */
    recoveryCodeId: string;
  };
  export type AddFriendRequest = {
    playerId: string;
  };
  export type AddFriendResponse = {
    /** False while the other has yet to accept. */
    friends: boolean;
  };
  export type AddWayInRequest = {
    requestId: string;
    /** With `passkey_json`, `provider` or `game_center`. */
    credential: lobby.Credential | undefined;
  };
  export type AddWayInResponse = {
    account: lobby.Account | undefined;
    /** If the account had none. Show it: only a retry with the same `request_id` is told again. */
    recoveryCode: string;
  };
  export type AgreeRequest = {
    roomId: string;
    /** As in the `Room` that the caller was shown. */
    terms: string;
    /** From the same `Room`. Once it has gone on to another match, the call changes nothing. */
    matchId: string;
  };
  export type AgreeResponse = {
    room: lobby.Room | undefined;
  };
  /** A player's place in a match that has started. */
  export type Assignment = {
    matchId: string;
    seat: number;
    /** A token for `TableService`, good for this match for 12 hours, and while the lobby is down. */
    ticket: string;
    setup: game.MatchSetup | undefined;
    /** The room that the match came from, if any. */
    roomId: string;
    startedAt: string | undefined;
  };
  export type Avatar = {
    number: number;
    /** A self-contained SVG document. */
    svg: string;
  };
  export type BeginNewPasskeyRequest = Record<string, never>;
  export type BeginNewPasskeyResponse = {
    /** For `PublicKeyCredential.parseCreationOptionsFromJSON`. */
    optionsJson: string;
  };
  export type BeginPasskeyProofRequest = Record<string, never>;
  export type BeginPasskeyProofResponse = {
    /** For `PublicKeyCredential.parseRequestOptionsFromJSON`. */
    optionsJson: string;
  };
  export type BeginPasskeySignInRequest = Record<string, never>;
  export type BeginPasskeySignInResponse = {
    /** For `PublicKeyCredential.parseRequestOptionsFromJSON`. */
    optionsJson: string;
  };
  export type BeginProviderVisitRequest = {
    providerId: string;
  };
  export type BeginProviderVisitResponse = {
    /** A secret that ties the answer to this client. Keep it out of addresses. */
    visit: string;
    /** Where a browser goes. It comes back to `public_url` with a query. */
    authorizationUrl: string;
    /** What a native app hands to the provider's own library. */
    nonce: string;
  };
  export type CancelTournamentRequest = {
    tournament: string;
  };
  export type CancelTournamentResponse = Record<string, never>;
  export type Challenge = {
    /** Whoever has it may play. */
    code: string;
    senderId: string;
    /** The table: its rules, its bots and the sender's seat. It has no match id. */
    setup: game.MatchSetup | undefined;
    createdAt: string | undefined;
    /** The sender's match. Left out until the caller has played. */
    sent: lobby.ChallengeTry | undefined;
    /** For the sender, the latest 50; for anyone else, their own. */
    tries: lobby.ChallengeTry[];
  };
  export type ChallengeTry = {
    playerId: string;
    /** Left out while it is in progress. */
    summary: events.MatchSummary | undefined;
    /** The seat's final total, and that less the mean of the other sides'. */
    total: number;
    lead: number;
    /**
     * Against the sender's match: 1 is better, 0 level and -1 worse. The place decides, and then the
     * lead. A try that was not played out is worse.
     */
    verdict: number;
  };
  export type CheckTokenRequest = Record<string, never>;
  export type CheckTokenResponse = Record<string, never>;
  export type ConfirmRecoveryCodeRequest = {
    recoveryCode: string;
  };
  export type ConfirmRecoveryCodeResponse = {
    account: lobby.Account | undefined;
  };
  /** Each list is in order of name. */
  export type Contacts = {
    friends: lobby.Friend[];
    requestsReceived: lobby.Profile[];
    requestsSent: lobby.Profile[];
    blocked: lobby.Profile[];
  };
  export type CorrectedRating = {
    game: game.Game;
    seats: number;
    before: number;
    /** Left out if no rated match remains on that ladder. */
    after?: number;
  };
  /** Matches of this player's were voided for another's unfair play. */
  export type Correction = {
    matchIds: string[];
    /** Empty if no rating moved. */
    ratings: lobby.CorrectedRating[];
    /** The void was undone, and the matches count again. */
    undone: boolean;
  };
  export type CreateChallengeRequest = {
    matchId: string;
  };
  export type CreateChallengeResponse = {
    challenge: lobby.Challenge | undefined;
  };
  export type CreateTournamentRequest = {
    requestId: string;
    plan: lobby.TournamentPlan | undefined;
  };
  export type CreateTournamentResponse = {
    heading: lobby.TournamentHeading | undefined;
  };
  /** What shows that an account is yours. */
  export type Credential = {
    password?: lobby.NameAndPassword;
    /** The JSON of the `PublicKeyCredential` that `navigator.credentials` gave. */
    passkeyJson?: string;
    /**
     * A link, recovery or reset code, or the address that holds one. Case, spaces and dashes do
     * not matter.
     */
    code?: string;
    provider?: lobby.ProviderAnswer;
    gameCenter?: lobby.SignInWithGameCenterRequest;
  };
  export type Daily = {
    day: string;
    state: lobby.DailyState;
    /** Of each match. The entrant has seat 0. */
    rules: game.Rules | undefined;
    matches: number;
    /** In all its matches together. */
    deals: number;
    /** The midnight after which nobody enters. */
    endsAt: string | undefined;
    /** It closes sooner if everyone has finished. */
    closesAt: string | undefined;
    /** The SHA-256 of the secret from which all its cards and draws follow, in hex. */
    commitment: string;
    /** While it is open: the same for the next day. */
    nextCommitment: string;
    /** In hex, once it is closed. */
    secret: string;
    /** How many have a place. While it is open, those are the entrants who have finished. */
    field: number;
    /** The first 50. */
    leaders: lobby.DailyStanding[];
    /** Left out unless the caller has entered. */
    entry: lobby.DailyEntry | undefined;
    /**
     * The days in a row on which the caller has played every deal of this game's contest, up to
     * today or yesterday, and the most that they ever have.
     */
    streak: number;
    longestStreak: number;
    /** The nearest days that had entrants, or are today. Empty if there is none. */
    previousDay: string;
    nextDay: string;
    /** The caller's latest final place before this day. */
    lastRecord: lobby.DailyRecord | undefined;
    /** A deal's points are the seat's less the other sides', and not just its own. */
    byLead: boolean;
  };
  export type DailyState = "STATE_UNSPECIFIED" | "STATE_OPEN" | "STATE_CLOSING" | "STATE_CLOSED";
  export type DailyDeal = {
    /** From 1. */
    number: number;
    /** Empty if its match was never begun. */
    matchId: string;
    /**
     * The share of the others with these cards who did worse, with a tie as half. A deal that was
     * not played scores 0, or 50 if the server was at fault.
     */
    score: number;
    /** Left out if it was not played. */
    own: lobby.DailyOutcome | undefined;
    /**
     * Once the day is closed: what the expert made of these cards, and the other entrants who held
     * them, best first.
     */
    expert: lobby.DailyOutcome | undefined;
    others: lobby.DailyOutcome[];
  };
  export type DailyEntry = {
    /** In the order of entering, from 1. With the day's secret, it decides the entrant's cards. */
    number: number;
    /** The matches that have begun, in order. */
    matchIds: string[];
    matchesEnded: number;
    /** Nothing is left to play. The fields below are set only then. */
    finished: boolean;
    /** The mean of the deals' scores. Until the day closes, it moves as others play the same cards. */
    score: number;
    /** 0 for someone who played no deal to its end. */
    place: number;
    deals: lobby.DailyDeal[];
    /**
     * A coloured square for each deal, and those with the result in a few lines of English. They
     * give no card away.
     */
    marks: string;
    shareText: string;
  };
  export type DailyOutcome = {
    points: number;
    tricks: number;
    /** In a game with bids. */
    bid?: number;
    /** In a game with a declarer: whether the seat was it. */
    declared?: boolean;
    /** In `others`: how many had this outcome. */
    entrants: number;
  };
  /** A player's part in a day, in brief. */
  export type DailyRecord = {
    game: game.Game;
    day: string;
    dealsPlayed: number;
    /** These are 0 until the day is closed. */
    score: number;
    place: number;
    field: number;
  };
  export type DailyStanding = {
    playerId: string;
    /** From 1. Equal scores share one. */
    place: number;
    score: number;
    /** In a week's list: the days played. */
    days: number;
  };
  export type DeclineInvitationRequest = {
    roomId: string;
    /** With no room: who asked for the caller as their partner. */
    senderId: string;
  };
  export type DeclineInvitationResponse = Record<string, never>;
  export type DeleteAccountRequest = {
    /** It serves as the recent proof. */
    password: string;
  };
  export type DeleteAccountResponse = Record<string, never>;
  /** One login. */
  export type Device = {
    id: string;
    /** What the device called itself, if anything. */
    name: string;
    signedInAt: string | undefined;
    /** Its last refresh. */
    usedAt: string | undefined;
    /** The one that is asking. */
    current: boolean;
  };
  export type DismissNoticesRequest = {
    /** At most 50. */
    ids: string[];
  };
  export type DismissNoticesResponse = Record<string, never>;
  export type EnterTournamentRequest = {
    tournament: string;
    /**
     * Where the game has partners, two who name each other play together throughout. Anyone else is
     * given a partner at their first round. Empty names nobody; left out, it stays as it was.
     */
    partnerId?: string;
  };
  export type EnterTournamentResponse = Record<string, never>;
  export type Entrant = {
    /** Empty if the account has been deleted. */
    playerId: string;
    state: lobby.EntryState;
  };
  export type EntryState = "ENTRY_STATE_UNSPECIFIED" | "ENTRY_STATE_ENTERED" | "ENTRY_STATE_CHECKED_IN" | "ENTRY_STATE_ABSENT" | "ENTRY_STATE_WITHDRAWN" | "ENTRY_STATE_REMOVED";
  export type ExportAccountRequest = Record<string, never>;
  export type ExportAccountResponse = {
    account: lobby.Account | undefined;
    gameCenterPlayerId: string;
    sessions: lobby.SessionTimes[];
    contacts: lobby.Contacts | undefined;
    invitations: lobby.Invitations | undefined;
    room: lobby.Room | undefined;
    queue: lobby.QueueStatus | undefined;
    /** Without their tickets. */
    matches: lobby.Assignment[];
    banReason: string;
    /** Those that they made or entered, with nothing about the other entrants' results. */
    tournaments: lobby.Tournament[];
    trophies: lobby.Trophy[];
    devices: lobby.Device[];
    rulings: lobby.Ruling[];
    formerNames: lobby.FormerName[];
    dailyRecords: lobby.DailyRecord[];
    challenges: lobby.Challenge[];
  };
  export type ExportDataRequest = Record<string, never>;
  export type ExportDataResponse = {
    /** Up to 65,536 characters. */
    text: string;
  };
  export type FindProfileRequest = {
    name: string;
  };
  export type FindProfileResponse = {
    profile: lobby.Profile | undefined;
  };
  export type FinishedTournament = {
    /** Without its code. */
    heading: lobby.TournamentHeading | undefined;
    /** All of them, best first, with each round's match. */
    standings: lobby.TournamentStanding[];
  };
  /** Kept for a year, for the moderators. */
  export type FormerName = {
    name: string;
    until: string | undefined;
  };
  export type Friend = {
    profile: lobby.Profile | undefined;
    online: boolean;
  };
  export type GetAccountRequest = Record<string, never>;
  export type GetAccountResponse = {
    account: lobby.Account | undefined;
  };
  export type GetAvatarsRequest = {
    /** Left out, all 100. */
    numbers: number[];
  };
  export type GetAvatarsResponse = {
    avatars: lobby.Avatar[];
  };
  export type GetChallengeRequest = {
    /**
     * A whole link will do, and case, spaces and hyphens do not matter. The sender and those who
     * have taken it up may give the id of the sender's match instead.
     */
    code: string;
  };
  export type GetChallengeResponse = {
    challenge: lobby.Challenge | undefined;
  };
  export type GetContactsRequest = Record<string, never>;
  export type GetContactsResponse = {
    contacts: lobby.Contacts | undefined;
  };
  export type GetDailyRequest = {
    game: game.Game;
    /** Left out: yesterday while the caller can still finish it, and otherwise today. */
    day: string;
  };
  export type GetDailyResponse = {
    daily: lobby.Daily | undefined;
  };
  export type GetDailyWeekRequest = {
    game: game.Game;
    /** Any day of the week. Left out, today. */
    day: string;
  };
  export type GetDailyWeekResponse = {
    monday: string;
    field: number;
    /** The first 50. */
    leaders: lobby.DailyStanding[];
    /** Left out unless the caller has a place. */
    own: lobby.DailyStanding | undefined;
  };
  export type GetInvitationsRequest = Record<string, never>;
  export type GetInvitationsResponse = {
    invitations: lobby.Invitations | undefined;
  };
  export type GetProfilesRequest = {
    playerIds: string[];
  };
  export type GetProfilesResponse = {
    profiles: lobby.Profile[];
  };
  export type GetQueueRequest = Record<string, never>;
  export type GetQueueResponse = {
    status: lobby.QueueStatus | undefined;
  };
  export type GetRoomRequest = {
    /** Left out, whichever room the caller is in. */
    roomId: string;
  };
  export type GetRoomResponse = {
    room: lobby.Room | undefined;
  };
  export type GetSignInOptionsRequest = Record<string, never>;
  export type GetSignInOptionsResponse = {
    /** Where browsers reach this server, as in "https://cards.example". Empty if it is not set. */
    publicUrl: string;
    /** The host name on which passkeys work. Empty if they are off. */
    passkeyDomain: string;
    providers: lobby.Provider[];
    gameCenter: boolean;
  };
  export type GetTimedSeatRequest = Record<string, never>;
  export type GetTimedSeatResponse = {
    seated: boolean;
  };
  export type GetTournamentRequest = {
    tournament: string;
    offset: number;
  };
  export type GetTournamentResponse = {
    tournament: lobby.Tournament | undefined;
  };
  export type Invitation = {
    sender: lobby.Profile | undefined;
    rules: game.Rules | undefined;
    /** Without a room, the sender waits in the rated queue with the caller as their partner. */
    roomId: string;
    code: string;
    /** It moves on when an invitation to a room is sent again. */
    sentAt: string | undefined;
  };
  export type Invitations = {
    /** Those that the caller can accept. */
    invitations: lobby.Invitation[];
    sent: lobby.SentInvitation[];
    /** The latest 50, newest first. */
    notices: lobby.Notice[];
  };
  export type InviteRequest = {
    roomId: string;
    playerId: string;
  };
  export type InviteResponse = Record<string, never>;
  export type JoinQueueRequest = {
    requestId: string;
    /** The game, the seats and Deberc's target. */
    rules: game.Rules | undefined;
    /** Wait for people, however long it takes. */
    declineBots: boolean;
    /**
     * A friend to play Deberc with. They get an invitation, and accept it by queueing with the
     * caller as their partner.
     */
    partnerId: string;
  };
  export type JoinQueueResponse = {
    status: lobby.QueueStatus | undefined;
  };
  export type JoinRoomRequest = {
    /** Case, spaces and hyphens do not matter. */
    code: string;
    /** Left out, the first empty seat. */
    seat?: number;
    /**
     * For a person who has not seen the terms. If the room has a house rule that rated tables do not,
     * or a clock shorter than the usual, the caller is not ready until they call `Agree`.
     */
    lookFirst: boolean;
    /** If the room is full but open to spectators, answer with `watching` in place of ROOM_FULL. */
    orWatch: boolean;
  };
  export type JoinRoomResponse = {
    room: lobby.Room | undefined;
    /** In place of the room, for `or_watch`. */
    watching: lobby.Watching | undefined;
  };
  export type KickRequest = {
    roomId: string;
    playerId: string;
  };
  export type KickResponse = {
    room: lobby.Room | undefined;
  };
  /** Why a person is asked anew whether they are ready. */
  export type Lapse = "LAPSE_UNSPECIFIED" | "LAPSE_TERMS_CHANGED" | "LAPSE_SEATED_ELSEWHERE";
  export type LeaveQueueRequest = Record<string, never>;
  export type LeaveQueueResponse = {
    status: lobby.QueueStatus | undefined;
  };
  export type LeaveRoomRequest = {
    roomId: string;
  };
  export type LeaveRoomResponse = Record<string, never>;
  export type ListChallengesRequest = Record<string, never>;
  export type ListChallengesResponse = {
    challenges: lobby.Challenge[];
  };
  export type ListDevicesRequest = Record<string, never>;
  export type ListDevicesResponse = {
    devices: lobby.Device[];
  };
  export type ListGamesRequest = Record<string, never>;
  export type ListGamesResponse = {
    games: game.GameTerms[];
  };
  export type ListLiveMatchesRequest = {
    /** Left out, both games. */
    game: game.Game;
    pageToken: string;
  };
  export type ListLiveMatchesResponse = {
    /** At most 50. */
    matches: lobby.LiveMatch[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  export type ListMatchesRequest = {
    pageToken: string;
  };
  export type ListMatchesResponse = {
    assignments: lobby.Assignment[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  export type ListOpenRoomsRequest = {
    /** Left out, both games. */
    game: game.Game;
    pageToken: string;
  };
  export type ListOpenRoomsResponse = {
    /** At most 50. */
    rooms: lobby.Room[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  export type ListRulingsRequest = Record<string, never>;
  export type ListRulingsResponse = {
    /** Newest first. */
    rulings: lobby.Ruling[];
  };
  export type ListTournamentsRequest = Record<string, never>;
  export type ListTournamentsResponse = {
    /** Up to 50 that the caller made or entered: those to come, soonest first, and then the latest. */
    own: lobby.TournamentHeading[];
    /** Up to 50 other public ones that are not over: the operators' first, and then the soonest. */
    open: lobby.TournamentHeading[];
    /** The latest 10 other public ones that have finished. */
    finished: lobby.TournamentHeading[];
  };
  export type ListTrophiesRequest = {
    /** Empty for the caller. */
    playerId: string;
  };
  export type ListTrophiesResponse = {
    trophies: lobby.Trophy[];
  };
  /** `TableService.Watch` takes its id. */
  export type LiveMatch = {
    setup: game.MatchSetup | undefined;
    startedAt: string | undefined;
  };
  /** A signed-in player's credentials. */
  export type Login = {
    playerId: string;
    accessToken: string;
    accessTokenLifetime: string | undefined;
    /** Keep it secret and keep it safe: it is a guest's only way back in. */
    refreshToken: string;
  };
  export type MarkRulingsSeenRequest = {
    numbers: string[];
  };
  export type MarkRulingsSeenResponse = Record<string, never>;
  export type MatchesInProgress = {
    assignments: lobby.Assignment[];
  };
  export type NameAndPassword = {
    /** `Prove` needs none. */
    name: string;
    password: string;
  };
  export type NewLinkCodeRequest = {
    requestId: string;
    /** The site that `url` leads to, as in "http://192.168.1.5:7421". Left out, the public address. */
    site: string;
  };
  export type NewLinkCodeResponse = {
    /** As in "7K3M-QX9D-2HFA". */
    code: string;
    lifetime: string | undefined;
    /** SITE/#/link/CODE, if there is a site. */
    url: string;
    /** `url` as a QR code. */
    qrSvg: string;
  };
  export type NewRecoveryCodeRequest = {
    requestId: string;
    /**
     * The account's `recovery_code_id`, as last read. With it, a call that was given up on and
     * arrives late cannot end a code that the player has saved since.
     */
    replaces?: string;
  };
  export type NewRecoveryCodeResponse = {
    recoveryCode: string;
  };
  /**
   * Something that another player did about the caller. It stays until it is dismissed, or for 30
   * days. A later one of the same kind from the same player takes its place.
   */
  export type Notice = {
    id: string;
    kind: lobby.NoticeKind;
    player: lobby.Profile | undefined;
    /** If it is about a room. */
    roomId: string;
    at: string | undefined;
  };
  export type NoticeKind = "NOTICE_KIND_UNSPECIFIED" | "NOTICE_KIND_FRIEND_ACCEPTED" | "NOTICE_KIND_FRIEND_DECLINED" | "NOTICE_KIND_INVITATION_ACCEPTED" | "NOTICE_KIND_INVITATION_DECLINED" | "NOTICE_KIND_PARTNER_DECLINED" | "NOTICE_KIND_KICKED";
  export type OpenRoomRequest = {
    requestId: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    public: boolean;
  };
  export type OpenRoomResponse = {
    room: lobby.Room | undefined;
  };
  export type PlayChallengeRequest = {
    code: string;
    /** For the bots' pace. There are never spectators. */
    settings: game.TableSettings | undefined;
  };
  export type PlayChallengeResponse = {
    assignment: lobby.Assignment | undefined;
  };
  export type PlayDailyRequest = {
    game: game.Game;
    /** As in `GetDailyRequest`. Name it to be sure that midnight does not enter the caller anew. */
    day: string;
    /** For the bots' pace. There are never spectators. */
    settings: game.TableSettings | undefined;
  };
  export type PlayDailyResponse = {
    assignment: lobby.Assignment | undefined;
  };
  export type PlayGuidedRequest = {
    requestId: string;
    game: game.Game;
    settings: game.TableSettings | undefined;
  };
  export type PlayGuidedResponse = {
    assignment: lobby.Assignment | undefined;
  };
  export type PlaySoloRequest = {
    requestId: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    botLevel: game.BotLevel;
  };
  export type PlaySoloResponse = {
    assignment: lobby.Assignment | undefined;
  };
  /** What anyone may know of a player. */
  export type Profile = {
    playerId: string;
    /** Text in any script. Show it as text, never as markup. */
    name: string;
    /** From 1 to 100. */
    avatar: number;
    deleted: boolean;
  };
  export type ProveRequest = {
    requestId: string;
    credential: lobby.Credential | undefined;
  };
  export type ProveResponse = {
    /** As in `SignInWithResponse`. */
    recoveryCode: string;
  };
  export type Provider = {
    id: string;
    /** To show, as in "Google". */
    name: string;
  };
  /** It can be shown again until its visit's ten minutes are over. */
  export type ProviderAnswer = {
    /** From `BeginProviderVisit`. */
    visit: string;
    /** The whole address that the provider sent the browser back to. */
    callbackUrl?: string;
    /** For a native app: an ID token that carries the visit's `nonce`. */
    idToken?: string;
  };
  export type QueueState = "QUEUE_STATE_UNSPECIFIED" | "QUEUE_STATE_NOT_QUEUED" | "QUEUE_STATE_WAITING" | "QUEUE_STATE_STARTING" | "QUEUE_STATE_MATCHED";
  export type QueueStatus = {
    state: lobby.QueueState;
    rules: game.Rules | undefined;
    partnerId: string;
    queuedAt: string | undefined;
    /**
     * From when bots may fill the table. Left out if the caller or their partner declined them, and
     * while the partner holds the two up.
     */
    botsAt: string | undefined;
    waitReason: lobby.WaitReason;
    /** With QUEUE_STATE_MATCHED. */
    assignment: lobby.Assignment | undefined;
    /** Left out if the caller has none. */
    strikes: lobby.Strikes | undefined;
    /** The match that was called off, which put this booking back at the front of the queue. */
    calledOffMatchId: string;
    /**
     * With QUEUE_STATE_NOT_QUEUED: the booking lapsed, because the timed match that the caller is in
     * began.
     */
    seatedElsewhere: boolean;
  };
  export type RefreshRequest = {
    refreshToken: string;
    requestId: string;
    /**
     * For a store in which late answers pile up, as cookies do: up to 50 more tokens. The newest
     * login's best one is used, and the answer's token replaces all that were sent.
     */
    otherRefreshTokens: string[];
    /**
     * Send it empty at first. Replaced tokens then get a challenge in place of a login: read your
     * store again, and repeat with that. The login ends only if the tokens are still the same.
     * Without this field, a replaced token ends it at once.
     */
    challenge?: string;
    /** Names a device that has no name yet. */
    deviceName: string;
  };
  /** It has one of the two. */
  export type RefreshResponse = {
    login: lobby.Login | undefined;
    challenge: string;
  };
  export type RematchRequest = {
    roomId: string;
    /**
     * The match that the caller has played. Once the room has gone on to another, the call changes
     * nothing.
     */
    matchId: string;
  };
  export type RematchResponse = {
    room: lobby.Room | undefined;
  };
  export type RemoveEntrantRequest = {
    tournament: string;
    playerId: string;
  };
  export type RemoveEntrantResponse = Record<string, never>;
  export type RemoveFriendRequest = {
    playerId: string;
  };
  export type RemoveFriendResponse = Record<string, never>;
  export type RemoveWayInRequest = {
    wayInId: string;
  };
  export type RemoveWayInResponse = {
    account: lobby.Account | undefined;
  };
  /** The moderators acted on this player's report. What they did is not told. */
  export type ReportUpheld = {
    /** Whom it was about. */
    playerId: string;
    reportedAt: string | undefined;
  };
  export type RetryMatchRequest = {
    requestId: string;
    matchId: string;
    /** The first move that is left to be made. Both count from 0, as in a review's decisions. */
    deal: number;
    position: number;
    settings: game.TableSettings | undefined;
  };
  export type RetryMatchResponse = {
    assignment: lobby.Assignment | undefined;
  };
  export type Room = {
    roomId: string;
    /** Six letters and digits, for `JoinRoom`. */
    code: string;
    hostId: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    /** It appears in `ListOpenRooms`. */
    public: boolean;
    seats: lobby.RoomSeat[];
    state: lobby.RoomState;
    /** How many matches the room has begun. */
    round: number;
    /** The caller's place in the room's latest match, while that is being played. */
    assignment: lobby.Assignment | undefined;
    /** The room's latest match, even if it has ended, for `Rematch`. */
    matchId: string;
    /** Stands for the rules, the settings and the listing, for `Agree`. Opaque. */
    terms: string;
    /** Those whom a host has removed. Only members are told. */
    kickedIds: string[];
  };
  export type RoomSeat = {
    /** Left out, the seat is empty. */
    occupant: game.Occupant | undefined;
    /** Wants the next match. Bots always do, and so do people who have just sat down. */
    ready: boolean;
    /** Set only while they are not ready. */
    lapse: lobby.Lapse;
    /** They are not online. Set only by a `WatchRoom` that asks for it. */
    away: boolean;
  };
  export type RoomState = "ROOM_STATE_UNSPECIFIED" | "ROOM_STATE_WAITING" | "ROOM_STATE_STARTING" | "ROOM_STATE_PLAYING";
  export type RoundOutcome = "ROUND_OUTCOME_UNSPECIFIED" | "ROUND_OUTCOME_PENDING" | "ROUND_OUTCOME_PLAYED" | "ROUND_OUTCOME_BYE" | "ROUND_OUTCOME_FORFEIT" | "ROUND_OUTCOME_VOID";
  export type RoundScore = {
    outcome: lobby.RoundOutcome;
    points: number;
    /** Only in the caller's own standing. */
    matchId: string;
  };
  /** Something that the moderators decided, as one player is told of it. */
  export type Ruling = {
    number: string;
    at: string | undefined;
    seen: boolean;
    /** Against this player. It is told again, with `undone_at`, if it is undone. */
    sanction?: lobby.Sanction;
    correction?: lobby.Correction;
    reportUpheld?: lobby.ReportUpheld;
  };
  export type Rulings = {
    /** Newest first. */
    rulings: lobby.Ruling[];
  };
  export type Sanction = {
    id: string;
    kind: lobby.SanctionKind;
    at: string | undefined;
    /** When a mute or a ban ends. Left out, it is for good. */
    until: string | undefined;
    /** In the moderator's words. Show it as text, never as markup. */
    reason: string;
    /** Of a void. */
    matchIds: string[];
    undoneAt: string | undefined;
    undoReason: string;
  };
  export type SanctionKind = "SANCTION_KIND_UNSPECIFIED" | "SANCTION_KIND_WARNING" | "SANCTION_KIND_MUTE" | "SANCTION_KIND_RENAME" | "SANCTION_KIND_BAN" | "SANCTION_KIND_VOID";
  /** An invitation to a room that has had no answer. */
  export type SentInvitation = {
    recipient: lobby.Profile | undefined;
    roomId: string;
  };
  export type SessionTimes = {
    signedInAt: string | undefined;
    refreshedAt: string | undefined;
  };
  export type SetBlockedRequest = {
    playerId: string;
    blocked: boolean;
  };
  export type SetBlockedResponse = Record<string, never>;
  export type SetBotRequest = {
    roomId: string;
    seat: number;
    /** Left out, the seat is emptied. */
    level?: game.BotLevel;
  };
  export type SetBotResponse = {
    room: lobby.Room | undefined;
  };
  export type SetPasswordRequest = {
    password: string;
    /** It serves as the recent proof. */
    currentPassword: string;
    /** A login to keep besides the caller's. */
    keepRefreshToken: string;
    /**
     * Left out, it stays. For a first password it is then the display name, with a number added if
     * another account signs in by that.
     */
    signInName: string;
    requestId: string;
  };
  export type SetPasswordResponse = {
    account: lobby.Account | undefined;
    /** If the account had none. Show it: only a retry with the same `request_id` is told again. */
    recoveryCode: string;
  };
  export type SetSignInNameRequest = {
    name: string;
  };
  export type SetSignInNameResponse = {
    account: lobby.Account | undefined;
  };
  export type SignInAsGuestRequest = {
    /** Left out, it is like "Guest 48213907". */
    name: string;
    /** As in `SignInRequest`. */
    deviceName: string;
  };
  export type SignInAsGuestResponse = {
    login: lobby.Login | undefined;
    account: lobby.Account | undefined;
  };
  export type SignInRequest = {
    name: string;
    password: string;
    /** Lets a banned player in, to export or delete their account. Other calls still get BANNED. */
    evenIfBanned: boolean;
    /** For the player's list of devices, as in "Firefox on Android". It is cut to 60 characters. */
    deviceName: string;
  };
  export type SignInResponse = {
    login: lobby.Login | undefined;
    account: lobby.Account | undefined;
  };
  /** What GameKit's `fetchItems(forIdentityVerificationSignature:)` gives. */
  export type SignInWithGameCenterRequest = {
    teamPlayerId: string;
    publicKeyUrl: string;
    /** In base64. */
    signature: string;
    /** In base64. */
    salt: string;
    /** Milliseconds since 1970. */
    timestamp: string;
    /** As in `SignInRequest`. */
    evenIfBanned: boolean;
    deviceName: string;
  };
  export type SignInWithGameCenterResponse = {
    login: lobby.Login | undefined;
    account: lobby.Account | undefined;
    /** If this call secured the account. Show it: it is not told again. */
    recoveryCode: string;
  };
  export type SignInWithRequest = {
    requestId: string;
    credential: lobby.Credential | undefined;
    /** As in `SignInRequest`. */
    deviceName: string;
    evenIfBanned: boolean;
  };
  export type SignInWithResponse = {
    login: lobby.Login | undefined;
    account: lobby.Account | undefined;
    /** Takes the place of a recovery code that has just been used. Show it: it is not told again. */
    recoveryCode: string;
  };
  export type SignOutDevicesRequest = {
    deviceId?: string;
    /** All but the caller's. */
    others?: boolean;
    all?: boolean;
  };
  export type SignOutDevicesResponse = {
    /** Those that are left. */
    devices: lobby.Device[];
  };
  export type SignOutRequest = {
    refreshToken: string;
  };
  export type SignOutResponse = Record<string, never>;
  export type StartRoomRequest = {
    roomId: string;
    /** Bots of this level take the empty seats. Left out, no seat may be empty. */
    fillWithBots?: game.BotLevel;
  };
  export type StartRoomResponse = {
    assignment: lobby.Assignment | undefined;
  };
  export type StartTournamentRequest = {
    tournament: string;
  };
  export type StartTournamentResponse = Record<string, never>;
  /**
   * The rated matches that a player has left, stalled in or not come to in the last 24 hours. The
   * first costs nothing; the next ones cost a wait of 2, 5, 15, 30 and then 60 minutes.
   */
  export type Strikes = {
    count: number;
    /** What became of the player in the latest of them. */
    latest: game.Fate;
    /** Set while the player may not queue. */
    waitUntil: string | undefined;
    /** What one more would cost. */
    nextWait: string | undefined;
  };
  export type TakeSeatRequest = {
    roomId: string;
    seat: number;
  };
  export type TakeSeatResponse = {
    room: lobby.Room | undefined;
  };
  export type Tournament = {
    heading: lobby.TournamentHeading | undefined;
    /** The server's time, for a countdown on a device whose clock is wrong. */
    now: string | undefined;
    /** 50 from the request's `offset` on, best first, out of `sides`. */
    standings: lobby.TournamentStanding[];
    sides: number;
    /** The first 20 of the round's tables that are still playing, out of `tables_playing`. */
    tables: lobby.TournamentTable[];
    tablesPlaying: number;
    /** Once it has finished: the sides in the first three places, and whether they earned trophies. */
    podium: lobby.TournamentStanding[];
    hasTrophies: boolean;
    /** The rest is the caller's own. */
    entry: lobby.EntryState;
    own: lobby.TournamentStanding | undefined;
    /** Whom they have asked to be their partner, and who has asked them. */
    partnerId: string;
    askedBy: string[];
    /** Their seat, while their match goes on. */
    assignment: lobby.Assignment | undefined;
  };
  export type TournamentHeading = {
    tournamentId: string;
    /** Eight letters and digits. Case, spaces and hyphens do not matter. */
    code: string;
    /** With every default filled in. */
    plan: lobby.TournamentPlan | undefined;
    /** Empty if the operators made it, or the account has been deleted. */
    organiserId: string;
    /** The operators made it. */
    official: boolean;
    state: lobby.TournamentState;
    /** The one that is being played, or was last. They count from 1. */
    round: number;
    /**
     * When the first round begins, this one is stopped, or the next begins. It is in the past while
     * a round waits for two sides to check in. Of one that is over, when it ended.
     */
    nextAt: string | undefined;
    entrants: number;
  };
  export type TournamentHeadings = {
    tournaments: lobby.TournamentHeading[];
  };
  /** What an organiser chooses. None of it changes later. */
  export type TournamentPlan = {
    /** Up to 48 characters. It may be empty, and is emptied when its organiser is banned or deleted. */
    name: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    /** Within 90 days, and in 10 minutes by default. Check-in opens 15 minutes before. */
    startsAt: string | undefined;
    /** 1 to 15, and 3 by default. */
    rounds: number;
    /**
     * After this long, a round's matches are stopped where they stand: 1 minute to 4 hours, and
     * 30 minutes by default.
     */
    roundLimit: string | undefined;
    /** Between two rounds: up to 30 minutes, and 30 s by default. */
    pause: string | undefined;
    /** It is listed. Otherwise only those who have its code can find it. */
    public: boolean;
    /**
     * All of a round's tables get the same deals, and each seat is compared with that seat elsewhere.
     * It cannot allow spectators.
     */
    duplicate: boolean;
    /** Sides that are left over sit the round out. Otherwise bots fill the tables. */
    byes: boolean;
    botLevel: game.BotLevel;
  };
  /** A side: one player, or two partners. */
  export type TournamentStanding = {
    /** From 1; sides that tie share one. 0 for a side that has not been drawn yet, or was removed. */
    place: number;
    entrants: lobby.Entrant[];
    points: number;
    /** The first tie-break: the sum of the points of all the sides that it has met. */
    opponentsPoints: number;
    /** The second: how far its totals at the table were ahead of the mean of the other sides'. */
    margin: number;
    rounds: lobby.RoundScore[];
  };
  export type TournamentState = "TOURNAMENT_STATE_UNSPECIFIED" | "TOURNAMENT_STATE_OPEN" | "TOURNAMENT_STATE_CHECK_IN" | "TOURNAMENT_STATE_PLAYING" | "TOURNAMENT_STATE_PAUSE" | "TOURNAMENT_STATE_FINISHED" | "TOURNAMENT_STATE_CANCELLED" | "TOURNAMENT_STATE_CALLED_OFF";
  export type TournamentTable = {
    /** From 1, for the leaders' table. */
    number: number;
    matchId: string;
    seats: game.Occupant[];
  };
  export type Trophy = {
    /** 1, 2 or 3, among this many sides that played and were not removed. */
    place: number;
    sides: number;
    /** A private tournament's has no id, code or organiser, except for the trophy's holder. */
    tournament: lobby.TournamentHeading | undefined;
  };
  /** What is left out stays as it is. */
  export type UpdateProfileRequest = {
    /** 1 to 24 characters in any script, unique whatever their case and Unicode form. */
    name?: string;
    avatar?: number;
  };
  export type UpdateProfileResponse = {
    account: lobby.Account | undefined;
  };
  /** What is left out stays as it is. */
  export type UpdateRoomRequest = {
    roomId: string;
    rules: game.Rules | undefined;
    settings: game.TableSettings | undefined;
    public?: boolean;
    hostId: string;
  };
  export type UpdateRoomResponse = {
    room: lobby.Room | undefined;
  };
  /** Why a booking is still waiting. */
  export type WaitReason = "WAIT_REASON_UNSPECIFIED" | "WAIT_REASON_NO_OPPONENTS" | "WAIT_REASON_PARTNER_NOT_QUEUED" | "WAIT_REASON_PARTNER_CHOSE_OTHERWISE" | "WAIT_REASON_PARTNER_OFFLINE" | "WAIT_REASON_NOT_FRIENDS" | "WAIT_REASON_SERVER_FULL" | "WAIT_REASON_PARTNER_MUST_WAIT";
  export type WatchNotificationsRequest = Record<string, never>;
  export type WatchNotificationsResponse = {
    contacts?: lobby.Contacts;
    invitations?: lobby.Invitations;
    queue?: lobby.QueueStatus;
    matches?: lobby.MatchesInProgress;
    /**
     * The tournaments that the caller has entered and can now check in for. Unlike the others, it
     * is not sent until there is one.
     */
    checkIns?: lobby.TournamentHeadings;
    /** Those not yet seen. It too is not sent until there is one. */
    rulings?: lobby.Rulings;
  };
  export type WatchQueueRequest = Record<string, never>;
  export type WatchQueueResponse = {
    status: lobby.QueueStatus | undefined;
  };
  export type WatchRoomRequest = {
    roomId: string;
    /** Also tell when a member goes offline or comes back, in `RoomSeat.away`. */
    withPresence: boolean;
  };
  export type WatchRoomResponse = {
    room: lobby.Room | undefined;
  };
  export type WatchTournamentRequest = {
    tournament: string;
    offset: number;
  };
  export type WatchTournamentResponse = {
    tournament: lobby.Tournament | undefined;
  };
  export type Watching = {
    /** For `TableService.Watch`. Empty while the room has no match under way. */
    matchId: string;
  };
  export type WayIn = {
    id: string;
    kind: lobby.WayInKind;
    /** The sign-in name, the device that made the passkey, or the provider's name. */
    name: string;
    /** The rest is for passkeys and providers. */
    addedAt: string | undefined;
    usedAt: string | undefined;
    /** Empty if the server no longer offers the provider. */
    providerId: string;
    /** The passkey's credential id, or the provider's id for its user. */
    subject: string;
  };
  export type WayInKind = "WAY_IN_KIND_UNSPECIFIED" | "WAY_IN_KIND_PASSWORD" | "WAY_IN_KIND_PASSKEY" | "WAY_IN_KIND_PROVIDER" | "WAY_IN_KIND_GAME_CENTER";
  export type WithdrawFromTournamentRequest = {
    tournament: string;
  };
  export type WithdrawFromTournamentResponse = Record<string, never>;
}

export namespace ranking {
  export type Achievement = {
    /** Stable, for icons and translations. */
    id: string;
    /** In English. */
    title: string;
    description: string;
    /** Left out if either game counts. */
    game: game.Game;
    /** At most `goal`. */
    progress: number;
    goal: number;
    /** Left out until it is earned. */
    earnedAt: string | undefined;
  };
  /** What a rank on a season's final list earns. Players who tie earn the same. */
  export type Badge = "BADGE_UNSPECIFIED" | "BADGE_CHAMPION" | "BADGE_SECOND" | "BADGE_THIRD" | "BADGE_TOP_TENTH" | "BADGE_RANKED";
  export type Career = {
    playerId: string;
    level: ranking.Level | undefined;
    /** One for each ladder on which the player has a rated match. */
    ratings: ranking.Rating[];
    /** All of them, earned or not. */
    achievements: ranking.Achievement[];
    /** One for each game. */
    statistics: ranking.Statistics[];
    /** One for each final list that the player is on, newest first. */
    seasons: ranking.SeasonFinish[];
  };
  /** Why a match earned less experience than its deals are worth. */
  export type ExperienceLimit = "EXPERIENCE_LIMIT_UNSPECIFIED" | "EXPERIENCE_LIMIT_BOTS" | "EXPERIENCE_LIMIT_OPPONENTS_AWAY" | "EXPERIENCE_LIMIT_LEFT" | "EXPERIENCE_LIMIT_SAT_OUT";
  export type GetCareerRequest = {
    /** Left out, it is the caller. */
    playerId: string;
  };
  export type GetCareerResponse = {
    career: ranking.Career | undefined;
  };
  export type GetLeaderboardRequest = {
    ladder: ranking.Ladder | undefined;
    period: ranking.Period;
    view: ranking.View;
    /** 25 if left out. More than 200 is read as 200. */
    pageSize: number;
    /** The last response's `next_page_token`, with the other fields as they were. */
    pageToken: string;
    /**
     * A `Season.id`, or "last", with `period` left out or PERIOD_SEASON. For a season that is over,
     * the list is its final one, as it stood at the close.
     */
    season: string;
  };
  export type GetLeaderboardResponse = {
    /** Those with a rank, then the others; each by falling rating, and by player id within a tie. */
    entries: ranking.LeaderboardEntry[];
    /** Empty on the last page. */
    nextPageToken: string;
    /** How many are on the whole list, whatever the view. */
    totalPlayers: number;
    /** Left out for all time. */
    periodStartsAt: string | undefined;
    periodEndsAt: string | undefined;
    /** How many of `total_players` have a rank. */
    rankedPlayers: number;
    /** The `Season.id`, if the list is a season's. */
    season: string;
    /** The season is over, and this is its final list. */
    closed: boolean;
  };
  export type GetMatchReportRequest = {
    matchId: string;
  };
  export type GetMatchReportResponse = {
    report: ranking.MatchReport | undefined;
  };
  export type GetRatingHistoryRequest = {
    /** Left out, it is the caller. */
    playerId: string;
    ladder: ranking.Ladder | undefined;
    /** 25 if left out. More than 200 is read as 200. */
    pageSize: number;
    pageToken: string;
  };
  export type GetRatingHistoryResponse = {
    matches: ranking.RatedMatch[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  /** Each game has a separate rating for each number of seats. Deberc's targets share one. */
  export type Ladder = {
    game: game.Game;
    /** 2, 3 or 4. Left out, it is 4, which in Deberc is two against two. */
    seats: number;
  };
  export type LeaderboardEntry = {
    /**
     * One more than the number of ranked players on the whole list with a higher rating, in every
     * view. Zero for a player who has no rank.
     */
    rank: number;
    /** On a final list, empty for someone who has since deleted their account, as is their name. */
    playerId: string;
    /** Empty while the lobby is away, as is `avatar`. */
    displayName: string;
    avatar: number;
    rating: number;
    /** The player has not yet had the matches and opponents that a rank needs. */
    provisional: boolean;
    /** Rated matches and wins in the period. */
    matches: number;
    wins: number;
    /** Left out for a player who has a rank, and on a final list. */
    needs: ranking.RankNeeds | undefined;
    /** On a final list. */
    badge: ranking.Badge;
  };
  export type Level = {
    /** From 1. */
    number: number;
    /** All that the player has earned. */
    experience: number;
    /** The experience at which this level began, and at which the next begins. */
    beganAt: number;
    nextAt: number;
  };
  export type ListSeasonsRequest = {
    ladder: ranking.Ladder | undefined;
  };
  export type ListSeasonsResponse = {
    current: ranking.Season | undefined;
    /** Those with anyone on this ladder's final list, newest first. */
    past: ranking.PastSeason[];
  };
  export type MatchReport = {
    matchId: string;
    ladder: ranking.Ladder | undefined;
    /** The official one. Zero if the match has no result. */
    place: number;
    /** The caller left, stalled or never came. */
    left: boolean;
    /** Left out if the match was unrated. */
    rating: ranking.RatingChange | undefined;
    unrated: ranking.Unrated;
    /** `unrated` in English, to follow "Unrated: ". */
    unratedReason: string;
    experienceGained: number;
    /** The daily cap on experience held some back. */
    experienceCapped: boolean;
    /** As it stood after the match. */
    level: ranking.Level | undefined;
    levelGained: boolean;
    /** Those that this match earned. */
    achievements: ranking.Achievement[];
    ratingLimit: ranking.RatingLimit;
    /** `rating_limit` in English, to follow "Limited: ". */
    ratingLimitReason: string;
    experienceLimit: ranking.ExperienceLimit;
    /** `experience_limit` in English. */
    experienceLimitReason: string;
    /** What was missing for a rank after this match. Left out if nothing was, or it was unrated. */
    needs: ranking.RankNeeds | undefined;
    /** With UNRATED_VOIDED, if the operator gave one. */
    voidReason: game.VoidReason;
  };
  export type PastSeason = {
    season: ranking.Season | undefined;
    totalPlayers: number;
    rankedPlayers: number;
    /** Those with the champion's badge, and three at most. There may be none. */
    champions: ranking.LeaderboardEntry[];
  };
  /** Who is on a list: everyone with a rated match in the period. Periods are in UTC. */
  export type Period = "PERIOD_UNSPECIFIED" | "PERIOD_ALL_TIME" | "PERIOD_SEASON" | "PERIOD_WEEK";
  /**
   * What a player still lacks for a rank on one ladder. An established opponent is one who has played
   * out eight rated matches there, against five people or more, and whose first was three days ago.
   */
  export type RankNeeds = {
    /** More rated matches against established opponents. One opponent is good for five at most. */
    matches: number;
    /** More established opponents whom the player has not met yet. */
    opponents: number;
    /** A rated match, since they have had none this season or last. */
    recentMatch: boolean;
  };
  export type RatedMatch = {
    matchId: string;
    endedAt: string | undefined;
    place: number;
    rating: ranking.RatingChange | undefined;
  };
  export type Rating = {
    ladder: ranking.Ladder | undefined;
    /** Everyone starts at 1500. */
    rating: number;
    provisional: boolean;
    /** On the all-time list. Zero for a player who has none, or is banned. */
    rank: number;
    matches: number;
    wins: number;
    /** Left out if nothing is missing for a rank. */
    needs: ranking.RankNeeds | undefined;
  };
  export type RatingChange = {
    before: number;
    after: number;
  };
  /** Why a rated match paid under half of what it would have against an opponent. Losses always count. */
  export type RatingLimit = "RATING_LIMIT_UNSPECIFIED" | "RATING_LIMIT_NEW_OPPONENTS" | "RATING_LIMIT_SAME_OPPONENT" | "RATING_LIMIT_RUN_OF_WINS";
  /** A quarter of the year, in UTC. A match belongs to the season in which it ends. */
  export type Season = {
    /** As in "2026-Q4". */
    id: string;
    startsAt: string | undefined;
    /** The first moment of the next. */
    endsAt: string | undefined;
  };
  /** A player's line on one final list. */
  export type SeasonFinish = {
    season: ranking.Season | undefined;
    ladder: ranking.Ladder | undefined;
    badge: ranking.Badge;
    /** Zero for none. */
    rank: number;
    rankedPlayers: number;
    rating: number;
    /** Rated matches and wins in the season. */
    matches: number;
    wins: number;
  };
  /** One game's figures, from every mode. In Deberc, partners share their side's. */
  export type Statistics = {
    game: game.Game;
    matches: number;
    /** First places, shared ones too. */
    wins: number;
    /** The matches that the player left and did not return to. They add to nothing below. */
    matchesLeft: number;
    deals: number;
    tricks: number;
    /** Trick Call: deals in which the bid was met, and their share of all deals, from 0 to 1. */
    exactBids: number;
    bidAccuracy: number;
    /** Deberc: deals in which the player's side chose trump, and those of them that it won. */
    declared: number;
    declaredWon: number;
    bides: number;
    skis: number;
    bellas: number;
  };
  /** Why a match moved nobody's rating. */
  export type Unrated = "UNRATED_UNSPECIFIED" | "UNRATED_NOT_MATCHMADE" | "UNRATED_HOUSE_RULES" | "UNRATED_NO_HUMAN_OPPONENT" | "UNRATED_ABANDONED" | "UNRATED_ABORTED" | "UNRATED_VOIDED" | "UNRATED_STAGED" | "UNRATED_CALLED_OFF" | "UNRATED_NEWER_RELEASE" | "UNRATED_CONTEST";
  export type View = "VIEW_UNSPECIFIED" | "VIEW_TOP" | "VIEW_AROUND_ME" | "VIEW_FRIENDS";
}

export namespace replay {
  /** Something that has happened. */
  export type Announcement = {
    /** The same whenever it is sent, by stream or by webhook. */
    id: string;
    at: string | undefined;
    /** Resumes the stream after this. */
    cursor: string;
    matchEnded?: replay.Match;
    /** A match that was `sealed` when it ended, now with its cards. */
    matchOpened?: replay.Match;
    /** With `undone`, the match counts again. */
    matchVoided?: events.MatchVoided;
    tournamentFinished?: lobby.FinishedTournament;
    /** For webhooks alone. */
    reportMade?: voice.NewReport;
  };
  export type EarlierExport = {
    /** Any that it gave, by which a restore since then is noticed. */
    cursor: string;
    /**
     * The caller has every match whose `sequence` is at most this. Some come again all the same, where
     * that gives a deleted player one alias throughout.
     */
    throughSequence: string;
  };
  export type ExportMatchesRequest = {
    filter: replay.MatchFilter | undefined;
    /** Where to go on from. Left out, the export begins. */
    cursor: string;
    /** Leaves out what the caller has from an earlier export with the same filter. */
    earlier: replay.EarlierExport | undefined;
  };
  /** The first response of a stream has no matches. */
  export type ExportMatchesResponse = {
    matches: replay.Match[];
    /** Resumes after these matches. */
    cursor: string;
    /** How many matches are still to come. */
    remaining: string;
    /** In the first response: those of the matches left out as `earlier` that are void now, with no time. */
    earlierVoids: events.MatchVoided[];
  };
  export type FollowResultsRequest = {
    /** For matches and their voids. Of it, only the times apply to tournaments. */
    filter: replay.MatchFilter | undefined;
    /** Where to go on from. Left out, the stream begins with the first result. */
    cursor: string;
    /** Give each match's whole log too. */
    withLogs: boolean;
  };
  export type FollowResultsResponse = {
    announcements: replay.Announcement[];
    /** Resumes after these, and after any that the filter left out. */
    cursor: string;
  };
  export type GetMatchRequest = {
    matchId: string;
    withLog: boolean;
  };
  export type GetMatchResponse = {
    match: replay.Match | undefined;
  };
  export type GetReplayRequest = {
    matchId: string;
    viewpoint: replay.Viewpoint | undefined;
  };
  export type GetReplayResponse = {
    /** One for each version. The first holds a snapshot. */
    steps: replay.Step[];
  };
  export type GetSharedReplayRequest = {
    code: string;
    /** Left out, and always with REACH_OWN_SEAT, the sharer's. */
    seat?: number;
  };
  /** Unless the match is public, its id and its contest's are left out everywhere. */
  export type GetSharedReplayResponse = {
    /** Without its log. */
    match: replay.Match | undefined;
    /** As in `GetReplayResponse`, with every hand unless the reach is REACH_OWN_SEAT. */
    steps: replay.Step[];
    reach: replay.Reach;
  };
  export type GetStateRequest = {
    matchId: string;
    viewpoint: replay.Viewpoint | undefined;
    /** From 1. Left out, the last. */
    version: number;
  };
  export type GetStateResponse = {
    step: replay.Step | undefined;
  };
  export type ListMatchesRequest = {
    filter: replay.MatchFilter | undefined;
    /** 20 by default. More than 200 is read as 200. */
    pageSize: number;
    /** The last answer's `next_page_token`, sent with the same filter. */
    pageToken: string;
  };
  export type ListMatchesResponse = {
    matches: replay.Match[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  export type ListSharesRequest = {
    /** As in `ListMatchesRequest`. */
    pageSize: number;
    pageToken: string;
  };
  export type ListSharesResponse = {
    shares: replay.Share[];
    /** Empty on the last page. */
    nextPageToken: string;
  };
  /** An ended match. The seat of a person who has deleted their account has an empty `player_id`. */
  export type Match = {
    /** In a list, its `sheet` is left out. */
    summary: events.MatchSummary | undefined;
    /** Each seat's final total. */
    totals: number[];
    /** An operator struck it from the ratings. */
    voided: boolean;
    /** A newer release wrote something in the log that this one does not know. The log is kept whole. */
    unreadable: boolean;
    /** Every hand, every move and the seed. Left out unless asked for. */
    log: events.MatchLog | undefined;
    /** Its place in the order in which matches ended, and are rated. */
    sequence: string;
    /** Why it was voided, if the operator said. */
    voidReason: game.VoidReason;
    /**
     * By seat, or empty if there are none: a number for each deleted player of a matchmade match, and
     * otherwise 0. It is the same in all their matches and says nothing of who they were. Their
     * opponents' ratings cannot be worked out without it.
     */
    formerPlayers: string[];
    /**
     * Its contest has not opened its cards yet. It has its result and totals but no score sheet, and
     * its log holds only its opening and its end.
     */
    sealed: boolean;
  };
  /** A field that is left out admits every match. */
  export type MatchFilter = {
    playerId: string;
    game: game.Game;
    mode: game.Mode;
    /** Ended at or after this time. */
    since: string | undefined;
    /** Ended before this time. */
    until: string | undefined;
  };
  /** How much of a match its link shows. No link shows chat. */
  export type Reach = "REACH_UNSPECIFIED" | "REACH_PUBLIC" | "REACH_ALL_CARDS" | "REACH_OWN_SEAT";
  export type Share = {
    /** The secret. The browser client opens `/#/shared/CODE/SEAT/VERSION`. */
    code: string;
    matchId: string;
    /** The sharer's. */
    seat: number;
    reach: replay.Reach;
    sharedAt: string | undefined;
  };
  export type ShareMatchRequest = {
    matchId: string;
  };
  export type ShareMatchResponse = {
    share: replay.Share | undefined;
  };
  /** One version of a match. */
  export type Step = {
    /** As it was sent live, but with no deadline. */
    update: table.Update | undefined;
    at: string | undefined;
    /** With `open_cards`: each seat's hand after this step. */
    hands: game.CardSet[];
  };
  /** Whose eyes a match is seen through. Left out, a spectator's. */
  export type Viewpoint = {
    seat?: number;
    /** Also give every seat's hand. */
    openCards: boolean;
  };
  export type WithdrawShareRequest = {
    code: string;
  };
  export type WithdrawShareResponse = Record<string, never>;
}

export namespace table {
  /** The people whose seats a bot is holding. */
  export type Absent = {
    seats: number[];
    /** Those of them who cannot come back. */
    goneSeats: number[];
    /**
     * In a rated match, the people whose opponents have all gone for good. They have won, and may
     * play on or end the match at once with `Leave`.
     */
    winningSeats: number[];
  };
  export type ActRequest = {
    matchId: string;
    command: table.Command | undefined;
  };
  export type ActResponse = {
    confirmation: table.Confirmation | undefined;
  };
  /** A deal begins. The viewer's own cards are in the view. */
  export type CardsDealt = {
    number: number;
    dealer: number;
    upcard: game.Card;
  };
  /** A move, with what makes it safe to send twice. */
  export type Command = {
    /**
     * Chosen by the client, new for each attempt at a move and kept for its retries. 1 to 64
     * characters.
     */
    id: string;
    /** The `Turn.id` that it answers. */
    turnId: number;
    move: game.Move | undefined;
    /** W3C trace context, for a client that has sampled this move. Otherwise leave it out. */
    traceparent: string;
  };
  /** The move is in the log, and will never be lost. */
  export type Confirmation = {
    commandId: string;
    /** The version of the update that holds the move. */
    version: number;
  };
  /** The public side of the current deal. */
  export type Deal = {
    /** Deals are counted from 0. */
    number: number;
    dealer: number;
    phase: game.Phase;
    /** How many cards each seat was given, Deberc's draw included once it is made. */
    handSize: number;
    trump: game.Suit;
    /** Trick Call: the bids in the order made, from the seat after the dealer. */
    bids: number[];
    /** Trick Call: the bid that the dealer, who is to bid, may not make. */
    barredBid?: number;
    /** The fields below are Deberc's. This is the card as it was turned up, even after a swap. */
    upcard: game.Card;
    bottom: game.Card;
    /** How many seats have passed, in order from the seat after the dealer. */
    passes: number;
    declarer?: number;
    /** The seat that swapped the seven for the upcard. */
    swapper?: number;
    runCalls: game.RunCall[];
    shownRuns: game.ShownRuns | undefined;
    /** The seat that called bella. */
    bella?: number;
  };
  export type GetViewRequest = {
    matchId: string;
  };
  export type GetViewResponse = {
    update: table.Update | undefined;
  };
  /** Sent when a stream has been quiet for about 10 seconds. */
  export type Heartbeat = {
    /** The match's latest version. */
    version: number;
  };
  export type Join = {
    matchId: string;
    /**
     * 0 asks for a snapshot, and a version that the match has not reached gets one too. Otherwise
     * every later update is sent, and only the last of them has legal moves and a deadline. If there
     * is none, an update with no events restates the turn.
     */
    afterVersion: number;
  };
  export type LeaveRequest = {
    matchId: string;
  };
  export type LeaveResponse = Record<string, never>;
  /** The result is in the view. */
  export type MatchOver = {
    ending: game.Ending;
  };
  export type PlayRequest = {
    join?: table.Join;
    command?: table.Command;
  };
  /**
   * A move's confirmation usually comes with its update, in one message, so look at every field. That
   * of a resent command or of `keep` comes by itself, perhaps after later updates.
   */
  export type PlayResponse = {
    update: table.Update | undefined;
    heartbeat: table.Heartbeat | undefined;
    confirmation: table.Confirmation | undefined;
    refusal: table.Refusal | undefined;
  };
  export type ReclaimRequest = {
    matchId: string;
  };
  export type ReclaimResponse = Record<string, never>;
  /** What `Act` would have failed with. */
  export type Refusal = {
    /** Empty if the request held no readable command. */
    commandId: string;
    /** The gRPC status code. */
    code: number;
    reason: string;
    message: string;
    /** For RATE_LIMITED. */
    retryAfterMs: number;
  };
  /** What never changes during a match. */
  export type Table = {
    setup: game.MatchSetup | undefined;
    /** The viewer's seat. Spectators have none. */
    seat?: number;
    /** The SHA-256, in hex, of the seed that the result will reveal. */
    seedCommitment: string;
    /** How many deals the match has. It is 0 if the score decides that. */
    dealCount: number;
  };
  /** Something that the whole table saw. Skip a kind that you do not know: the view stays right. */
  export type TableEvent = {
    cardPlayed?: game.CardPlayed;
    trickWon?: game.Trick;
    bidMade?: game.BidMade;
    passed?: game.Passed;
    trumpChosen?: game.TrumpChosen;
    cardsDrawn?: game.CardsDrawn;
    sevenOffered?: game.SevenOffered;
    sevenSwapped?: game.SevenSwapped;
    playBegan?: game.PlayBegan;
    runsShown?: game.ShownRuns;
    dealScored?: game.ScoreLine;
    cardsDealt?: table.CardsDealt;
    debercShown?: game.DebercShown;
    seatVacated?: game.SeatVacated;
    seatReclaimed?: game.SeatReclaimed;
    matchOver?: table.MatchOver;
  };
  /** The completed tricks of the current deal. */
  export type Taken = {
    /** How many each seat has won. */
    counts: number[];
    tricks: game.Trick[];
  };
  /** The decision that the match is waiting for. */
  export type Turn = {
    /** Names this decision in a command. It is 0 once the match has ended. */
    id: number;
    /** The seat to move. Left out while the seven is on offer, for its holder too. */
    seat?: number;
    /**
     * The time left when this was sent, which needs no agreement between clocks. Left out if the
     * turn has no deadline. It exceeds the table's clock while a seat is given time to connect.
     */
    deadlineInMs?: number;
    /**
     * The viewer's legal moves. The viewer is to move exactly when there are any. A turn can be
     * stated again with the same `id`, even after the viewer has answered it: answer each id once.
     */
    legal: game.Move[];
    /**
     * Why `legal` lacks what it does: each rule that bars a card of the hand, a bid or a pass, the
     * broadest first.
     */
    duties: game.Duty[];
  };
  /** One step of a match, as one seat or a spectator may know it. */
  export type Update = {
    /**
     * Rises by one with each commit. A snapshot may have any version, and an update with no events
     * repeats the last version in order to restate the turn and its deadline.
     */
    version: number;
    /** What happened, for animation and narration. Everyone gets the same events. */
    events: table.TableEvent[];
    /** Who made the move among the events, if there is one. */
    actor: game.Actor;
    /** The parts of the view that changed; all of them in a snapshot. */
    view: table.View | undefined;
    /** `view` is whole, and takes the place of whatever the client had. */
    snapshot: boolean;
  };
  /**
   * All that one seat or a spectator may know.
   *
   * To keep a view current, replace each part that an update's view has and leave the others,
   * except for `sheet`, whose lines are appended. A part that is present but empty replaces the old
   * one too, so protobuf's own merge will not do. This takes no knowledge of the rules.
   */
  export type View = {
    /** In every update. */
    turn: table.Turn | undefined;
    /** Each seat's total. In every update. */
    totals: number[];
    /** The viewer's own cards. Spectators have none. */
    hand: game.CardSet | undefined;
    /** The trick being played. */
    trick: game.Trick | undefined;
    taken: table.Taken | undefined;
    deal: table.Deal | undefined;
    sheet: game.ScoreLine[];
    absent: table.Absent | undefined;
    /** Only once the match has ended. */
    result: game.MatchResult | undefined;
    table: table.Table | undefined;
  };
  export type WatchRequest = {
    matchId: string;
    /** As in `Join`. */
    afterVersion: number;
  };
  export type WatchResponse = {
    update: table.Update | undefined;
    heartbeat: table.Heartbeat | undefined;
  };
}

export namespace voice {
  export type CallState = {
    /** The caller's own. */
    peerId: number;
    /** The others, less anyone with a block between them and the caller. */
    peers: voice.Peer[];
    /** Use these and no others, even if there are none. A new state comes before they expire. */
    iceServers: voice.IceServer[];
    /** Set `iceTransportPolicy` to "relay": the table is open to strangers. */
    relayOnly: boolean;
  };
  /** The fields of WebRTC's `RTCIceCandidateInit`. */
  export type Candidate = {
    /** As in "candidate:1 1 udp 41885439 203.0.113.7 50000 typ relay". Empty after the last one. */
    candidate: string;
    sdpMid: string;
    sdpMLineIndex: number;
  };
  export type ChatBan = {
    playerId: string;
    reason: string;
    /** Left out, it lasts until it is lifted. */
    until: string | undefined;
  };
  export type ChatMessage = {
    /** Rises with each message at a table, not always by one. Everyone gets them in this order. */
    number: number;
    senderId: string;
    sentAt: string | undefined;
    /** One line in any script. Show it as text, never as markup. */
    text?: string;
    phrase?: voice.Phrase;
    emote?: voice.Emote;
  };
  /** A table's talk as it stands for the caller. */
  export type ChatState = {
    /** What keeps the caller from sending quick phrases. */
    phrases: voice.Restriction;
    /** What keeps the caller from sending text and emotes. */
    text: voice.Restriction;
    /** What keeps the caller from joining the call. */
    voice: voice.Restriction;
    /** Who is in the call, so that the others can be asked to join. */
    callingPlayerIds: string[];
    /**
     * Take these players' messages off the screen: the caller has blocked them, or their accounts
     * have been deleted.
     */
    hiddenPlayerIds: string[];
  };
  export type Emote = "EMOTE_UNSPECIFIED" | "EMOTE_SMILE" | "EMOTE_LAUGH" | "EMOTE_SURPRISE" | "EMOTE_SAD" | "EMOTE_THINKING" | "EMOTE_THUMBS_UP" | "EMOTE_APPLAUSE" | "EMOTE_HEART";
  export type ExportChatRequest = Record<string, never>;
  export type ExportChatResponse = {
    messages: voice.ExportChatResponseSaid[];
    /** The reports that the caller made. */
    reports: voice.ExportChatResponseReported[];
    chatBan: voice.ChatBan | undefined;
  };
  export type ExportChatResponseReported = {
    playerId: string;
    reason: voice.ReportReason;
    comment: string;
    madeAt: string | undefined;
  };
  export type ExportChatResponseSaid = {
    tableId: string;
    /** As it was typed, before the word filter. */
    message: voice.ChatMessage | undefined;
  };
  /** The fields of WebRTC's `RTCIceServer`. */
  export type IceServer = {
    urls: string[];
    username: string;
    credential: string;
  };
  export type JoinCallRequest = {
    tableId: string;
    /** 1 to 64 characters, chosen anew each time the user joins and kept for reconnecting. */
    sessionId: string;
    /** The number of the last signal that the caller has, if any. */
    afterNumber: number;
    /** Whether the microphone is off now. */
    muted: boolean;
  };
  export type JoinCallResponse = {
    state?: voice.CallState;
    signal?: voice.ReceivedSignal;
  };
  export type LeaveCallRequest = {
    tableId: string;
    sessionId: string;
  };
  export type LeaveCallResponse = Record<string, never>;
  /** A report without its maker, and without anyone's words. */
  export type NewReport = {
    number: number;
    madeAt: string | undefined;
    /** Whom it is about. */
    playerId: string;
    reason: voice.ReportReason;
  };
  export type Peer = {
    /** New each time a player joins, and higher than any before it. */
    peerId: number;
    playerId: string;
    muted: boolean;
  };
  /** Each client shows these in its user's language. */
  export type Phrase = "PHRASE_UNSPECIFIED" | "PHRASE_HELLO" | "PHRASE_GOOD_LUCK" | "PHRASE_WELL_PLAYED" | "PHRASE_THANKS" | "PHRASE_SORRY" | "PHRASE_OOPS" | "PHRASE_ONE_MOMENT" | "PHRASE_GOOD_GAME" | "PHRASE_PLAY_AGAIN" | "PHRASE_GOODBYE";
  export type ReceivedSignal = {
    /** Rises with each signal. */
    number: number;
    fromPeerId: number;
    signal: voice.Signal | undefined;
  };
  export type ReportPlayerRequest = {
    requestId: string;
    playerId: string;
    /** Left out, no messages are attached. */
    tableId: string;
    reason: voice.ReportReason;
    /** Up to 500 code points. */
    comment: string;
  };
  export type ReportPlayerResponse = Record<string, never>;
  export type ReportReason = "REPORT_REASON_UNSPECIFIED" | "REPORT_REASON_ABUSE" | "REPORT_REASON_SPAM" | "REPORT_REASON_CHEATING" | "REPORT_REASON_OFFENSIVE_NAME";
  /**
   * Why the caller may not do something. Its name, less the prefix, is the reason of the refusal that
   * trying would bring.
   */
  export type Restriction = "RESTRICTION_UNSPECIFIED" | "RESTRICTION_RATED_PARTNERS" | "RESTRICTION_NOT_PLAYING" | "RESTRICTION_CHAT_BANNED" | "RESTRICTION_NO_RELAY";
  export type SendMessageRequest = {
    /** Up to 64 characters, chosen anew for each message and kept for its retries. */
    requestId: string;
    tableId: string;
    /**
     * Up to 500 code points. Line breaks become spaces, control characters are dropped, and words
     * that the operator filters become asterisks.
     */
    text?: string;
    phrase?: voice.Phrase;
    emote?: voice.Emote;
  };
  export type SendMessageResponse = {
    message: voice.ChatMessage | undefined;
  };
  export type SendSignalRequest = {
    requestId: string;
    tableId: string;
    sessionId: string;
    toPeerId: number;
    signal: voice.Signal | undefined;
  };
  export type SendSignalResponse = Record<string, never>;
  export type SetMutedRequest = {
    tableId: string;
    sessionId: string;
    muted: boolean;
  };
  export type SetMutedResponse = Record<string, never>;
  export type Signal = {
    /** Which of the offering peer's connections this belongs to. */
    attempt: number;
    /** SDP of up to 16,000 characters, for audio alone. */
    offer?: string;
    answer?: string;
    candidate?: voice.Candidate;
  };
  export type WatchChatRequest = {
    tableId: string;
    /** The number of the last message that the caller has, if any. */
    afterNumber: number;
  };
  export type WatchChatResponse = {
    state?: voice.ChatState;
    message?: voice.ChatMessage;
  };
}

export interface Calls {
  /**
   * Values the caller's legal moves in their own solo match. Send an access token or the match's
   * seat ticket.
   *
   * NOT_FOUND, MATCH_NOT_FOUND.
   * PERMISSION_DENIED, NOT_SEATED: the caller has no seat in the match.
   * FAILED_PRECONDITION, NOT_SOLO: there are no hints against other people.
   * FAILED_PRECONDITION, NOT_YOUR_TURN or MATCH_OVER.
   */
  "ai.AdviceService/Hint": { request: Draft<ai.HintRequest>; response: ai.HintResponse };
  /**
   * Sets each decision of a match beside the best that a search finds, given only what that seat
   * knew. For players, analysts and operators. A match is worked out once, which takes seconds, and
   * the work goes on if the call is given up.
   *
   * NOT_FOUND, MATCH_NOT_FOUND: there is no such match, or it has not ended.
   * PERMISSION_DENIED, MATCH_PRIVATE: the archive would not show the caller this match.
   * INVALID_ARGUMENT, BAD_RECORD: it is malformed, or has an illegal move. The message says where.
   */
  "ai.AdviceService/Review": { request: Draft<ai.ReviewRequest>; response: ai.ReviewResponse };
  /**
   * Sums up the reviews of the caller's latest 40 matches. It works out no review, and leaves out
   * guided matches and second tries.
   */
  "ai.AdviceService/GetProgress": { request: Draft<ai.GetProgressRequest>; response: ai.GetProgressResponse };
  /**
   * Makes a new player and signs them in. It needs no token. With an operator's token, neither
   * this call nor the new player is rate-limited.
   *
   * Safe to retry without a `name`: a guest whose answer was lost is simply never used.
   *
   * INVALID_ARGUMENT: NAME_INVALID; NAME_RESERVED, if it passes for staff, a bot or the like;
   * NAME_NOT_ALLOWED, if it has a filtered word or an operator took it away.
   * ALREADY_EXISTS, NAME_TAKEN: also if it only looks like a name that is taken or held.
   */
  "lobby.AccountService/SignInAsGuest": { request: Draft<lobby.SignInAsGuestRequest>; response: lobby.SignInAsGuestResponse };
  /**
   * Signs in with a password, and the account's sign-in name or its present display name. It needs
   * no token. `SignInService` has the other ways in. Safe to retry.
   *
   * UNAUTHENTICATED, WRONG_PASSWORD: also when nobody has that name.
   */
  "lobby.AccountService/SignIn": { request: Draft<lobby.SignInRequest>; response: lobby.SignInResponse };
  /**
   * Signs in with Game Center's identity signature. A Game Center player who is new here is tied
   * to the caller's account if an access token is sent, and otherwise gets a new one. Safe to retry.
   *
   * FAILED_PRECONDITION, GAME_CENTER_OFF: the server has no bundle id configured.
   * UNAUTHENTICATED, IDENTITY_INVALID: the message says which check failed.
   * ALREADY_EXISTS, ALREADY_LINKED: the caller's account is tied to another Game Center player.
   * PERMISSION_DENIED, PROOF_NEEDED: the caller's account has a way in; see `WaysInService`.
   */
  "lobby.AccountService/SignInWithGameCenter": { request: Draft<lobby.SignInWithGameCenterRequest>; response: lobby.SignInWithGameCenterResponse };
  /**
   * Trades a refresh token for a new one and a new access token. It needs no access token. It works
   * for a banned player too, who can then still export or delete their account.
   *
   * Safe to retry: a refresh token and all its successors work until one of those has been used.
   * To be left with only a replaced token means that someone has a copy, and ends the login. See
   * `challenge` for how that is told from a request that is merely late.
   *
   * UNAUTHENTICATED, SESSION_ENDED: sign in again.
   */
  "lobby.AccountService/Refresh": { request: Draft<lobby.RefreshRequest>; response: lobby.RefreshResponse };
  /**
   * Ends the login of a refresh token, with its access tokens, seat tickets and streams. It needs
   * no access token. Safe to retry.
   */
  "lobby.AccountService/SignOut": { request: Draft<lobby.SignOutRequest>; response: lobby.SignOutResponse };
  /** Reads the caller's account, banned or not. Safe to retry. */
  "lobby.AccountService/GetAccount": { request: Draft<lobby.GetAccountRequest>; response: lobby.GetAccountResponse };
  /**
   * Changes the caller's name, avatar or both. The sign-in name stays. Safe to retry.
   *
   * INVALID_ARGUMENT: NAME_INVALID; NAME_RESERVED, if it passes for staff, a bot or the like;
   * NAME_NOT_ALLOWED, if it has a filtered word or an operator took it away.
   * ALREADY_EXISTS, NAME_TAKEN: also if it only looks like a name that is taken or held.
   */
  "lobby.AccountService/UpdateProfile": { request: Draft<lobby.UpdateProfileRequest>; response: lobby.UpdateProfileResponse };
  /**
   * Adds a password, which turns a guest into a lasting account, or changes it. A change ends
   * every login but the caller's. Safe to retry.
   *
   * INVALID_ARGUMENT, PASSWORD_INVALID: it must have 8 to 256 characters.
   * PERMISSION_DENIED, WRONG_PASSWORD: `current_password` is not right.
   * PERMISSION_DENIED, PROOF_NEEDED: it was left out, with no recent proof; see `WaysInService`.
   * INVALID_ARGUMENT, NAME_INVALID; ALREADY_EXISTS, NAME_TAKEN: for `sign_in_name`.
   */
  "lobby.AccountService/SetPassword": { request: Draft<lobby.SetPasswordRequest>; response: lobby.SetPasswordResponse };
  /**
   * Reads the latest 50 things that the moderators have told the caller, banned or not. Safe to
   * retry.
   */
  "lobby.AccountService/ListRulings": { request: Draft<lobby.ListRulingsRequest>; response: lobby.ListRulingsResponse };
  /** Marks rulings as seen, for all the caller's devices. Safe to retry. */
  "lobby.AccountService/MarkRulingsSeen": { request: Draft<lobby.MarkRulingsSeenRequest>; response: lobby.MarkRulingsSeenResponse };
  /**
   * Returns all that the lobby holds about the caller, banned or not. Ranking and replay give
   * their parts through their own calls. Safe to retry.
   */
  "lobby.AccountService/ExportAccount": { request: Draft<lobby.ExportAccountRequest>; response: lobby.ExportAccountResponse };
  /**
   * Deletes the caller's account for good, banned or not, and tells every service to forget them.
   * The caller leaves their matches, and the name is held for a while. Other players keep their
   * matches and ratings. Safe to retry.
   *
   * PERMISSION_DENIED, WRONG_PASSWORD: `password` is not right.
   * PERMISSION_DENIED, PROOF_NEEDED: it was left out, with no recent proof; see `WaysInService`.
   */
  "lobby.AccountService/DeleteAccount": { request: Draft<lobby.DeleteAccountRequest>; response: lobby.DeleteAccountResponse };
  /**
   * Makes a challenge of the caller's match. Safe to retry: a match has one challenge.
   *
   * NOT_FOUND, MATCH_NOT_FOUND. FAILED_PRECONDITION, MATCH_IN_PROGRESS or MATCH_SEALED.
   * FAILED_PRECONDITION, NO_CHALLENGE: the caller did not play it out alone against bots, from its
   * first move, on shuffled cards and with no spectators.
   */
  "lobby.ChallengeService/CreateChallenge": { request: Draft<lobby.CreateChallengeRequest>; response: lobby.CreateChallengeResponse };
  /** Describes a challenge, as far as the caller may see it. Safe to retry. */
  "lobby.ChallengeService/GetChallenge": { request: Draft<lobby.GetChallengeRequest>; response: lobby.GetChallengeResponse };
  /**
   * Starts the caller's one try, or gives it again while it is in progress. Once it has ended, the
   * caller and the sender may each read the other's match in the archive. Safe to retry.
   *
   * FAILED_PRECONDITION, CHALLENGE_PLAYED: the caller has played these cards, or sent them.
   * FAILED_PRECONDITION, TOO_MANY_MATCHES; RESOURCE_EXHAUSTED, TABLE_FULL: as for `PlaySolo`.
   */
  "lobby.ChallengeService/PlayChallenge": { request: Draft<lobby.PlayChallengeRequest>; response: lobby.PlayChallengeResponse };
  /**
   * Lists the 20 challenges that the caller has sent or taken up and that changed last, without
   * their score sheets. Safe to retry.
   */
  "lobby.ChallengeService/ListChallenges": { request: Draft<lobby.ListChallengesRequest>; response: lobby.ListChallengesResponse };
  /**
   * Describes a day, with the caller's part in it. Safe to retry.
   *
   * NOT_FOUND, DAILY_NOT_FOUND: there was no contest on that day, or it has not begun.
   */
  "lobby.DailyService/GetDaily": { request: Draft<lobby.GetDailyRequest>; response: lobby.GetDailyResponse };
  /**
   * Enters the caller, and gives the match that they are to play: the one in progress, or else
   * their next. Safe to retry, and to call from several devices.
   *
   * NOT_FOUND, DAILY_NOT_FOUND.
   * FAILED_PRECONDITION, DAILY_PLAYED: the caller has played all its matches.
   * FAILED_PRECONDITION, DAILY_OVER: it is too late to enter, or to go on.
   * FAILED_PRECONDITION, TOO_MANY_MATCHES; RESOURCE_EXHAUSTED, TABLE_FULL: as for `PlaySolo`.
   */
  "lobby.DailyService/PlayDaily": { request: Draft<lobby.PlayDailyRequest>; response: lobby.PlayDailyResponse };
  /** Lists a week, Monday to Sunday, by the sum of the scores of its closed days. Safe to retry. */
  "lobby.DailyService/GetDailyWeek": { request: Draft<lobby.GetDailyWeekRequest>; response: lobby.GetDailyWeekResponse };
  /** Lists them, banned or not, with the one last used first. Safe to retry. */
  "lobby.DeviceService/ListDevices": { request: Draft<lobby.ListDevicesRequest>; response: lobby.ListDevicesResponse };
  /**
   * Ends logins, banned or not, with their access tokens, seat tickets, streams and link codes. It
   * needs no recent proof. Safe to retry.
   *
   * FAILED_PRECONDITION, LAST_WAY_IN: a guest would be signed in nowhere. `SignOut` allows that.
   */
  "lobby.DeviceService/SignOutDevices": { request: Draft<lobby.SignOutDevicesRequest>; response: lobby.SignOutDevicesResponse };
  /**
   * Makes a code that signs one more device in through `SignInWith`, and ends this login's earlier
   * one. It works once, for five minutes. A guest may link devices too.
   *
   * Safe to retry with the same `request_id`, which gives the same code.
   *
   * PERMISSION_DENIED, PROOF_NEEDED: see `WaysInService`.
   */
  "lobby.DeviceService/NewLinkCode": { request: Draft<lobby.NewLinkCodeRequest>; response: lobby.NewLinkCodeResponse };
  /**
   * Queues the caller. A player has one booking: queueing again changes it, and keeps its place in
   * the line if the table asked for is the same. Safe to retry with the same `request_id`.
   *
   * INVALID_ARGUMENT, NOT_RATED: `ListGames` does not mark the seats or a house rule as rated.
   * FAILED_PRECONDITION, NO_PARTNERSHIPS: only four-seat Deberc is played with a partner.
   * FAILED_PRECONDITION, NOT_FRIENDS: the partner must be a friend.
   * FAILED_PRECONDITION, ALREADY_PLAYING: the caller is in a timed match, or in one from this
   *   queue. An unrated seat that a bot holds for them is given up for good instead.
   * FAILED_PRECONDITION, MUST_WAIT: the caller has left too many rated matches. `GetQueue` says
   *   until when, in `strikes`.
   */
  "lobby.MatchmakingService/JoinQueue": { request: Draft<lobby.JoinQueueRequest>; response: lobby.JoinQueueResponse };
  /**
   * Takes the caller out of the queue, unless they have been seated already: the status tells
   * which. Safe to retry.
   */
  "lobby.MatchmakingService/LeaveQueue": { request: Draft<lobby.LeaveQueueRequest>; response: lobby.LeaveQueueResponse };
  /**
   * Reads the caller's status, and shows that they are still there. A browser also calls it on
   * getting a rated assignment, to confirm that it came through. Safe to retry.
   */
  "lobby.MatchmakingService/GetQueue": { request: Draft<lobby.GetQueueRequest>; response: lobby.GetQueueResponse };
  /**
   * Describes the games: their house rules, with choices and defaults, and a few presets. It needs
   * no token, and changes only with the server's release. Safe to retry.
   */
  "lobby.PlayService/ListGames": { request: Draft<lobby.ListGamesRequest>; response: lobby.ListGamesResponse };
  /**
   * Starts a match of the caller, in seat 0, against bots.
   *
   * Safe to retry with the same `request_id`, which gives the same match.
   *
   * FAILED_PRECONDITION, TOO_MANY_MATCHES: the caller has 1,000 unfinished matches.
   * RESOURCE_EXHAUSTED, TABLE_FULL: nothing was started. Retry after the given delay.
   */
  "lobby.PlayService/PlaySolo": { request: Draft<lobby.PlaySoloRequest>; response: lobby.PlaySoloResponse };
  /**
   * Starts a game's guided match: a short one of the caller, in seat 0, against bots. Its deals are
   * always the same, so it earns no rating, experience or achievement. Its `setup.contest.kind` is
   * CONTEST_KIND_GUIDED. Retries and refusals are as for `PlaySolo`.
   */
  "lobby.PlayService/PlayGuided": { request: Draft<lobby.PlayGuidedRequest>; response: lobby.PlayGuidedResponse };
  /**
   * Puts the caller back at a move of an ended match of theirs, with the same cards and score. It
   * is a new solo match, which earns nothing. Experts take the other people's seats.
   *
   * It is retried and refused as `PlaySolo` is, and:
   *
   * NOT_FOUND, MATCH_NOT_FOUND: the caller had no seat in such a match.
   * FAILED_PRECONDITION, MATCH_IN_PROGRESS or MATCH_SEALED.
   */
  "lobby.PlayService/RetryMatch": { request: Draft<lobby.RetryMatchRequest>; response: lobby.RetryMatchResponse };
  /**
   * Lists the caller's matches in progress, 100 to a page and newest first, with fresh tickets.
   * Timed ones are always on the first page. A match may stay listed for a moment after its end,
   * and one that the caller has left until they ask for another. Safe to retry.
   */
  "lobby.PlayService/ListMatches": { request: Draft<lobby.ListMatchesRequest>; response: lobby.ListMatchesResponse };
  /**
   * Lists the matches being played that anyone may watch, newest first: those at public tables that
   * let others watch. It needs no token. A page may be short or empty and yet not the last. Safe to
   * retry.
   */
  "lobby.PlayService/ListLiveMatches": { request: Draft<lobby.ListLiveMatchesRequest>; response: lobby.ListLiveMatchesResponse };
  /**
   * Says whether the caller has a seat in a timed match, or could still take one back. Unlike
   * `ListMatches` it is exact, and takes any of the caller's seat tickets too. Safe to retry.
   */
  "lobby.PlayService/GetTimedSeat": { request: Draft<lobby.GetTimedSeatRequest>; response: lobby.GetTimedSeatResponse };
  /**
   * Reads up to 200 profiles, in the order asked. One that no longer exists comes back with its
   * id and `deleted`. Safe to retry.
   *
   * INVALID_ARGUMENT, BAD_REQUEST: too many ids, or one that is not a UUID.
   */
  "lobby.ProfileService/GetProfiles": { request: Draft<lobby.GetProfilesRequest>; response: lobby.GetProfilesResponse };
  /**
   * Finds a player by name, whatever its case and spacing. Safe to retry.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND.
   */
  "lobby.ProfileService/FindProfile": { request: Draft<lobby.FindProfileRequest>; response: lobby.FindProfileResponse };
  /**
   * Draws avatars. A picture never changes, so keep it. Safe to retry.
   *
   * INVALID_ARGUMENT, BAD_REQUEST: a number is not from 1 to 100, or there are over 100.
   */
  "lobby.ProfileService/GetAvatars": { request: Draft<lobby.GetAvatarsRequest>; response: lobby.GetAvatarsResponse };
  /**
   * Opens a room with the caller as its host, in seat 0.
   *
   * Safe to retry with the same `request_id`, which gives the same room.
   */
  "lobby.RoomService/OpenRoom": { request: Draft<lobby.OpenRoomRequest>; response: lobby.OpenRoomResponse };
  /**
   * Takes a seat in the room that has a code, ready to play on the terms in the answer. It never
   * starts a match, and after the room's first the host is asked again. Safe to retry: a member
   * keeps their seat.
   *
   * NOT_FOUND, ROOM_NOT_FOUND. Wrong codes are rate-limited.
   * FAILED_PRECONDITION: ROOM_FULL, SEAT_TAKEN.
   * PERMISSION_DENIED, NOT_WELCOME: the caller was kicked, or there is a block with a member.
   */
  "lobby.RoomService/JoinRoom": { request: Draft<lobby.JoinRoomRequest>; response: lobby.JoinRoomResponse };
  /** Reads a room that the caller is in. Safe to retry. */
  "lobby.RoomService/GetRoom": { request: Draft<lobby.GetRoomRequest>; response: lobby.GetRoomResponse };
  /**
   * Moves the caller to an empty seat. With Deberc's partners, seats 0 and 2 are one side. Safe to
   * retry.
   *
   * FAILED_PRECONDITION, SEAT_TAKEN.
   */
  "lobby.RoomService/TakeSeat": { request: Draft<lobby.TakeSeatRequest>; response: lobby.TakeSeatResponse };
  /**
   * For the host: changes the rules, settings, listing or host. With fewer seats than before,
   * people move up and bots make way. A change of rules, settings or listing is a change of terms,
   * after which nobody else is ready until they `Agree`. Safe to retry.
   *
   * FAILED_PRECONDITION: ROOM_FULL, if the people would not fit; NOT_IN_ROOM, for the new host.
   */
  "lobby.RoomService/UpdateRoom": { request: Draft<lobby.UpdateRoomRequest>; response: lobby.UpdateRoomResponse };
  /**
   * For the host: puts a bot in a seat, or takes it out. Safe to retry.
   *
   * FAILED_PRECONDITION, SEAT_TAKEN: a person sits there.
   */
  "lobby.RoomService/SetBot": { request: Draft<lobby.SetBotRequest>; response: lobby.SetBotResponse };
  /**
   * For the host: removes a person, who gets a `Notice` of it, and cannot join again unless the
   * host invites them. Safe to retry.
   */
  "lobby.RoomService/Kick": { request: Draft<lobby.KickRequest>; response: lobby.KickResponse };
  /**
   * Gives up the caller's seat in the room, but not in a match. A host hands over to the person in
   * the lowest seat. Safe to retry: it does nothing if the caller is not in the room.
   */
  "lobby.RoomService/LeaveRoom": { request: Draft<lobby.LeaveRoomRequest>; response: lobby.LeaveRoomResponse };
  /**
   * For the host: starts a match. The others get their assignments from `WatchRoom`.
   *
   * Safe to retry: while the room's match is going on, the call gives that match. After TRY_AGAIN
   * the lobby goes on trying by itself.
   *
   * FAILED_PRECONDITION: SEATS_EMPTY; NOT_READY, if someone else is not ready;
   *   BLOCKED, if one member has blocked another since they sat down; TOO_MANY_MATCHES, as for
   *   `PlaySolo`, if the caller is alone with bots; ALREADY_PLAYING, if the caller is in a timed
   *   match, or PLAYER_BUSY, if another member is. An unrated seat that a bot holds for someone
   *   is given up for good instead.
   * RESOURCE_EXHAUSTED, TABLE_FULL: the room is as it was. Retry after the given delay.
   */
  "lobby.RoomService/StartRoom": { request: Draft<lobby.StartRoomRequest>; response: lobby.StartRoomResponse };
  /**
   * Says that the caller wants another match on the same terms. It starts when every seat is
   * filled and ready, if the host is still there: online, or ready for under ten seconds.
   *
   * Safe to retry. The last to ask may be refused as `StartRoom` is, and is then not ready.
   *
   * FAILED_PRECONDITION, TERMS_CHANGED: show the room, and `Agree`.
   */
  "lobby.RoomService/Rematch": { request: Draft<lobby.RematchRequest>; response: lobby.RematchResponse };
  /**
   * Says that the caller is ready to play on the terms that they have been shown. After a room's
   * first match it counts as `Rematch` does, with the same refusals. Safe to retry.
   *
   * FAILED_PRECONDITION, TERMS_CHANGED: the room's terms are no longer those.
   */
  "lobby.RoomService/Agree": { request: Draft<lobby.AgreeRequest>; response: lobby.AgreeResponse };
  /**
   * Lists public rooms with an empty seat, newest first, leaving out those where the caller is not
   * welcome or whose host is offline or in a timed match. Safe to retry.
   */
  "lobby.RoomService/ListOpenRooms": { request: Draft<lobby.ListOpenRoomsRequest>; response: lobby.ListOpenRoomsResponse };
  /** Tells which ways in this server offers. Safe to retry. */
  "lobby.SignInService/GetSignInOptions": { request: Draft<lobby.GetSignInOptionsRequest>; response: lobby.GetSignInOptionsResponse };
  /**
   * Gives a challenge for any passkey of this site, good once and for ten minutes. Safe to retry.
   *
   * FAILED_PRECONDITION, PASSKEYS_OFF: the server's public address is no HTTPS name or localhost.
   */
  "lobby.SignInService/BeginPasskeySignIn": { request: Draft<lobby.BeginPasskeySignInRequest>; response: lobby.BeginPasskeySignInResponse };
  /**
   * Begins a visit to an OpenID Connect provider, which has ten minutes to end in a
   * `ProviderAnswer`. That serves `SignInWith`, `Prove` and `AddWayIn` alike. Safe to retry.
   *
   * NOT_FOUND, PROVIDER_NOT_FOUND.
   */
  "lobby.SignInService/BeginProviderVisit": { request: Draft<lobby.BeginProviderVisitRequest>; response: lobby.BeginProviderVisitResponse };
  /**
   * Signs in to the account that the credential belongs to, and never makes one. The new login has
   * a recent proof. A recovery code ends every other login and is replaced. An operator's reset
   * code ends every other login and removes every way in, so that the player adds their own.
   *
   * Safe to retry with the same `request_id`, which for ten minutes gives the same login.
   *
   * UNAUTHENTICATED: WRONG_PASSWORD; WRONG_CODE, also for one that is used or has run out;
   * PASSKEY_UNKNOWN; IDENTITY_INVALID, whose message says which check failed.
   * NOT_FOUND, IDENTITY_UNKNOWN: no account has this provider's user. To make one, sign in as a
   * guest and give the same credential to `AddWayIn`.
   */
  "lobby.SignInService/SignInWith": { request: Draft<lobby.SignInWithRequest>; response: lobby.SignInWithResponse };
  /** Reads the caller's friends, requests and blocks. Safe to retry. */
  "lobby.SocialService/GetContacts": { request: Draft<lobby.GetContactsRequest>; response: lobby.GetContactsResponse };
  /**
   * Asks a player to be friends, or accepts if they asked first. Someone who has blocked the
   * caller never sees the request, nor for 30 days does someone who declined the last. Safe to
   * retry.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND.
   * FAILED_PRECONDITION: BLOCKED, if the caller has blocked them; TOO_MANY_CONTACTS, past 500.
   */
  "lobby.SocialService/AddFriend": { request: Draft<lobby.AddFriendRequest>; response: lobby.AddFriendResponse };
  /**
   * Ends a friendship, or withdraws or declines a request. Whoever asked gets a `Notice` of a
   * decline, as they do of an acceptance. Safe to retry.
   */
  "lobby.SocialService/RemoveFriend": { request: Draft<lobby.RemoveFriendRequest>; response: lobby.RemoveFriendResponse };
  /**
   * Blocks a player, or lifts the block. A block ends the friendship, and the two are never seated
   * together. Safe to retry.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND. FAILED_PRECONDITION, TOO_MANY_CONTACTS: past 500 blocks.
   */
  "lobby.SocialService/SetBlocked": { request: Draft<lobby.SetBlockedRequest>; response: lobby.SetBlockedResponse };
  /**
   * Invites a friend to the caller's room. They accept by joining with its code, which uses the
   * invitation up. The caller gets a `Notice` of either answer. Safe to retry.
   *
   * NOT_FOUND, ROOM_NOT_FOUND. FAILED_PRECONDITION, NOT_FRIENDS.
   */
  "lobby.SocialService/Invite": { request: Draft<lobby.InviteRequest>; response: lobby.InviteResponse };
  /**
   * Declines an invitation, and tells its sender. One who wanted the caller as a partner is taken
   * out of the queue. Safe to retry.
   */
  "lobby.SocialService/DeclineInvitation": { request: Draft<lobby.DeclineInvitationRequest>; response: lobby.DeclineInvitationResponse };
  /** Reads the invitations that the caller has and has sent, and their notices. Safe to retry. */
  "lobby.SocialService/GetInvitations": { request: Draft<lobby.GetInvitationsRequest>; response: lobby.GetInvitationsResponse };
  /** Drops notices that the caller has seen, for all their devices. Safe to retry. */
  "lobby.SocialService/DismissNotices": { request: Draft<lobby.DismissNoticesRequest>; response: lobby.DismissNoticesResponse };
  /**
   * Succeeds if the caller's token, a player's, an analyst's or an operator's, is still honoured.
   * It changes nothing. Safe to retry.
   *
   * UNAUTHENTICATED: TOKEN_REVOKED, SESSION_ENDED, or another reason that `AccountService` lists.
   */
  "lobby.TokenService/CheckToken": { request: Draft<lobby.CheckTokenRequest>; response: lobby.CheckTokenResponse };
  /**
   * Makes a tournament. The caller is its organiser, and need not enter it.
   *
   * Safe to retry with the same `request_id`, which gives the same tournament.
   *
   * INVALID_ARGUMENT: BAD_REQUEST, whose message names the field; NAME_INVALID, NAME_RESERVED or
   *   NAME_NOT_ALLOWED.
   * FAILED_PRECONDITION, TOO_MANY_TOURNAMENTS: the caller has five that are not over.
   */
  "lobby.TournamentService/CreateTournament": { request: Draft<lobby.CreateTournamentRequest>; response: lobby.CreateTournamentResponse };
  /** Lists the caller's tournaments, and public ones. Safe to retry. */
  "lobby.TournamentService/ListTournaments": { request: Draft<lobby.ListTournamentsRequest>; response: lobby.ListTournamentsResponse };
  /**
   * Reads a tournament, with a page of its standings. One that keeps changing is read again after
   * a second for every 2,000 entrants, and the answer waits for that. Safe to retry.
   */
  "lobby.TournamentService/GetTournament": { request: Draft<lobby.GetTournamentRequest>; response: lobby.GetTournamentResponse };
  /**
   * Enters the caller, until the last round begins. Once check-in has opened it checks them in too,
   * for the next round: so call it again to check in, or to come back after leaving a match or
   * withdrawing. Safe to retry.
   *
   * PERMISSION_DENIED, NOT_ADMITTED: the caller was removed, or the organiser has blocked them.
   * NOT_FOUND, PLAYER_NOT_FOUND: the partner.
   * FAILED_PRECONDITION: ENTRY_CLOSED; TOURNAMENT_FULL, at 4,096; PARTNER_FIXED, once the caller
   *   has been drawn for a round.
   */
  "lobby.TournamentService/EnterTournament": { request: Draft<lobby.EnterTournamentRequest>; response: lobby.EnterTournamentResponse };
  /**
   * Takes the caller out of the rounds to come, and for good out of the match that they are
   * playing. Their points stay. Safe to retry.
   */
  "lobby.TournamentService/WithdrawFromTournament": { request: Draft<lobby.WithdrawFromTournamentRequest>; response: lobby.WithdrawFromTournamentResponse };
  /**
   * For the organiser: takes a player out of the tournament, their match and the standings, for
   * good. Safe to retry.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND: they have not entered.
   */
  "lobby.TournamentService/RemoveEntrant": { request: Draft<lobby.RemoveEntrantRequest>; response: lobby.RemoveEntrantResponse };
  /**
   * For the organiser: begins the first round now. Safe to retry.
   *
   * FAILED_PRECONDITION, TOO_FEW_ENTRANTS: fewer than two sides have checked in.
   */
  "lobby.TournamentService/StartTournament": { request: Draft<lobby.StartTournamentRequest>; response: lobby.StartTournamentResponse };
  /** For the organiser: stops the tournament and its matches. Nobody gets a trophy. Safe to retry. */
  "lobby.TournamentService/CancelTournament": { request: Draft<lobby.CancelTournamentRequest>; response: lobby.CancelTournamentResponse };
  /** Lists a player's latest 100 trophies, newest first. Safe to retry. */
  "lobby.TournamentService/ListTrophies": { request: Draft<lobby.ListTrophiesRequest>; response: lobby.ListTrophiesResponse };
  /**
   * Gives this login a recent proof, banned or not. A link code from another of the player's
   * devices serves too, and a recovery code is replaced.
   *
   * Safe to retry with the same `request_id`.
   *
   * PERMISSION_DENIED, OTHER_ACCOUNT: the passkey or identity is not this account's.
   */
  "lobby.WaysInService/Prove": { request: Draft<lobby.ProveRequest>; response: lobby.ProveResponse };
  /** As `BeginPasskeySignIn`, for the caller's own passkeys and `Prove`. Safe to retry. */
  "lobby.WaysInService/BeginPasskeyProof": { request: Draft<lobby.BeginPasskeyProofRequest>; response: lobby.BeginPasskeyProofResponse };
  /**
   * Gives what a device needs to make a passkey for `AddWayIn`. Safe to retry.
   *
   * FAILED_PRECONDITION, PASSKEYS_OFF.
   */
  "lobby.WaysInService/BeginNewPasskey": { request: Draft<lobby.BeginNewPasskeyRequest>; response: lobby.BeginNewPasskeyResponse };
  /**
   * Adds a new passkey, a provider's user or a Game Center player. Safe to retry.
   *
   * ALREADY_EXISTS, IDENTITY_TAKEN: it belongs to another account, which `SignInWith` opens.
   * ALREADY_EXISTS, ALREADY_LINKED: the account has another Game Center player.
   * FAILED_PRECONDITION, TOO_MANY_WAYS_IN: an account has at most 20.
   */
  "lobby.WaysInService/AddWayIn": { request: Draft<lobby.AddWayInRequest>; response: lobby.AddWayInResponse };
  /**
   * Removes a way in. Devices that are signed in stay so. Safe to retry.
   *
   * FAILED_PRECONDITION, LAST_WAY_IN: no other would be left that works on this server.
   */
  "lobby.WaysInService/RemoveWayIn": { request: Draft<lobby.RemoveWayInRequest>; response: lobby.RemoveWayInResponse };
  /**
   * Changes the name that goes with the password. Nothing else ever does. Safe to retry.
   *
   * INVALID_ARGUMENT, NAME_INVALID; ALREADY_EXISTS, NAME_TAKEN; FAILED_PRECONDITION, NO_PASSWORD.
   */
  "lobby.WaysInService/SetSignInName": { request: Draft<lobby.SetSignInNameRequest>; response: lobby.SetSignInNameResponse };
  /**
   * Makes a recovery code, and ends the one before.
   *
   * Safe to retry with the same `request_id`, which gives the same code.
   *
   * FAILED_PRECONDITION, NOT_SECURED: a guest adds a way in first, which gives a code.
   * ABORTED, CODE_CHANGED: see `replaces`.
   */
  "lobby.WaysInService/NewRecoveryCode": { request: Draft<lobby.NewRecoveryCodeRequest>; response: lobby.NewRecoveryCodeResponse };
  /**
   * Says that the player has been shown a recovery code. The code works without this, but the
   * account's `has_recovery_code` stays false, so that clients go on offering a new one. A code
   * that has been replaced changes nothing. Safe to retry, banned or not.
   */
  "lobby.WaysInService/ConfirmRecoveryCode": { request: Draft<lobby.ConfirmRecoveryCodeRequest>; response: lobby.ConfirmRecoveryCodeResponse };
  /**
   * One page of a list. VIEW_TOP needs no token; the other views need a player's.
   *
   * UNAUTHENTICATED, TOKEN_MISSING: the view is the caller's own, and there is no player's token.
   * UNAVAILABLE, TRY_AGAIN: VIEW_FRIENDS while the lobby is away, or a season that is being closed.
   * RESOURCE_EXHAUSTED, RATE_LIMITED: too many from this address. Retry after the given delay.
   */
  "ranking.RankingService/GetLeaderboard": { request: Draft<ranking.GetLeaderboardRequest>; response: ranking.GetLeaderboardResponse };
  /**
   * The present season, and the past ones of a ladder with their champions. It needs no token.
   *
   * RESOURCE_EXHAUSTED, RATE_LIMITED: too many from this address. Retry after the given delay.
   */
  "ranking.RankingService/ListSeasons": { request: Draft<ranking.ListSeasonsRequest>; response: ranking.ListSeasonsResponse };
  /**
   * A player's ratings, level, achievements and statistics, for any signed-in player. Someone who
   * has not played yet is at level 1 with no ratings.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND: the account was deleted.
   */
  "ranking.RankingService/GetCareer": { request: Draft<ranking.GetCareerRequest>; response: ranking.GetCareerResponse };
  /**
   * A player's rated matches on one ladder, newest first, for any signed-in player.
   *
   * NOT_FOUND, PLAYER_NOT_FOUND: the account was deleted.
   */
  "ranking.RankingService/GetRatingHistory": { request: Draft<ranking.GetRatingHistoryRequest>; response: ranking.GetRatingHistoryResponse };
  /**
   * What one match changed for the caller. Ask as soon as the match ends: the call waits for the
   * result to be counted.
   *
   * NOT_FOUND, RESULT_NOT_FOUND: the match has not ended, or the caller did not play in it.
   * UNAVAILABLE, TRY_AGAIN: ranking could not catch up with table within two seconds.
   */
  "ranking.RankingService/GetMatchReport": { request: Draft<ranking.GetMatchReportRequest>; response: ranking.GetMatchReportResponse };
  /**
   * Searches the archive, latest ending first. With `filter.player_id` it is a player's history.
   * A player finds their solo and private matches by asking for their own id, or for that mode.
   * A match is listed a moment after it ends; later pages never hold one that came meanwhile.
   *
   * FAILED_PRECONDITION, ARCHIVE_RESTORED: the server went back to a backup. Start again.
   */
  "replay.ReplayService/ListMatches": { request: Draft<replay.ListMatchesRequest>; response: replay.ListMatchesResponse };
  /** Gives a match's score sheet, and if asked its whole log. */
  "replay.ReplayService/GetMatch": { request: Draft<replay.GetMatchRequest>; response: replay.GetMatchResponse };
  /**
   * Gives a whole match as the updates that a live client got, for a replay viewer.
   *
   * DATA_LOSS, MATCH_QUARANTINED: this release cannot read the match's log.
   * RESOURCE_EXHAUSTED, RATE_LIMITED: retry after the delay in `google.rpc.RetryInfo`.
   */
  "replay.ReplayService/GetReplay": { request: Draft<replay.GetReplayRequest>; response: replay.GetReplayResponse };
  /** Gives a match's state at one version, as a snapshot. It is refused as `GetReplay` is. */
  "replay.ReplayService/GetState": { request: Draft<replay.GetStateRequest>; response: replay.GetStateResponse };
  /**
   * Makes a link to a match that the caller played in. A player has one for each match, so asking
   * again gives the same, until it is withdrawn.
   *
   * PERMISSION_DENIED, NOT_SEATED: the match is not the caller's.
   */
  "replay.ReplayService/ShareMatch": { request: Draft<replay.ShareMatchRequest>; response: replay.ShareMatchResponse };
  /** Lists the caller's links, those to the latest matches first. */
  "replay.ReplayService/ListShares": { request: Draft<replay.ListSharesRequest>; response: replay.ListSharesResponse };
  /** Ends one of the caller's links for good. So do deleting the account and restoring a backup. */
  "replay.ReplayService/WithdrawShare": { request: Draft<replay.WithdrawShareRequest>; response: replay.WithdrawShareResponse };
  /**
   * Gives what a link shows, with or without a token. It is refused as `GetReplay` is, so also
   * while the match is sealed, and with:
   *
   * NOT_FOUND, SHARE_NOT_FOUND: there is no such link, or it has been withdrawn.
   */
  "replay.ReplayService/GetSharedReplay": { request: Draft<replay.GetSharedReplayRequest>; response: replay.GetSharedReplayResponse };
  /**
   * Makes a move for the caller's seat, and returns once it is committed. A move by an absent
   * person also takes the seat back, unless it answers the seven.
   *
   * Safe to retry with the same command: a move that was made gets its first answer again, even
   * after a restart or the end of the match. `keep` is answered when the seven's window closes.
   *
   * ABORTED, STALE_TURN: that turn has passed. Catch up and choose again.
   * ALREADY_EXISTS, COMMAND_ID_REUSED: the id was used for another move in that turn.
   * FAILED_PRECONDITION: MATCH_OVER, SEAT_GIVEN_UP, NOT_YOUR_TURN, WRONG_PHASE, BID_OUT_OF_RANGE,
   *   BID_FORBIDDEN, SUIT_REFUSED, DEALER_MUST_CHOOSE, CARD_NOT_HELD, MUST_FOLLOW_SUIT, MUST_TRUMP,
   *   MUST_OVERTRUMP, NO_RUNS_TO_CALL, NO_BELLA_TO_CALL.
   */
  "table.TableService/Act": { request: Draft<table.ActRequest>; response: table.ActResponse };
  /**
   * Gives the snapshot that `Watch` would begin with, and opens no stream. Safe to retry.
   *
   * PERMISSION_DENIED, SPECTATORS_NOT_ALLOWED: the table is closed to them.
   */
  "table.TableService/GetView": { request: Draft<table.GetViewRequest>; response: table.GetViewResponse };
  /**
   * Hands the caller's seat to a bot. When its last person leaves, a match ends as abandoned; to
   * put a solo match aside for later, just disconnect.
   *
   * In a rated match, whose setup has `away_grace`, this is for good and puts the caller last. For
   * someone in `Absent.winning_seats`, though, it takes the win and ends the match.
   *
   * A turn's clock that is running goes on running.
   *
   * Safe to retry: it does nothing if the caller has already left or the match is over.
   */
  "table.TableService/Leave": { request: Draft<table.LeaveRequest>; response: table.LeaveResponse };
  /**
   * Takes the caller's seat back from a bot.
   *
   * Safe to retry: it does nothing if the caller holds the seat or the match is over.
   *
   * FAILED_PRECONDITION, SEAT_GIVEN_UP: the caller has left for good.
   */
  "table.TableService/Reclaim": { request: Draft<table.ReclaimRequest>; response: table.ReclaimResponse };
  /**
   * Passes an offer, an answer or a candidate to a peer. Where `relay_only` holds, every address but
   * a relay's is taken out first. A signal for a peer that is not listed is dropped.
   *
   * Safe to retry with the same `request_id`. It is refused as `JoinCall` is.
   */
  "voice.CallService/SendSignal": { request: Draft<voice.SendSignalRequest>; response: voice.SendSignalResponse };
  /**
   * Tells the others whether the caller's microphone is off; the client itself stops the sound.
   * Safe to retry.
   *
   * ABORTED, NOT_IN_CALL.
   */
  "voice.CallService/SetMuted": { request: Draft<voice.SetMutedRequest>; response: voice.SetMutedResponse };
  /** Takes the caller out of the call at once. Safe to retry. */
  "voice.CallService/LeaveCall": { request: Draft<voice.LeaveCallRequest>; response: voice.LeaveCallResponse };
  /**
   * Says something to the table, and returns once it is stored. A player may send 10 messages in
   * any 10 seconds.
   *
   * Safe to retry with the same `request_id`, which gives the first message again.
   *
   * INVALID_ARGUMENT: MESSAGE_EMPTY, MESSAGE_TOO_LONG.
   * FAILED_PRECONDITION: RATED_PARTNERS, for text; NOT_PLAYING.
   * PERMISSION_DENIED, CHAT_BANNED: the message says why, and until when.
   */
  "voice.ChatService/SendMessage": { request: Draft<voice.SendMessageRequest>; response: voice.SendMessageResponse };
  /**
   * Reports a player to the operators, with the table's latest messages. The caller need not be
   * at the table any more. A player may make 10 reports in an hour.
   *
   * Safe to retry with the same `request_id`.
   */
  "voice.ChatService/ReportPlayer": { request: Draft<voice.ReportPlayerRequest>; response: voice.ReportPlayerResponse };
  /**
   * Returns all that this service holds of the caller's words, banned or not, oldest first. Safe to
   * retry.
   */
  "voice.ChatService/ExportChat": { request: Draft<voice.ExportChatRequest>; response: voice.ExportChatResponse };
}

export interface Streams {
  /**
   * Gives the same review as it is worked out, people's decisions before bots', and ends with the
   * whole of it. A stream that is opened again starts from the beginning. It is refused as `Review`
   * is.
   */
  "ai.AdviceService/WatchReview": { request: Draft<ai.WatchReviewRequest>; response: ai.WatchReviewResponse };
  /**
   * Sends all that the server holds about the caller, banned or not, as one JSON document in
   * pieces. Join them in order. It is whole only if the stream ends with OK; if not, drop what came
   * and call again.
   *
   * UNAVAILABLE, TRY_AGAIN: the message names a service that does not answer.
   */
  "lobby.DataService/ExportData": { request: Draft<lobby.ExportDataRequest>; response: lobby.ExportDataResponse };
  /**
   * Sends the caller's status now and after each change. While nothing changes, the last message is
   * repeated about every 15 seconds. If it breaks, open it again.
   */
  "lobby.MatchmakingService/WatchQueue": { request: Draft<lobby.WatchQueueRequest>; response: lobby.WatchQueueResponse };
  /**
   * Sends the room now and after each change, and ends with ROOM_NOT_FOUND when the caller is no
   * longer in it. While nothing changes, the last message is repeated about every 15 seconds. If it
   * breaks, open it again.
   */
  "lobby.RoomService/WatchRoom": { request: Draft<lobby.WatchRoomRequest>; response: lobby.WatchRoomResponse };
  /**
   * Sends each of its subjects now, and again, whole, whenever it changes. If it breaks, open
   * it again: nothing is missed. A player is online while this or any lobby stream is open.
   * While nothing changes, the last `invitations` is repeated about every 15 seconds.
   *
   * RESOURCE_EXHAUSTED, TOO_MANY_STREAMS: a player may have 32 lobby streams on one replica.
   */
  "lobby.SocialService/WatchNotifications": { request: Draft<lobby.WatchNotificationsRequest>; response: lobby.WatchNotificationsResponse };
  /**
   * Sends what `GetTournament` gives, now and after each change. A message with no tournament is a
   * heartbeat. If it breaks, open it again. The SDKs, waiting on it for a round, give ABORTED,
   * NOT_ENTERED to someone who is out of the tournament.
   */
  "lobby.TournamentService/WatchTournament": { request: Draft<lobby.WatchTournamentRequest>; response: lobby.WatchTournamentResponse };
  /**
   * Streams whole matches with their logs, earliest ending first. The set is fixed when the export
   * begins. If the stream breaks, call again with the same filter and the last `cursor` received:
   * no match is missed or sent twice. A player may export their own matches only.
   *
   * UNAUTHENTICATED, TOKEN_MISSING; PERMISSION_DENIED, ROLE_NOT_ALLOWED.
   * FAILED_PRECONDITION, ARCHIVE_RESTORED: the server went back to a backup. Start again.
   * RESOURCE_EXHAUSTED, RATE_LIMITED: retry after the delay in `google.rpc.RetryInfo`.
   */
  "replay.ReplayService/ExportMatches": { request: Draft<replay.ExportMatchesRequest>; response: replay.ExportMatchesResponse };
  /**
   * Streams every result from the first, and then each new one, within about two seconds. If the
   * stream breaks, call again with the same filter and the last `cursor` dealt with: nothing is
   * missed or sent twice. A response with no cursor is a heartbeat.
   *
   * FAILED_PRECONDITION, ARCHIVE_RESTORED: the server went back to a backup. Start again.
   */
  "replay.ResultsService/FollowResults": { request: Draft<replay.FollowResultsRequest>; response: replay.FollowResultsResponse };
  /**
   * Plays a seat: the fastest way to send moves and get updates.
   *
   * Send `join` first, within 10 seconds. If that is refused, the stream ends with one of the
   * statuses above. From then on a command's refusal arrives as a message and leaves the stream
   * open. The stream ends with OK after the update that holds the result.
   *
   * Joining with no `after_version` also tries to take the seat back from a bot. If the view
   * still lists the seat as absent, but not as gone, call `Reclaim` or make a move.
   *
   * A rated match is called off unless all its people join it within 30 seconds.
   *
   * If the stream breaks, or is silent for three heartbeats, join again after the last version
   * received, and resend any unanswered command as it was. If the match has ended meanwhile,
   * `Act` tells what became of that command.
   *
   * RESOURCE_EXHAUSTED, TOO_SLOW: the client fell too far behind in reading. Join again.
   * RESOURCE_EXHAUSTED, TOO_MANY_STREAMS: a player may have 32 streams on one replica.
   * ABORTED, STREAM_REPLACED: the player opened 4 newer streams on this match.
   */
  "table.TableService/Play": { request: Draft<table.PlayRequest>; response: table.PlayResponse };
  /**
   * Follows a match, changing nothing: a seated caller gets that seat's view, and anyone else a
   * spectator's. It ends, breaks and resumes as `Play` does.
   *
   * PERMISSION_DENIED, SPECTATORS_NOT_ALLOWED: the table is closed to them.
   * RESOURCE_EXHAUSTED, TOO_MANY_SPECTATORS: 500 are watching already.
   */
  "table.TableService/Watch": { request: Draft<table.WatchRequest>; response: table.WatchResponse };
  /**
   * Puts the caller in the call, and sends its state now and after each change, and the signals
   * meant for the caller.
   *
   * If it breaks, keep the connections, and open it again with the same `session_id` and the last
   * signal's number. The caller's place is kept for 15 seconds, and no signal is lost. If it is
   * refused for good, close the connections.
   *
   * While nothing changes, the last `state` is repeated about every 15 seconds.
   *
   * FAILED_PRECONDITION: NO_RELAY, RATED_PARTNERS, NOT_PLAYING.
   * PERMISSION_DENIED, CHAT_BANNED.
   * ABORTED, NOT_IN_CALL: the caller has left, or has joined with another `session_id`.
   * RESOURCE_EXHAUSTED, TOO_MANY_STREAMS.
   */
  "voice.CallService/JoinCall": { request: Draft<voice.JoinCallRequest>; response: voice.JoinCallResponse };
  /**
   * Sends the chat's state, then the latest 500 messages since the caller sat down, then each new
   * message and each change of state. The caller's own messages come too. It ends with NOT_SEATED
   * when the caller is no longer at the table.
   *
   * If it breaks, open it again with the last message's number. While nothing changes, the last
   * `state` is repeated about every 15 seconds.
   *
   * RESOURCE_EXHAUSTED, TOO_MANY_STREAMS: a player may have 16 for a table on one replica.
   */
  "voice.ChatService/WatchChat": { request: Draft<voice.WatchChatRequest>; response: voice.WatchChatResponse };
}
