import { idFloor } from '../../../domain/deliveries/ids.ts';
import type { Clock } from '../../../ports/clock.ts';
import type { Log } from '../../../ports/log.ts';
import type { Queue } from '../../../ports/queue.ts';
import type { Signal } from '../../../ports/signals.ts';
import { type Running, startLoop } from '../../loop.ts';
import { FRESH_FOR } from './roster.ts';

export interface ScoutPorts {
  readonly queue: Queue;
  readonly deliveriesReady: Signal;
  readonly clock: Clock;
  readonly log: Log;
}

const WALK_EVERY = 100;
const SWEEP_EVERY = 2000;

/**
 * Finds the destinations that have something to send: by name, from the signal that follows our own commits,
 * and by a walk of the queue, which also finds what a host's transaction or a dead worker left.
 */
export function startScout(
  { queue, deliveriesReady, clock, log }: ScoutPorts,
  found: (destinationId: string, fresh: boolean) => void,
): Running {
  const stopListening = deliveriesReady.listen((ids) => {
    for (const id of ids) found(id, true);
  });

  let from: string | null = null;
  const walk = startLoop('walk', log, async () => {
    const started = performance.now();
    const now = clock.now();
    const step = await queue.walk(from, now);
    const freshFrom = idFloor(now - FRESH_FOR);
    for (const { id, newest } of step.found) found(id, newest >= freshFrom);
    from = step.resumeFrom;
    // However long the queue, walking keeps one connection busy for a third of the time at most; in steps, a fifth.
    const took = performance.now() - started;
    return Math.min(1000, from === null ? Math.max(WALK_EVERY, 2 * took) : 4 * took);
  });

  const sweep = startLoop('sweep', log, async () => {
    const freed = await queue.freeExpiredLeases();
    if (freed > 0) log.warn({ freed }, 'leases ran out');
    return SWEEP_EVERY;
  });

  return {
    async stop(): Promise<void> {
      stopListening();
      await Promise.all([walk.stop(), sweep.stop()]);
    },
  };
}
