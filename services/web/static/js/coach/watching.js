/** Follows a review while the server works it out. */

import { follow } from "../api/calls.js";

/**
 * @param {string} matchId
 * @param {(share: number, decisions: Api.ai.Decision[]) => void} onNews All those judged so far.
 * @param {AbortSignal} left
 * @returns {Promise<Api.ai.ReviewResponse | undefined>} Nothing if the screen was left.
 */
export async function watchReview(matchId, onNews, left) {
  const finished = new AbortController();
  /** @type {Api.ai.Decision[]} */
  let judged = [];
  /** @type {Api.ai.ReviewResponse | undefined} */
  let whole;
  await follow(
    "ai.AdviceService/WatchReview",
    {
      open(stream) {
        judged = [];
        stream.send({ matchId });
      },
      receive({ done, total, decisions, review }) {
        whole = review;
        judged.push(...decisions);
        if (review) finished.abort();
        else if (total) onNews(done / total, judged);
      },
    },
    AbortSignal.any([left, finished.signal]),
  );
  return whole;
}
