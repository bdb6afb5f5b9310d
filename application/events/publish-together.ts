import { Refusal } from '../../domain/refusal.ts';
import { atMost } from '../loop.ts';
import { type Candidate, candidateOf, publish, type PublishPorts, type Receipt } from './publish.ts';

const LARGEST_GROUP = 60;
/** A group that takes longer is waiting for something, and the next goes without waiting for it. */
const PATIENCE_MS = 25;

interface Call {
  readonly candidate: Candidate;
  readonly settle: (receipt: Receipt) => void;
  readonly fail: (error: unknown) => void;
}

/**
 * Publishes single events. Those that come while others are being stored share the next statements and commit,
 * which is most of what one costs. Each caller gets the answer that it would have got alone.
 */
export function publishingTogether(ports: PublishPorts): (input: unknown) => Promise<Receipt> {
  const calls: Call[] = [];
  let storing = false;

  async function store(group: readonly Call[]): Promise<void> {
    try {
      const candidates = group.map(({ candidate }) => candidate);
      const receipts = await publish(ports, candidates, { impatient: group.length > 1 });
      for (const [index, { settle }] of group.entries()) settle(receipts[index] as Receipt);
    } catch (error) {
      // When the database went away, the commit may have happened. Any other failure is narrowed down to its event.
      if (group.length === 1 || (error instanceof Refusal && error.kind === 'unavailable')) {
        for (const { fail } of group) fail(error);
        return;
      }
      const half = group.length >> 1;
      await Promise.all([store(group.slice(0, half)), store(group.slice(half))]);
    }
  }

  async function storeAll(): Promise<void> {
    storing = true;
    while (calls.length > 0) {
      const stored = store(calls.splice(0, LARGEST_GROUP));
      if (calls.length < LARGEST_GROUP) await atMost(PATIENCE_MS, stored);
    }
    storing = false;
  }

  return (input) =>
    new Promise((settle, fail) => {
      calls.push({ candidate: candidateOf(input, ''), settle, fail });
      if (!storing) void storeAll();
    });
}
