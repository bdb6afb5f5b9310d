import type { Instant } from '../../../domain/time.ts';
import type { Claim, Want } from '../../../ports/queue.ts';
import { CLAIM_BYTES, type Line, type Load, mostBytes, mostRows, roomOf } from './allowance.ts';
import type { Gate } from './gate.ts';
import { Lane, weightOf } from './lane.ts';

/** Somebody is waiting for an event this young, unless it is one of more than `LONGEST_BURST`. */
export const FRESH_FOR = 1000;
const LONGEST_BURST = 512;
const FORGET_AFTER = 5000;
const REWIND_AFTER = 1000;
const LANES_PER_CLAIM = 128;
const LINES: readonly Line[] = ['prompt', 'promptUntried', 'untried', 'backlog'];

/** The lanes, and whose turn it is to claim. What somebody is waiting for goes before any backlog. */
export class Roster {
  /** A claim costs as much as dozens of rows in it, so after a small one the backlogs gather until the next tick. */
  gathering = false;
  private readonly lanes = new Map<string, Lane>();
  private readonly lines: Record<Line, Set<Lane>> = {
    prompt: new Set(),
    promptUntried: new Set(),
    untried: new Set(),
    backlog: new Set(),
  };
  private readonly gate: Gate;

  constructor(gate: Gate) {
    this.gate = gate;
  }

  get(id: string): Lane | undefined {
    return this.lanes.get(id);
  }

  all(): Iterable<Lane> {
    return this.lanes.values();
  }

  /** The destination may have ready rows; `fresh` when they have only just come. */
  hint(id: string, fresh: boolean): void {
    let lane = this.lanes.get(id);
    if (!lane) this.lanes.set(id, (lane = new Lane(id)));
    lane.owed = true;
    lane.prompt ||= (fresh || !lane.untried) && !lane.backlogged && !lane.timedOut;
    this.lineUp(lane);
  }

  lineUp(lane: Lane): void {
    const { prompt, promptUntried, untried, backlog } = this.lines;
    const line = lane.untried ? (lane.prompt ? promptUntried : untried) : lane.prompt ? prompt : backlog;
    if (!line.has(lane) && this.room(lane) > 0) line.add(lane);
  }

  /** Whether a claim would have anybody to ask for. */
  isDue(load: Load): boolean {
    return LINES.some((line) => this.lines[line].size > 0 && this.mostRows(line, load) > 0);
  }

  /** Takes the lanes for the next claim out of their lines. */
  next(load: Load): Want[] {
    const wants: Want[] = [];
    const now = performance.now();
    let [taken, weight] = [0, 0];
    for (const line of LINES) {
      // The two lines that have yet to answer share one allowance.
      const rowsAllowed = this.mostRows(line, load) - (line === 'untried' ? taken : 0);
      const bytes = mostBytes(line, load);
      taken = 0;
      for (const lane of this.lines[line]) {
        if (taken >= rowsAllowed || wants.length >= LANES_PER_CLAIM || weight > 0.9 * CLAIM_BYTES) break;
        this.lines[line].delete(lane);
        // One at least, as its next body may be small.
        const fitting =
          lane.weight === 0 ? Infinity : Math.max(1, Math.floor((bytes - weight) / lane.weight));
        const rows = Math.min(this.room(lane), fitting);
        if (rows <= 0) continue;
        taken += lane.untried ? 1 : rows;
        weight += rows * lane.weight;
        wants.push({ id: lane.id, rows, bytes, after: this.resume(lane, now) });
        lane.owed = lane.prompt = false;
      }
      if (line === 'backlog' && taken > 0)
        this.gathering = taken < rowsAllowed / 2 && weight < CLAIM_BYTES / 2;
    }
    return wants;
  }

  /** A full claim suggests more. So does a short one that skipped the top, where a late commit may have landed. */
  claimed(lane: Lane, want: Want, parcels: Claim['parcels'], now: Instant): void {
    const last = parcels.at(-1)?.lease;
    if (!last && lane.weight > 0) {
      // There may have been no room for its body. Its backlog is not over for that, and the walk finds it again.
      lane.after = '';
      return;
    }
    const full = last !== undefined && parcels.length === want.rows;
    lane.streak = full ? lane.streak + parcels.length : 0;
    if (last) {
      lane.weight = weightOf(last);
      lane.fresh = lane.streak <= LONGEST_BURST && last.startedAt >= now - FRESH_FOR;
      lane.activeAt = performance.now();
    }
    lane.backlogged = full && !lane.fresh;
    lane.after = last && lane.backlogged ? last.eventId : '';
    lane.owed ||= full || want.after !== '';
    lane.prompt = lane.owed && !lane.backlogged && !lane.timedOut;
  }

  /** Forgets idle lanes, and with them what they earned. Counts those that want more than one slot. */
  tidy(now: number): number {
    let busy = 0;
    for (const lane of this.lanes.values()) {
      if (lane.flying > 1 || (lane.backlogged && lane.cap > 1)) busy += 1;
      const idle = lane.held === 0 && lane.halts === 0 && !lane.owed && now - lane.activeAt > FORGET_AFTER;
      if (idle) this.lanes.delete(lane.id);
    }
    return busy;
  }

  private mostRows(line: Line, load: Load): number {
    return line === 'backlog' && this.gathering ? 0 : mostRows(line, load, this.gate);
  }

  private room(lane: Lane): number {
    // The last is for one that was forgotten during a slow claim.
    if (!lane.owed || lane.halts > 0 || this.lanes.get(lane.id) !== lane) return 0;
    return roomOf(lane, this.gate.share, performance.now());
  }

  /** An old snapshot keeps dead index entries at the top of a backlog, so claims pass them only once a second. */
  private resume(lane: Lane, now: number): string {
    if (lane.after !== '' && now - lane.rewoundAt < REWIND_AFTER) return lane.after;
    lane.rewoundAt = now;
    return '';
  }
}
