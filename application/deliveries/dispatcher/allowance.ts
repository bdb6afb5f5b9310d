import { type Gate, SLOTS } from './gate.ts';
import type { Lane } from './lane.ts';

// How much may be leased ahead of the gate: enough that it never waits for a claim, and no more than it sends soon.

/** Lanes with fresh events, the same that have yet to answer, others that have yet to answer, and backlogs. */
export type Line = 'prompt' | 'promptUntried' | 'untried' | 'backlog';

/** The rows that are leased and not sent, and the large bodies in memory. */
export interface Load {
  readonly waiting: number;
  readonly bytes: number;
}

/** One claim holds up the next, in which somebody may be waiting. */
const CLAIM_ROWS = 512;
export const CLAIM_BYTES = 4 * 1024 * 1024;
const MOST_WAITING = 6 * CLAIM_ROWS;
const UNTRIED_AHEAD = 64;
const BYTES = 24 * 1024 * 1024;
/** Backlogs and lanes that may hang stop short, so that room is left for fresh events. */
const PART_OF_BYTES: Record<Line, number> = {
  prompt: 1,
  promptUntried: 5 / 6,
  untried: 1 / 3,
  backlog: 2 / 3,
};

/** A lane with no known backlog asks for little, so that one claim can serve many. */
const FIRST_ASK = 8;
/** Most have no more than this, and so need no second claim. */
const UNTRIED_ASK = 4;
const LEAST_BATCH = 64;
const AHEAD_MS = 200;

/** The rows that the next claim may ask for one line. A lane that has yet to answer counts as one. */
export function mostRows(line: Line, { waiting }: Load, gate: Gate): number {
  if (line === 'prompt') return Math.min(CLAIM_ROWS, MOST_WAITING - waiting);
  const rows = gate.idle ? CLAIM_ROWS : Math.min(CLAIM_ROWS, Math.max(CLAIM_ROWS / 4, 4 * gate.pace));
  // With time to spare, what is waiting is for slow receivers, and must not keep the others from claiming.
  const runsLow = waiting <= (gate.idle ? MOST_WAITING / 2 : rows);
  if (line === 'backlog') return runsLow ? rows : 0;
  const ahead = Math.max(UNTRIED_AHEAD, gate.pace);
  const room = Math.min(ahead, SLOTS - gate.flying) - gate.untriedWaiting;
  if (line === 'promptUntried') return room + UNTRIED_AHEAD / 2;
  // Destinations that hang come back here, and must leave slots for the others.
  return runsLow && gate.flying < SLOTS * 0.75 && room >= ahead / 2 ? room : 0;
}

export function mostBytes(line: Line, { bytes }: Load): number {
  return Math.min(CLAIM_BYTES, BYTES * PART_OF_BYTES[line] - bytes);
}

/** The rows that one lane may ask for. It waits until they outnumber what it still has. */
export function roomOf(lane: Lane, share: number, now: number): number {
  if (lane.untried) return lane.held > 0 ? 0 : lane.timedOut ? 1 : UNTRIED_ASK;
  const slots = Math.min(lane.cap, share);
  // Its request will probably hang too, so it leases nothing ahead.
  if (lane.isStalled(now)) return lane.waiting.length === 0 && lane.flying < slots ? 1 : 0;
  // Without a known backlog it may have a sending rate, whose rows must not pile up and then go in a burst.
  if (lane.streak === 0 && lane.waiting.length > 0) return 0;
  // It may have far fewer connections than slots.
  const sendsSoon = slots + Math.floor((Math.min(slots, 2 * lane.flying + 2) * AHEAD_MS) / lane.latency);
  const batch = lane.streak === 0 ? FIRST_ASK : Math.max(LEAST_BATCH, share >> 1);
  const room = Math.min(batch, 4 * lane.cap, sendsSoon - lane.held);
  return room > lane.waiting.length ? room : 0;
}
