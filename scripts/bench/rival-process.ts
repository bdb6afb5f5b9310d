import { Logger, run } from 'graphile-worker';
import pg from 'pg';
import { ATTEMPT_TIMEOUT, REPLY_BYTES_KEPT } from '../../domain/deliveries/attempt.ts';
import { parseCidrs, parsePorts } from '../../domain/webhooks/address-rule.ts';
import { signer } from '../../adapters/crypto/signer.ts';
import { createEgress } from '../../adapters/egress/egress.ts';
import { createLog } from '../../adapters/telemetry/log.ts';
import type { Sign } from '../../ports/signer.ts';
import { answerParent } from './child.ts';

// The senders that we compare with. They get our own HTTP client and signer, keep their keys in memory, and never ask
// whether a webhook is still on: every choice here is the one that makes them faster.

export interface RivalOrder {
  /** `jobs` stores each attempt from its job; `batched` gathers them into one statement; `bare` has no database. */
  readonly mode: 'jobs' | 'batched' | 'bare';
  readonly databaseUrl: string;
  readonly proxyUrl: string | undefined;
  readonly webhooks: readonly { readonly id: string; readonly url: string; readonly secret: string }[];
}

interface Job {
  readonly webhook: string;
  readonly id: string;
  readonly body: string;
}

type Attempt = [
  webhook: string,
  event: string,
  status: number | null,
  durationMs: number,
  body: string | null,
];

/** The best of a sweep on two cores. Like ours, they gain from few connections, to the receiver and to the database. */
const TUNING = {
  jobs: { concurrency: 48, poolSize: 12 },
  batched: { concurrency: 64, poolSize: 4 },
  bare: { concurrency: 16, poolSize: 1 },
};
const COLUMNS = 'insert into rival_attempts (webhook_id, event_id, status_code, duration_ms, response_body)';

function sender({ webhooks, proxyUrl }: RivalOrder): (job: Job) => Promise<Attempt> {
  const egress = createEgress({
    rule: { cidrs: parseCidrs('127.0.0.0/8,::1/128'), ports: parsePorts('1024-65535') },
    proxyUrl,
  });
  const targets = new Map(
    webhooks.map(({ id, url, secret }) => [id, { url, sign: signer.withSecrets([secret]) }]),
  );
  return async ({ webhook, id, body: text }) => {
    const body = Buffer.from(text);
    const { url, sign } = targets.get(webhook) as { url: string; sign: Sign };
    const at = Date.now();
    const headers = sign(id, at, body);
    headers['content-type'] = 'application/json; charset=utf-8';
    headers['user-agent'] = 'Memberfy-Webhooks/1';
    const via = proxyUrl ? 'proxy' : 'direct';
    const reply = await egress.send({
      method: 'POST',
      url,
      headers,
      body,
      via,
      timeoutMs: ATTEMPT_TIMEOUT,
      keepBytes: REPLY_BYTES_KEPT,
    });
    return reply.answered
      ? [webhook, id, reply.statusCode, Date.now() - at, reply.body]
      : [webhook, id, null, Date.now() - at, null];
  };
}

/** Each caller waits for the statement that holds its attempt, and two statements run at a time. */
function inBatches(pool: pg.Pool): (attempt: Attempt) => Promise<unknown> {
  let open: { attempts: Attempt[]; stored: Promise<unknown> } | undefined;
  const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];
  const text = `${COLUMNS} select (a->>0)::uuid, a->>1, (a->>2)::int, (a->>3)::int, a->>4 from jsonb_array_elements($1) a`;
  return (attempt) => {
    if (!open) {
      const attempts: Attempt[] = [];
      const turn = Promise.all([lanes.shift(), new Promise(setImmediate)]);
      const stored = turn.then(() => {
        open = undefined;
        return pool.query({ name: 'attempts', text, values: [JSON.stringify(attempts)] });
      });
      lanes.push(stored);
      open = { attempts, stored };
    }
    open.attempts.push(attempt);
    return open.stored;
  };
}

async function runJobs(order: RivalOrder, pool: pg.Pool): Promise<void> {
  const send = sender(order);
  const log = createLog('info');
  const one = (values: Attempt): Promise<unknown> =>
    pool.query({ name: 'attempt', text: `${COLUMNS} values ($1, $2, $3, $4, $5)`, values });
  const store = order.mode === 'batched' ? inBatches(pool) : one;
  async function deliver(payload: unknown): Promise<void> {
    const attempt = await send(payload as Job);
    const [destinationId, eventId, statusCode, durationMs] = attempt;
    log.info({ destinationId, eventId, statusCode, durationMs }, 'attempt');
    await store(attempt);
    if (statusCode !== 200) throw new Error('Not delivered');
  }
  await run({
    connectionString: order.databaseUrl,
    schema: 'rival_jobs',
    concurrency: TUNING[order.mode].concurrency,
    logger: new Logger(() => () => {}),
    taskList: { deliver },
    parsedCronItems: [],
    preset: {
      worker: {
        localQueue: { size: 2000 },
        completeJobBatchDelay: 50,
        failJobBatchDelay: 50,
      },
    },
  });
}

async function runBare(order: RivalOrder, pool: pg.Pool): Promise<void> {
  const { rows } = await pool.query<{ payload: Job }>(
    'select payload from rival_jobs._private_jobs order by id desc',
  );
  const send = sender(order);
  async function work(): Promise<void> {
    for (let row = rows.pop(); row; row = rows.pop()) await send(row.payload);
  }
  void Promise.all(Array.from({ length: TUNING.bare.concurrency }, work));
}

answerParent<RivalOrder, void>((order) => {
  const pool = new pg.Pool({ connectionString: order.databaseUrl, max: TUNING[order.mode].poolSize });
  return order.mode === 'bare' ? runBare(order, pool) : runJobs(order, pool);
});
