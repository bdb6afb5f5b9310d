import type { Connections } from '../../../ports/egress.ts';
import type { Lane } from './lane.ts';

const BURST = 16;
const PER_TICK = { busy: 3, idle: 8 };
/** A further connection that may well add no speed counts as this many, and so comes slowly. */
const DOUBTFUL = 4;

/** An allowance of new connections. A handshake costs as much as fifty requests, so a burst of them stalls everyone. */
export class Openings {
  private left = BURST;
  private idle = false;

  /** `idle` when the processor has time to spare. */
  tick(idle: boolean): void {
    this.idle = idle;
    this.left = Math.min(BURST, this.left + PER_TICK[idle ? 'idle' : 'busy']);
  }

  giveBack(): void {
    this.left = Math.min(BURST, this.left + 1);
  }

  /** For a lane that has found no free connection. The less it needs one, the more it must leave for others. */
  take(lane: Lane, connections: Connections, now: number): boolean {
    if (connections === 'none') return this.spend(1, 0);
    if (lane.isUrgent(now)) return this.spend(1, lane.flying === 0 ? 0 : BURST / 4);
    const heldBack = lane.isHeldBack(now);
    const addsSpeed = this.idle && (lane.untried ? heldBack : lane.slow);
    const reserve = heldBack && lane.flying === 0 ? 0 : BURST / 2;
    return (this.idle || heldBack) && this.spend(addsSpeed ? 1 : DOUBTFUL, reserve);
  }

  private spend(cost: number, reserve: number): boolean {
    if (this.left <= reserve) return false;
    this.left -= cost;
    return true;
  }
}
