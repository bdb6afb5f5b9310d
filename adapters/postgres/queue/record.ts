import type { Folded, Result } from '../../../domain/deliveries/fold.ts';
import type { Standing } from '../../../domain/destinations/destination.ts';
import { type Instant, monthOf } from '../../../domain/time.ts';
import type { Lease, Queue } from '../../../ports/queue.ts';
import type { Sql } from '../database.ts';
import { attemptColumns, type AttemptRow, INSERT_ATTEMPTS } from '../deliveries/attempts.ts';
import { STANDING, WRITE_HEALTH } from '../destinations/columns.ts';
import { saveConsequences } from '../destinations/consequences.ts';

/** Usage goes in sorted, so that two workers cannot deadlock. */
const STORE = `
  with attempts as (${INSERT_ATTEMPTS}), health as (
    update webhooks.destinations d set (${WRITE_HEALTH.columns}) = (${WRITE_HEALTH.values})
    from json_to_recordset(:standings) as ${WRITE_HEALTH.record} where d.id = r.id
  )
  insert into webhooks.usage as stored (community_id, month, delivered)
  select community, :month, sum(count) from json_to_recordset(:usage) as u (community uuid, count int)
  group by community order by community
  on conflict (community_id, month) do update set delivered = stored.delivered + excluded.delivered`;

const PUT_BACK = `
  insert into webhooks.queue
    (destination_id, event_id, route_id, epoch, size, counted, started_at, attempts, throttles, faults, due_at, state)
  select "destinationId", "eventId", "routeId", epoch, size, counted, webhooks.instant("startedAt"), attempts, throttles, faults,
    webhooks.instant(coalesce("dueAt", :now)), (case when "dueAt" is null then 'ready' else 'waiting' end)::webhooks.queue_state
  from json_to_recordset(:rows) as r ("destinationId" uuid, "eventId" text, "routeId" bigint, epoch int, size int,
    counted bool, "startedAt" float8, attempts int, throttles int, faults int, "dueAt" float8)`;

const END = `
  update webhooks.deliveries d set ended = r.status, attempt_count = r.attempts
  from json_to_recordset(:rows) as r ("destinationId" uuid, "eventId" text, status text, attempts int)
  where d.destination_id = r."destinationId" and d.event_id = r."eventId"`;

/** Locks the destinations, then deletes the queue rows that still bear our tokens: that is the fence. */
async function fence(
  sql: Sql,
  results: readonly Result<Lease>[],
): Promise<{ standings: Standing[]; held: Set<number> }> {
  const leases = results.map(({ delivery }) => delivery);
  const ids = [...new Set(leases.map(({ destinationId }) => destinationId))];
  const standings = await sql.rows<Standing>(
    `select ${STANDING} from webhooks.destinations where id = any(:ids::uuid[]) order by id for no key update`,
    { ids },
  );
  const [deleted] = await sql.rows<{ tokens: number[] | null }>(
    `with gone as (
       delete from webhooks.queue where ctid = any(:places::tid[]) and lease = any(:tokens::bigint[]) returning lease
     ) select array_to_json(array(table gone)) as tokens`,
    {
      places: `{"${leases.map(({ place }) => place).join('","')}"}`,
      tokens: `{${leases.map(({ token }) => token).join()}}`,
    },
  );
  return { standings, held: new Set(deleted?.tokens) };
}

async function store(sql: Sql, folds: readonly Folded<Lease>[], now: Instant): Promise<void> {
  const [attempts, pending, ended]: [AttemptRow[], object[], object[]] = [[], [], []];
  for (const { steps } of folds) {
    for (const {
      result: { delivery, attempt },
      step,
    } of steps) {
      const { status, cycle } = step;
      if (typeof attempt === 'object')
        attempts.push({ delivery, attempt, delivered: status === 'SUCCEEDED', spent: cycle.attempts });
      if (status === 'SUCCEEDED') continue;
      const { destinationId, eventId, routeId, epoch, size, counted } = delivery;
      const { startedAt, throttles, faults } = cycle;
      const row = { destinationId, eventId, attempts: cycle.attempts };
      if (status === 'PENDING')
        pending.push({
          ...row,
          routeId,
          epoch,
          size,
          counted,
          startedAt,
          throttles,
          faults,
          dueAt: step.dueAt,
        });
      else ended.push({ ...row, status });
    }
  }
  if (pending.length > 0) await sql.rows(PUT_BACK, { now, rows: JSON.stringify(pending) });
  if (ended.length > 0) await sql.rows(END, { rows: JSON.stringify(ended) });
  for (const fold of folds) if (fold.notice) await saveConsequences(sql, fold.standing, fold);
  const usage = folds.flatMap(({ standing, usage: count }) =>
    count > 0 ? { community: standing.communityId, count } : [],
  );
  await sql.rows(STORE, {
    ...attemptColumns(attempts),
    standings: JSON.stringify(folds.map(({ standing }) => standing)),
    usage: JSON.stringify(usage),
    month: monthOf(now),
  });
}

export async function record(
  sql: Sql,
  ...[results, now, fold]: Parameters<Queue['record']>
): Promise<Folded<Lease>[]> {
  const { standings, held } = await fence(sql, results);
  const byDestination = new Map<string, Result<Lease>[]>(standings.map(({ id }) => [id, []]));
  for (const result of results) {
    if (held.delete(result.delivery.token)) byDestination.get(result.delivery.destinationId)?.push(result);
  }
  const folds = standings.map((standing) => fold(standing, byDestination.get(standing.id) ?? []));
  await store(sql, folds, now);
  return folds;
}
