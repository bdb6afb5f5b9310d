import type { Lane, Parcel } from './lane.ts';
import { Openings } from './openings.ts';

/** Requests in flight. Those beyond each destination's first may take half, so an idle one always finds room. */
export const SLOTS = 2048;
const EXTRA_SLOTS = SLOTS / 2;

export const TICK_MS = 25;
/** Starts in one turn of the event loop. So few keep a few connections hot, at two thirds of the cost of many. */
const PER_TURN = 12;
/** Below this share of its time in use, the event loop is waiting on receivers. */
const IDLE = 0.75;

type Send = (lane: Lane, parcel: Parcel, landed: () => void) => void;

/** Decides which leased delivery goes on the wire next: at once on a free connection, and otherwise at a pace. */
export class Gate {
  flying = 0;
  /** The most that one destination may have in flight, so that busy ones which hang together leave room. */
  share = EXTRA_SLOTS;
  /** Requests started in a tick, and the event loop's use: both averaged over the last few. */
  pace = 0;
  private use = 1;
  private started = 0;
  private extra = 0;
  /** Apart, so that a crowd which hangs cannot use up what those who answer need. */
  private readonly openings = { untried: new Openings(), answering: new Openings() };
  private startsLeft = 0;
  private turnIsDue = false;
  private readonly prompt = new Set<Lane>();
  private readonly promptUntried = new Set<Lane>();
  private readonly untried = new Set<Lane>();
  private readonly backlog = new Set<Lane>();
  private readonly lines = [this.prompt, this.promptUntried, this.untried, this.backlog];
  private readonly send: Send;

  /** `send` calls `landed` when the request has ended and the lane has learnt from it. */
  constructor(send: Send) {
    this.send = send;
  }

  get idle(): boolean {
    return this.use < IDLE;
  }

  get untriedWaiting(): number {
    return this.promptUntried.size + this.untried.size;
  }

  /** Puts a lane that has new parcels at the end of its line. */
  offer(lane: Lane, now: number): void {
    for (const line of this.lines) line.delete(lane);
    this.lineOf(lane, now).add(lane);
    this.wake();
  }

  /** Call it every `TICK_MS`, with the part of that time for which the event loop was busy. */
  tick(busyLanes: number, utilisation: number): void {
    this.use += (utilisation - this.use) / 4;
    this.pace += (this.started - this.pace) / 4;
    this.started = 0;
    this.share = 1 + Math.floor(EXTRA_SLOTS / (busyLanes + 1));
    for (const openings of Object.values(this.openings)) openings.tick(this.idle);
    this.wake();
  }

  private wake(): void {
    if (this.turnIsDue) return;
    this.turnIsDue = true;
    setImmediate(() => this.turn());
  }

  private turn(): void {
    const now = performance.now();
    this.turnIsDue = false;
    this.startsLeft = PER_TURN;
    for (const line of this.lines) {
      // A set keeps its order, and visits what is added while it is walked.
      for (const lane of line) {
        this.serve(lane, line, now);
        if (this.startsLeft === 0) return this.wake();
      }
    }
  }

  /** Fresh events take turns one by one. A backlog keeps its place, so that its connection stays hot. */
  private serve(lane: Lane, line: Set<Lane>, now: number): void {
    const proper = this.lineOf(lane, now);
    const started = this.start(lane, now);
    if (proper === this.backlog && started) while (this.startsLeft > 0 && this.start(lane, now));
    const staysInLine = lane.waiting.length > 0 && !this.isFull(lane);
    if (staysInLine && proper === line && (!started || line === this.backlog)) return;
    line.delete(lane);
    if (staysInLine) proper.add(lane);
  }

  private lineOf(lane: Lane, now: number): Set<Lane> {
    if (lane.isUrgent(now)) return lane.untried ? this.promptUntried : this.prompt;
    return lane.untried ? this.untried : this.backlog;
  }

  private isFull(lane: Lane): boolean {
    return lane.flying >= Math.min(lane.cap, this.share);
  }

  private start(lane: Lane, now: number): boolean {
    const parcel = lane.waiting[0];
    if (!parcel || this.isFull(lane)) return false;
    if (this.flying >= SLOTS || (lane.flying > 0 && this.extra >= EXTRA_SLOTS)) return false;
    const connections = parcel.kind?.connectionsTo(parcel.lease) ?? 'none';
    const openings = lane.untried ? this.openings.untried : this.openings.answering;
    if (connections !== 'free' && !openings.take(lane, connections, now)) return false;
    lane.waiting.shift();
    if (lane.flying > 0) this.extra += 1;
    else lane.heardAt = now;
    lane.flying += 1;
    this.flying += 1;
    this.started += 1;
    this.startsLeft -= 1;
    this.send(lane, parcel, () => this.land(lane, connections === 'none' ? openings : null));
    return true;
  }

  private land(lane: Lane, lender: Openings | null): void {
    this.flying -= 1;
    lane.flying -= 1;
    if (lane.flying > 0) this.extra -= 1;
    // A host's first connection is a loan, so new hosts are tried as fast as they answer or fail. Ticks make up for hangs.
    if (!lane.timedOut) lender?.giveBack();
    if (lane.waiting.length > 0) this.lineOf(lane, lane.heardAt).add(lane);
    this.wake();
  }
}
