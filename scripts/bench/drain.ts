import type { ChildProcess } from 'node:child_process';
import type { LocalSettings } from '../local/settings.ts';
import { startChild } from './child.ts';
import { inRounds, type Round } from './figures.ts';
import { type BenchDatabase, type Lab, until } from './lab.ts';
import type { RivalOrder } from './rival-process.ts';
import { openSeeder, type SeededWebhook, type Seeder, seedRival } from './seed.ts';
import { type SinkAnswer, verifySamples } from './sink.ts';
import { cpuSeconds, peakMemory, serverCpuSeconds } from './usage.ts';

export const CONTENDERS = {
  ours: 'this service',
  jobs: 'a job per delivery',
  batched: 'a job per delivery, attempts batched',
  bare: 'bare signed POSTs',
} as const;

export type Contender = keyof typeof CONTENDERS;

export interface Drain {
  /** How many deliveries to time. With `partial`, more than these are waiting. */
  readonly count: number;
  readonly partial?: boolean;
  /** Deliveries that go first and are not timed, so that the compiler has done its work and connections are open. */
  readonly warmUp?: number;
  readonly rivals: readonly Exclude<Contender, 'ours'>[];
  readonly workers?: number;
  readonly settings?: LocalSettings;
  /** Leaves the planner with the statistics that `seed` made, if any. */
  readonly unanalysed?: boolean;
  seed(seeder: Seeder, database: BenchDatabase): Promise<SeededWebhook[]>;
  /** Runs before and after our worker starts. */
  before?(database: BenchDatabase): Promise<() => void>;
  after?(database: BenchDatabase, webhooks: readonly SeededWebhook[]): Promise<void>;
}

async function startSenders(
  lab: Lab,
  drain: Drain,
  who: Contender,
  database: BenchDatabase,
  webhooks: readonly SeededWebhook[],
): Promise<{ process: ChildProcess; idleCpu: number; stop(): Promise<unknown> }[]> {
  if (who === 'ours') {
    const start = async (): ReturnType<Lab['start']> =>
      lab.start('worker', { ...database.settings, ...drain.settings });
    const workers = await Promise.all(Array.from({ length: drain.workers ?? 1 }, start));
    const senders = workers.map((worker) => ({ ...worker, idleCpu: cpuSeconds(worker.process.pid) }));
    await drain.after?.(database, webhooks);
    return senders;
  }
  const rival = await startChild<RivalOrder, object>(new URL('rival-process.ts', import.meta.url));
  await rival.ask({
    mode: who,
    databaseUrl: database.url,
    proxyUrl: drain.settings?.EGRESS_PROXY_URL,
    webhooks,
  });
  return [{ ...rival, idleCpu: cpuSeconds(rival.process.pid) }];
}

/** From the first timed arrival until the last attempt is stored. Each contender is a new process on a new copy of the data. */
async function time(
  lab: Lab,
  drain: Drain,
  who: Contender,
  template: BenchDatabase,
  webhooks: readonly SeededWebhook[],
): Promise<Round> {
  const { sink } = lab;
  const database = await lab.createDatabase(template);
  const one = async (text: string): Promise<number> =>
    Number((await database.pool.query<{ n: string }>(text)).rows[0]?.n);
  const release = await drain.before?.(database);
  await sink.ask('reset');
  const serverCpu = async (): Promise<number> => serverCpuSeconds(await one('select pg_backend_pid() as n'));
  const arrivals = async (count: number): Promise<SinkAnswer> => {
    await until('every delivery to arrive', async () => (await sink.ask('count')).distinct >= count, 20);
    return sink.ask('count');
  };
  const serverCpuIdle = await serverCpu();
  const senders = await startSenders(lab, drain, who, database, webhooks);
  const senderCpu = (): number =>
    senders.reduce((sum, { process, idleCpu }) => sum + cpuSeconds(process.pid) - idleCpu, 0);
  const warm = drain.warmUp ? await arrivals(drain.warmUp) : undefined;
  const [senderCpuBefore, serverCpuBefore] = warm ? [senderCpu(), await serverCpu()] : [0, serverCpuIdle];

  const total = (drain.warmUp ?? 0) + drain.count;
  const arrived = await arrivals(total);
  const table = who === 'ours' ? 'webhooks.attempts' : 'rival_attempts';
  let end = arrived.lastAt;
  if (who !== 'bare' && !drain.partial) {
    await until(
      'every attempt to be stored',
      async () => ((end = Date.now()), (await one(`select count(*) as n from ${table}`)) >= total),
      5,
    );
  }
  const timed = arrived.distinct - (warm?.distinct ?? 0);
  const perDelivery = 1e6 / timed;
  const name = CONTENDERS[who];
  const round = {
    [`${name}: deliveries a second`]: (timed / (end - (warm?.lastAt ?? arrived.firstAt))) * 1000,
    [`${name}: sender's CPU, µs each`]: (senderCpu() - senderCpuBefore) * perDelivery,
    ...(who !== 'bare' && {
      [`${name}: database's CPU, µs each`]: ((await serverCpu()) - serverCpuBefore) * perDelivery,
    }),
    ...(who === 'ours' && {
      [`${name}: connections`]: arrived.connections,
      [`${name}: peak memory, MB`]: Math.max(...senders.map(({ process }) => peakMemory(process.pid))),
    }),
  };

  await Promise.all(senders.map((sender) => sender.stop()));
  const seen = await sink.ask('report');
  verifySamples(seen, (path) => webhooks.find(({ url }) => url.endsWith(`/${path}`))?.secret);
  if (who === 'ours' && seen.requests > seen.distinct)
    throw new Error(`${seen.requests - seen.distinct} deliveries were repeated`);
  release?.();
  await database.drop();
  return round;
}

export async function measureDrain(lab: Lab, drain: Drain): Promise<Round[]> {
  const template = await lab.createDatabase();
  const seeder = await openSeeder(template);
  const webhooks = await drain.seed(seeder, template);
  if (drain.rivals.length > 0) await seedRival(template, seeder);
  if (!drain.unanalysed) await template.pool.query('vacuum analyze');
  await Promise.all([seeder.core.close(), template.close()]);

  const contenders: Contender[] = ['ours', ...drain.rivals];
  const rounds = await inRounds(lab.rounds, async (index) => {
    const round: Record<string, number> = {};
    // The order turns, so that none always follows the same other.
    const turn = index % contenders.length;
    for (const who of [...contenders.slice(turn), ...contenders.slice(0, turn)]) {
      Object.assign(round, await time(lab, drain, who, template, webhooks));
    }
    const rate = (who: Contender): number => round[`${CONTENDERS[who]}: deliveries a second`] ?? NaN;
    for (const who of drain.rivals) round[`ratio to ${CONTENDERS[who]}`] = rate('ours') / rate(who);
    return round;
  });
  await template.drop();
  return rounds;
}
