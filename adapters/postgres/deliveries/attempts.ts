import type { Attempt } from '../../../domain/deliveries/attempt.ts';
import type { Bindings } from '../database.ts';
import { attemptsWhere } from './select-deliveries.ts';

/** Only a receiver that answers 429 for days comes near it. */
const MOST_SHOWN = 1000;

export interface AttemptRow {
  readonly delivery: { readonly destinationId: string; readonly eventId: string };
  readonly attempt: Attempt;
  /** Whether this attempt made the delivery succeed. */
  readonly delivered: boolean;
  /** The cycle's attempts, with this one. */
  readonly spent: number;
}

/** Takes the bindings that `attemptColumns` makes. */
export const INSERT_ATTEMPTS = `
  insert into webhooks.attempts
    (destination_id, event_id, delivered, spent, at, duration_ms, status_code, response_body, error_code, error_message, redirect_to)
  select d, e, ok, n, webhooks.instant(at), ms, status, body, rest::json ->> 0, rest::json ->> 1, rest::json ->> 2
  from rows from (
    unnest(:destinationIds::uuid[]), unnest(:eventIds::text[]), unnest(:delivered::bool[]), unnest(:spent::int[]),
    unnest(:times::float8[]), unnest(:durations::int[]), unnest(:statuses::int[]),
    json_array_elements_text(:bodies), json_array_elements_text(:mishaps)
  ) as a (d, e, ok, n, at, ms, status, body, rest)`;

/** A list for each column costs both sides less than an object for each row. Only JSON carries outside text. */
export function attemptColumns(rows: readonly AttemptRow[]): Bindings {
  const list = (value: (row: AttemptRow) => string | number | boolean): string =>
    `{${rows.map(value).join()}}`;
  const json = (value: (attempt: Attempt) => unknown): string =>
    JSON.stringify(rows.map(({ attempt }) => value(attempt)));
  return {
    destinationIds: list(({ delivery }) => delivery.destinationId),
    eventIds: list(({ delivery }) => delivery.eventId),
    delivered: list(({ delivered }) => delivered),
    spent: list(({ spent }) => spent),
    times: list(({ attempt }) => attempt.at),
    durations: list(({ attempt }) => attempt.durationMs),
    statuses: list(({ attempt }) => attempt.statusCode ?? 'null'),
    bodies: json(({ responseBody }) => responseBody),
    mishaps: json(({ error, redirectTo }) =>
      error || redirectTo ? [error?.code, error?.message, redirectTo] : null,
    ),
  };
}

/** The attempts of the delivery `:id`, `:eventId` as a JSON list, oldest first. */
export const ATTEMPT_LIST = `
  select coalesce(json_agg(latest order by at), '[]') from (
    select webhooks.millis(at) as at, duration_ms as "durationMs", status_code as "statusCode",
      response_body as "responseBody", redirect_to as "redirectTo",
      case when error_code is not null then json_build_object('code', error_code, 'message', error_message) end as error
    from (${attemptsWhere('destination_id = :id and event_id = :eventId', '*')}) as attempts
    order by attempts.at desc limit ${MOST_SHOWN}) as latest`;
