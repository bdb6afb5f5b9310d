import type { Connections } from '../../ports/egress.ts';
import { Connection } from './connection.ts';
import type { Dialer } from './dialer.ts';
import type { Route } from './target.ts';

const MOST_IDLE = 2048;

/** The connections of one route. It is forgotten with the last of them. */
interface Group {
  readonly key: string;
  readonly idle: Pooled[];
  size: number;
}

export interface Pooled {
  readonly connection: Connection;
  readonly group: Group;
  /** When it fell idle, counted in releases; 0 while it is in use. */
  idleSince: number;
}

/**
 * A stack of idle connections for each route. undici's own pool looks through all of an origin's
 * connections for a free one, so each request would pay for every socket that hangs there.
 */
export class Pool {
  readonly #dialer: Dialer;
  readonly #mostIdle: number;
  readonly #groups = new Map<string, Group>();
  readonly #all = new Set<Pooled>();
  #idleCount = 0;
  #releases = 0;

  constructor(dialer: Dialer, mostIdle: number = MOST_IDLE) {
    this.#dialer = dialer;
    this.#mostIdle = mostIdle;
  }

  connectionsTo(route: Route): Connections {
    const group = this.#groups.get(route.key);
    if (!group) return 'none';
    return group.idle.length > 0 ? 'free' : 'busy';
  }

  /** The connection used last, so that those which a burst left over can time out. */
  take(route: Route): Pooled {
    const pooled = this.#groups.get(route.key)?.idle.pop();
    if (!pooled) return this.open(route);
    pooled.idleSince = 0;
    this.#idleCount--;
    return pooled;
  }

  open(route: Route): Pooled {
    const group = this.#groups.get(route.key) ?? { key: route.key, idle: [], size: 0 };
    if (group.size++ === 0) this.#groups.set(route.key, group);
    const pooled: Pooled = { connection: new Connection(route, this.#dialer), group, idleSince: 0 };
    this.#all.add(pooled);
    pooled.connection.client.on('disconnect', () => {
      if (pooled.idleSince > 0) this.discard(pooled);
    });
    return pooled;
  }

  release(pooled: Pooled): void {
    if (!this.#all.has(pooled)) return;
    pooled.idleSince = ++this.#releases;
    pooled.group.idle.push(pooled);
    if (++this.#idleCount > this.#mostIdle) this.#trim();
  }

  discard(pooled: Pooled): void {
    if (!this.#all.delete(pooled)) return;
    const { group } = pooled;
    if (pooled.idleSince > 0) {
      group.idle.splice(group.idle.indexOf(pooled), 1);
      this.#idleCount--;
    }
    if (--group.size === 0) this.#groups.delete(group.key);
    // Later, because this may be called from inside undici's parser or its queue.
    queueMicrotask(() => void pooled.connection.destroy());
  }

  /** Fails every request in flight with `reason`. */
  async close(reason: Error): Promise<void> {
    await Promise.all([...this.#all].map(({ connection }) => connection.destroy(reason)));
  }

  /** Closes the longest idle, an eighth at a time, so that the sort is rare. */
  #trim(): void {
    const idle = [...this.#all].filter((pooled) => pooled.idleSince > 0);
    idle.sort((a, b) => a.idleSince - b.idleSince);
    for (const pooled of idle.slice(0, Math.ceil(idle.length / 8))) this.discard(pooled);
  }
}
