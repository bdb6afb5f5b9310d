import { setTimeout as sleep } from 'node:timers/promises';
import { ATTEMPT_TIMEOUT } from '../../../domain/deliveries/attempt.ts';
import type { Folded, Result } from '../../../domain/deliveries/fold.ts';
import { OwnFault } from '../../../domain/deliveries/reply.ts';
import { type Claim, type Lease, LEASE_MS } from '../../../ports/queue.ts';
import { type Loop, type Running, startLoop, UNTIL_WOKEN } from '../../loop.ts';
import { type AttemptPorts, type Made, makeAttempt, openSender, report } from '../attempt.ts';
import { Gate, SLOTS, TICK_MS } from './gate.ts';
import { type Lane, type Parcel, weightOf } from './lane.ts';
import { Recorder, type RecorderPorts } from './recorder.ts';
import { Roster } from './roster.ts';
import { type ScoutPorts, startScout } from './scout.ts';

export interface DispatcherPorts extends AttemptPorts, RecorderPorts, ScoutPorts {}

/** A leased delivery is sent within this, or given back, so that a disabling or an edit is never far behind. */
const PATIENCE = 500;
/** After a slower claim, the lease may not cover an attempt and its record. */
const SLOWEST_CLAIM = LEASE_MS - 2 * ATTEMPT_TIMEOUT;
const TIDY_EVERY = 100;

function stopsDestination({ attempt }: Result): boolean {
  return typeof attempt === 'object' && (attempt.verdict === 'gone' || attempt.verdict === 'throttled');
}

/** The scout finds destinations, the roster picks those to claim for, the gate starts requests, the recorder stores. */
export class Dispatcher implements Running {
  private readonly gate = new Gate((lane, parcel, landed) => void this.send(lane, parcel, landed));
  private readonly roster = new Roster(this.gate);
  private readonly load = { waiting: 0, bytes: 0 };
  /** Reported at each tick: log lines written in a row cost half as much. */
  private readonly unreported: Made[] = [];
  private readonly ports: DispatcherPorts;
  private readonly recorder: Recorder;
  private readonly scout: Running;
  private readonly claims: Loop;
  private readonly ticker: NodeJS.Timeout;
  private tidied = { at: 0, busyLanes: 0 };
  private loopUse = performance.eventLoopUtilization();
  private stopping = false;

  constructor(ports: DispatcherPorts) {
    this.ports = ports;
    this.recorder = new Recorder(ports, (results, folds) => this.recorded(results, folds));
    this.claims = startLoop('claim', ports.log, () => this.claim());
    this.scout = startScout(ports, (id, fresh) => {
      this.roster.hint(id, fresh);
      this.claims.nudge();
    });
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  /** Gives back what has not been sent, and waits for the rest. What cannot be stored in time is left to its lease. */
  async stop(): Promise<void> {
    this.stopping = true;
    const deadline = performance.now() + ATTEMPT_TIMEOUT + 2000;
    for (const lane of this.roster.all()) this.recall(lane);
    await Promise.all([this.scout.stop(), this.claims.stop()]);
    while (this.gate.flying + this.recorder.unrecorded > 0 && performance.now() < deadline) await sleep(10);
    clearInterval(this.ticker);
    this.reportAll();
    await this.recorder.stop();
  }

  private async claim(): Promise<number> {
    // With results piling up, sending more would only add to what a crash repeats.
    const wants = this.recorder.unrecorded < SLOTS ? this.roster.next(this.load) : [];
    if (wants.length === 0) return UNTIL_WOKEN;
    const asked = wants.map((want) => {
      const lane = this.roster.get(want.id) as Lane;
      lane.activeAt = performance.now();
      return { want, lane, generation: lane.generation };
    });
    const started = performance.now();
    const now = this.ports.clock.now();
    const claims = await this.ports.queue.claim(wants, now);
    const late = this.stopping || performance.now() - started > SLOWEST_CLAIM;
    const byId = new Map(claims.map((claim) => [claim.recipient.id, claim]));
    for (const { want, lane, generation } of asked) {
      const claim = byId.get(lane.id);
      this.roster.claimed(lane, want, claim?.parcels ?? [], now);
      if (claim)
        this.accept(
          lane,
          claim,
          !late && lane.generation === generation && this.roster.get(lane.id) === lane,
        );
      this.roster.lineUp(lane);
    }
    return 0;
  }

  private accept(lane: Lane, { recipient, parcels }: Claim, sendable: boolean): void {
    const send = openSender(this.ports, recipient);
    const claimedAt = performance.now();
    const kind = this.ports.kinds[recipient.kind];
    lane.maxCap = kind?.maxConcurrency ?? 1;
    for (const { lease, message } of parcels) {
      if (sendable && lease.epoch === recipient.epoch) {
        lane.waiting.push({ lease, message, recipient, kind, send, claimedAt });
        this.load.waiting += 1;
        this.load.bytes += weightOf(lease);
      } else {
        // One of an older epoch is recorded as canceled.
        this.recorder.add({ delivery: lease, attempt: 'unsent' });
      }
    }
    if (lane.waiting.length > 0) this.gate.offer(lane, claimedAt);
  }

  private async send(lane: Lane, parcel: Parcel, landed: () => void): Promise<void> {
    const { lease, message, recipient, send, claimedAt } = parcel;
    this.load.waiting -= 1;
    const stale = performance.now() - claimedAt > 2 * PATIENCE;
    const made = await (stale ? ('unsent' as const) : makeAttempt(this.ports, send, message, lease));
    if (made !== 'unsent') this.unreported.push({ recipient, eventId: message.id, outcome: made });
    this.load.bytes -= weightOf(lease);
    lane.activeAt = lane.heardAt = performance.now();
    const result: Result<Lease> = { delivery: lease, attempt: made instanceof OwnFault ? 'own_fault' : made };
    if (typeof result.attempt === 'object') lane.learn(result.attempt);
    landed();
    if (stopsDestination(result)) {
      lane.halts += 1;
      this.recall(lane);
    }
    this.recorder.add(result);
    this.roster.lineUp(lane);
    if (this.roster.isDue(this.load)) this.claims.nudge();
  }

  /** Gives back what the lane has leased and not sent, and what a claim under way will bring. */
  private recall(lane: Lane): void {
    lane.generation += 1;
    lane.after = '';
    for (const { lease } of lane.waiting.splice(0)) {
      this.load.waiting -= 1;
      this.load.bytes -= weightOf(lease);
      this.recorder.add({ delivery: lease, attempt: 'unsent' });
    }
  }

  private recorded(results: readonly Result<Lease>[], folds: readonly Folded<Lease>[]): void {
    for (const result of results) {
      const lane = stopsDestination(result) && this.roster.get(result.delivery.destinationId);
      if (lane) lane.halts -= 1;
    }
    const now = this.ports.clock.now();
    for (const { standing, steps } of folds) {
      const lane = this.roster.get(standing.id);
      if (!lane) continue;
      // An admin or another worker may have stopped it.
      const stopped = standing.status !== 'ACTIVE' || (standing.pausedUntil ?? 0) > now;
      if (stopped && lane.waiting.length > 0) this.recall(lane);
      if (steps.some(({ step }) => step.status === 'PENDING' && step.dueAt === null)) {
        lane.owed = true;
        lane.after = '';
      }
      this.roster.lineUp(lane);
    }
    this.claims.nudge();
  }

  private reportAll(): void {
    for (const made of this.unreported.splice(0)) report(this.ports, made);
  }

  private tick(): void {
    this.reportAll();
    const now = performance.now();
    if (now - this.tidied.at >= TIDY_EVERY) {
      this.tidied = { at: now, busyLanes: this.roster.tidy(now) };
      for (const lane of this.roster.all()) {
        const waited = now - (lane.waiting[0]?.claimedAt ?? now);
        // Rows leased ahead for a lane that has gone quiet would use up what the others may lease.
        if (waited > PATIENCE || (lane.waiting.length > 1 && lane.isStalled(now))) this.recall(lane);
      }
    }
    this.roster.gathering = false;
    if (this.roster.isDue(this.load)) this.claims.nudge();
    const before = this.loopUse;
    this.loopUse = performance.eventLoopUtilization();
    this.gate.tick(this.tidied.busyLanes, performance.eventLoopUtilization(this.loopUse, before).utilization);
  }
}
