import type { JudgedAttempt } from '../../../domain/deliveries/attempt.ts';
import type { Recipient } from '../../../domain/destinations/destination.ts';
import type { DestinationKind, Message, Send } from '../../../ports/destination-kind.ts';
import { type Lease, SMALL_BODY } from '../../../ports/queue.ts';

/** A leased delivery that has yet to be sent. */
export interface Parcel {
  readonly lease: Lease;
  readonly message: Message;
  readonly recipient: Recipient;
  readonly kind: DestinationKind | undefined;
  readonly send: Send;
  /** Like every time in the dispatcher, by `performance.now()`. */
  readonly claimedAt: number;
}

export function weightOf({ size }: Lease): number {
  return size > SMALL_BODY ? size : 0;
}

const LEAST_SILENCE = 100;
const SLOW_ANSWER = 20;
const OVERDUE = 250;

/** What one worker knows of one destination, for as long as it has work there and five seconds more. */
export class Lane {
  readonly id: string;
  readonly waiting: Parcel[] = [];
  flying = 0;
  /** The concurrency it has earned, and the most that its kind allows. */
  cap = 1;
  maxCap = 1;
  /** Follows a faster answer at once and a slower one gradually, so that a stall of our own does not show in it. */
  latency = Infinity;
  /** Whether it may have ready rows, and whether somebody is waiting for them right now. */
  owed = false;
  prompt = false;
  /** The rows of the latest claims that each got all they asked for, and whether that shows a backlog. */
  streak = 0;
  backlogged = false;
  /** Whether the rows that it leased last had only just come. */
  fresh = false;
  /** What its last body weighed, as a guess at the next. */
  weight = 0;
  timedOut = false;
  /** Results that stop the destination and are not committed yet. Nothing is sent meanwhile. */
  halts = 0;
  /** Rises whenever a claim under way could bring rows that must not be sent. */
  generation = 0;
  /** Where the last claim of a backlog ended, and when a claim last started from the top. */
  after = '';
  rewoundAt = 0;
  activeAt = performance.now();
  /** When a request last ended, or one began with none in flight. */
  heardAt = 0;

  constructor(id: string) {
    this.id = id;
  }

  get held(): number {
    return this.waiting.length + this.flying;
  }

  /** It has not shown that it answers, so its next request probably costs a handshake and may hang. */
  get untried(): boolean {
    return this.latency === Infinity;
  }

  get slow(): boolean {
    return this.latency >= SLOW_ANSWER;
  }

  /** It used to answer, and has now been silent for much longer than it takes. */
  isStalled(now: number): boolean {
    return this.flying > 0 && now - this.heardAt > Math.max(LEAST_SILENCE, 4 * this.latency);
  }

  /** Somebody is waiting for its rows, and nothing says that they will hang. */
  isUrgent(now: number): boolean {
    return this.fresh && !this.timedOut && !this.isStalled(now);
  }

  /** Its rows wait for want of a connection, rather than for their turn at a busy processor. */
  isHeldBack(now: number): boolean {
    if (now - (this.waiting[0]?.claimedAt ?? now) < OVERDUE) return false;
    return this.flying === 0 || this.slow || this.isStalled(now);
  }

  /** The cap grows by one for each answer, and starts again after a timeout or a request to slow down. */
  learn({ statusCode, error, durationMs, verdict }: JudgedAttempt): void {
    this.timedOut = error?.code === 'timeout';
    if (this.timedOut) this.latency = Infinity;
    if (this.timedOut || verdict === 'throttled') this.cap = 1;
    else if (statusCode !== null) this.cap = Math.min(this.cap + 1, this.maxCap);
    if (statusCode !== null) this.latency = Math.min(durationMs, 0.9 * this.latency + 0.1 * durationMs);
  }
}
