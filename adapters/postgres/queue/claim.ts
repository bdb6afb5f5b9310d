import type { Recipient } from '../../../domain/destinations/destination.ts';
import type { EventId } from '../../../domain/events/envelope.ts';
import type { Instant } from '../../../domain/time.ts';
import type { Message, Route } from '../../../ports/destination-kind.ts';
import { type Claim, type Lease, LEASE_MS, SMALL_BODY, type Want } from '../../../ports/queue.ts';
import { literal, type Sql } from '../database.ts';
import { RECIPIENT } from '../destinations/columns.ts';

/**
 * `maxPerSecond` is a bucket of tokens in one column: the time up to which they are spent. It holds 0.15 s of them
 * and one more, a little over the time between two walks. It is kept here because it must hold across workers.
 */
const SPENT_UNTIL = `greatest(paced_until, now() - (0.15 + 1.0 / max_per_second) * interval '1 s')`;
const TOKENS = `greatest(0, floor(date_part('epoch', now() - ${SPENT_UNTIL}) * max_per_second + 0.001))`;

/**
 * Each row gets a token of its own, so that its place can serve as a shortcut and need not be trusted.
 * Rows are sorted before their bodies are read, which leaves the last `order by` nothing to do.
 */
function leaseStatement(wants: readonly Want[], now: Instant): string {
  return `
    with wanted as materialized (
      select w.id, w.bytes, w.after, d.max_per_second is not null as paced,
        case when d.max_per_second is null then w.rows else coalesce((
          select least(w.rows, ${TOKENS})::int from webhooks.destinations where id = w.id for no key update skip locked
        ), 0) end as rows
      from json_to_recordset(${literal(JSON.stringify(wants))}) as w (id uuid, rows int, bytes int, after text),
        lateral (select max_per_second, paused_until from webhooks.destinations where id = w.id limit 1) as d
      where d.paused_until is null or d.paused_until <= webhooks.instant(${now})
    ), picked as (
      select q.ctid, q.size, w.bytes, sum(q.size) filter (where q.size > ${SMALL_BODY}) over (rows unbounded preceding) as total
      from wanted w, lateral (
        select ctid, size from webhooks.queue where state = 'ready' and destination_id = w.id and event_id > w.after
        order by event_id limit w.rows for update skip locked) as q
    ), leased as (
      update webhooks.queue
      set state = 'leased', lease = random() * 4e15, leased_until = now() + interval '${LEASE_MS} ms'
      where ctid = any(array(select ctid from picked where size <= ${SMALL_BODY} or total <= bytes))
      returning ctid as place, *
    ), paced as (
      update webhooks.destinations d
      set paced_until = ${SPENT_UNTIL} + (select count(*) from leased where destination_id = d.id) * interval '1 s' / max_per_second
      where id = any(array(select id from wanted where paced and rows > 0))
    )
    select concat_ws(' ', destination_id, event_id, place, lease, coalesce(route_id, 0), epoch, size, counted,
      webhooks.millis(started_at), attempts, throttles, faults, e.is_test, e.type) as facts, e.body
    from (select * from leased order by event_id) as l
      left join lateral (select type, is_test, body from webhooks.events where id = l.event_id limit 1) as e on true
    order by event_id`;
}

/** The facts come as one line of words, which costs both sides a third of what columns or JSON do. */
interface LeasedRow {
  readonly facts: string;
  readonly body: string | null;
}

type RecipientRow = Recipient & Route & { readonly routeId: number | null };

type Parcel = { lease: { -readonly [Field in keyof Lease]: Lease[Field] }; message: Message };

function parcelOf({ facts, body }: LeasedRow): Parcel {
  const [
    destinationId,
    id,
    place,
    token,
    routeId,
    epoch,
    size,
    counted,
    startedAt,
    attempts,
    throttles,
    faults,
    isTest,
    type,
  ] = facts.split(' ') as [string, EventId, string, ...string[]];
  const lease = {
    destinationId,
    eventId: id,
    place,
    token: Number(token),
    routeId: Number(routeId) || null,
    url: '',
    fixedIps: false,
    // With its payload gone, it is canceled like one of an older epoch.
    epoch: body === null ? -1 : Number(epoch),
    size: Number(size),
    counted: counted === 't',
    startedAt: Number(startedAt),
    attempts: Number(attempts),
    throttles: Number(throttles),
    faults: Number(faults),
  };
  return { lease, message: { id, type: type ?? '', isTest: isTest === 't', body: body ?? '' } };
}

/** For deliveries that were created before their webhook's URL or proxy choice changed. */
async function giveOlderRoutes(sql: Sql, parcels: readonly Parcel[]): Promise<void> {
  const routes = await sql.rows<Route & { id: number }>(
    'select id::float8, url, fixed_ips as "fixedIps" from webhooks.routes where id = any(:ids::bigint[])',
    { ids: [...new Set(parcels.map(({ lease }) => lease.routeId))] },
  );
  const byId = new Map<number | null, Route>(routes.map(({ id, ...route }) => [id, route]));
  for (const { lease } of parcels) Object.assign(lease, byId.get(lease.routeId) ?? { epoch: -1 });
}

export async function claim(sql: Sql, wants: readonly Want[], now: Instant): Promise<Claim[]> {
  const [, rows, recipients] = await sql.script<[unknown[], LeasedRow[], RecipientRow[]]>(
    // A lease that a crash of the database loses only means one more send, so it need not wait for the disk.
    'set local synchronous_commit = off',
    leaseStatement(wants, now),
    `select ${RECIPIENT}, fixed_ips as "fixedIps", route_id::float8 as "routeId" from webhooks.destinations
     where id = any(${literal(wants.map(({ id }) => id))}::uuid[])`,
  );
  const claims = new Map(
    recipients.map((recipient) => [recipient.id, { recipient, parcels: [] as Parcel[] }]),
  );
  const onOlderRoutes: Parcel[] = [];
  for (const parcel of rows.map(parcelOf)) {
    const { lease } = parcel;
    const found = claims.get(lease.destinationId);
    if (!found) continue;
    const { id, url, fixedIps, routeId } = found.recipient;
    // The recipient's own strings, which later look-ups need not hash again.
    lease.destinationId = id;
    lease.url = url;
    lease.fixedIps = fixedIps;
    if (lease.routeId !== routeId) onOlderRoutes.push(parcel);
    found.parcels.push(parcel);
  }
  if (onOlderRoutes.length > 0) await giveOlderRoutes(sql, onOlderRoutes);
  return [...claims.values()];
}
