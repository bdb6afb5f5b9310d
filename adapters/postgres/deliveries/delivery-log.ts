import type { DeliveryDetail } from '../../../domain/deliveries/delivery.ts';
import type { DeliveryLog } from '../../../ports/deliveries.ts';
import type { Database, Sql } from '../database.ts';
import { ATTEMPT_LIST, attemptColumns, INSERT_ATTEMPTS } from './attempts.ts';
import { listDeliveries } from './list.ts';
import { selectDeliveries } from './select-deliveries.ts';
import { tallyDeliveries } from './tally.ts';

/** One statement, so that the status and the attempts are of the same moment. */
export async function findDelivery(sql: Sql, id: string, eventId: string): Promise<DeliveryDetail | null> {
  const [delivery] = await sql.rows<DeliveryDetail>(
    `select *, (select body from webhooks.events where id = :eventId) as body, (${ATTEMPT_LIST}) as attempts
     from (${selectDeliveries('select :id::uuid as destination_id, :eventId::text as event_id')}) as found`,
    { id, eventId },
  );
  return delivery ?? null;
}

export function postgresDeliveryLog(db: Database): DeliveryLog {
  return {
    list: ({ id }, query) => db.transaction((sql) => listDeliveries(sql, id, query)),

    find: ({ id }, eventId) => db.transaction((sql) => findDelivery(sql, id, eventId)),

    tally: ({ id }, range, starts) => db.transaction((sql) => tallyDeliveries(sql, id, range, starts)),

    async usage(communityId, month): Promise<number> {
      const [row] = await db.rows<{ delivered: number }>(
        'select delivered::float8 from webhooks.usage where community_id = :communityId and month = :month',
        { communityId, month },
      );
      return row?.delivered ?? 0;
    },

    async addTest({ id: destinationId, communityId, url, fixedIps }, message, attempt): Promise<void> {
      const delivered = attempt.verdict === 'delivered';
      const attempts = attemptColumns([
        { delivery: { destinationId, eventId: message.id }, attempt, delivered, spent: 1 },
      ]);
      await db.rows(
        `with event as (
           insert into webhooks.events (id, community_id, type, body, is_test, review_at)
           values (:id, :communityId, :type, :body, :isTest, webhooks.instant(:at))
         ), delivery as (
           insert into webhooks.deliveries (destination_id, event_id, event_type, ended, recoverable, route_id)
           select :destinationId, :id, :type, :ended, false, max(id) from webhooks.routes
           where destination_id = :destinationId and url = :url and fixed_ips = :fixedIps
         ) ${INSERT_ATTEMPTS}`,
        {
          ...message,
          destinationId,
          communityId,
          url,
          fixedIps,
          ...attempts,
          at: attempt.at,
          ended: delivered ? null : 'FAILED',
        },
      );
    },
  };
}
