import { setTimeout as sleep } from 'node:timers/promises';
import { type Folded, foldResults, type Result } from '../../../domain/deliveries/fold.ts';
import { Refusal } from '../../../domain/refusal.ts';
import type { Metrics } from '../../../ports/metrics.ts';
import type { Lease, Queue } from '../../../ports/queue.ts';
import { type Loop, startLoop, UNTIL_WOKEN } from '../../loop.ts';
import { followUp, type FollowUpPorts } from '../upkeep.ts';

export interface RecorderPorts extends FollowUpPorts {
  readonly queue: Queue;
  readonly metrics: Metrics;
}

/** Results gather this long, since one transaction costs as much as dozens of rows in it. */
const GATHER_MS = 20;
/** In a steady flow they gather longer, up to a full batch. */
const FLOW = { results: 4, gatherMs: 120 };
const BATCH = 1024;

type Stored = (results: readonly Result<Lease>[], folds: readonly Folded<Lease>[]) => void;

/** Stores results in batches, and keeps them until the database takes them. */
export class Recorder {
  private readonly results: Result<Lease>[] = [];
  private readonly ports: RecorderPorts;
  private readonly stored: Stored;
  private readonly loop: Loop;

  constructor(ports: RecorderPorts, stored: Stored) {
    this.ports = ports;
    this.stored = stored;
    this.loop = startLoop('record', ports.log, () => this.flush());
  }

  get unrecorded(): number {
    return this.results.length;
  }

  add(result: Result<Lease>): void {
    this.results.push(result);
    this.loop.nudge();
  }

  stop(): Promise<void> {
    return this.loop.stop();
  }

  private isWorthGathering(waited: number): boolean {
    const { length } = this.results;
    return length < BATCH && waited < (length >= FLOW.results ? FLOW.gatherMs : GATHER_MS);
  }

  private async flush(): Promise<number> {
    if (this.results.length === 0) return UNTIL_WOKEN;
    for (let waited = 0; this.isWorthGathering(waited); waited += GATHER_MS) await sleep(GATHER_MS);
    const batch = this.results.slice(0, BATCH);
    const folds = await this.store(batch);
    this.results.splice(0, batch.length);
    this.stored(batch, folds);
    return 0;
  }

  /** While the database is away this throws, and the batch stays. Any other error is narrowed down to its row. */
  private async store(batch: readonly Result<Lease>[]): Promise<Folded<Lease>[]> {
    const { queue, policy, clock, log, metrics } = this.ports;
    const now = clock.now();
    try {
      const folds = await queue.record(batch, now, (standing, results) =>
        foldResults(standing, results, policy, now),
      );
      for (const fold of folds) this.schedule(fold);
      return folds;
    } catch (err) {
      if (err instanceof Refusal && err.kind === 'unavailable') throw err;
      if (batch.length > 1) {
        const half = batch.length >> 1;
        return [...(await this.store(batch.slice(0, half))), ...(await this.store(batch.slice(half)))];
      }
      // Its lease runs out, and it is sent again.
      log.error({ eventId: batch[0]?.delivery.eventId, err }, 'a result could not be stored');
      metrics.ownFault('result_not_stored');
      return [];
    }
  }

  private schedule(fold: Folded<Lease>): void {
    for (const { step } of fold.steps) {
      if (step.status === 'PENDING' && step.dueAt !== null)
        this.ports.scheduler.runAt('wake_retries', step.dueAt);
    }
    followUp(this.ports, fold.standing, fold);
  }
}
