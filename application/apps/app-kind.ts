import type { Config, Content } from '../../domain/apps/app.ts';
import { contactIn } from '../../domain/apps/contact.ts';
import { excerptOf } from '../../domain/apps/excerpt.ts';
import { accepts } from '../../domain/apps/installation.ts';
import {
  type Meaning,
  rateLimited,
  refused,
  unavailable,
  type VendorReply,
} from '../../domain/apps/meaning.ts';
import { ATTEMPT_TIMEOUT, type Outcome } from '../../domain/deliveries/attempt.ts';
import type { Recipient } from '../../domain/destinations/destination.ts';
import type { Locale } from '../../domain/locale.ts';
import { notFound } from '../../domain/refusal.ts';
import { type Instant, MINUTE } from '../../domain/time.ts';
import type { App } from '../../ports/apps.ts';
import type { DestinationKind, Send } from '../../ports/destination-kind.ts';
import type { Destinations } from '../../ports/destinations.ts';
import type { Directory } from '../../ports/directory.ts';
import type { Vault } from '../../ports/vault.ts';
import { callVendor, type VendorPorts } from './call-vendor.ts';
import { openConfig, withConfig } from './stored-config.ts';

export interface AppKindPorts extends VendorPorts {
  readonly vault: Vault;
  readonly directory: Directory;
  readonly destinations: Destinations;
}

/** A success repeats the message, and must be read whole to be parsed. */
const REPLY_BYTES_READ = 128 * 1024;

function withoutReply({ verdict, error, waitMs = null }: Meaning): Outcome {
  return { verdict, error, retryAfterMs: waitMs, statusCode: null, responseBody: null, redirectTo: null };
}

/** Vendors quote the request in their errors, so the person's e-mail and phone are taken out with the secrets. */
function outcomeOf(
  meaning: Meaning,
  reply: VendorReply,
  secrets: readonly string[],
  content: Content,
): Outcome {
  const { email = '', phone = '' } = contactIn(content.data) ?? {};
  const body = meaning.summary ? JSON.stringify(meaning.summary) : reply.body;
  const responseBody = excerptOf(body, [...secrets, email, phone]);
  return { ...withoutReply(meaning), statusCode: reply.statusCode, responseBody };
}

/** The `url` stays, as it is the same destination under a new name. What an admin has saved meanwhile wins. */
async function amend(ports: AppKindPorts, app: App, recipient: Recipient, config: Config): Promise<void> {
  await ports.destinations.revise(recipient.communityId, (all) => {
    const current = all.find(({ id }) => id === recipient.id);
    if (!current) throw notFound('installation: it was removed during the attempt');
    if (current.url !== recipient.url) return { destination: current };
    return {
      destination: { ...withConfig(ports.vault, app, current, config), updatedAt: ports.clock.now() },
    };
  });
}

/** Until when each configuration, by its `url`, sends nothing: a success may say that the next request would get a 429. */
type Rests = Map<string, Instant>;

function open(ports: AppKindPorts, app: App, recipient: Recipient, rests: Rests): Send {
  const { vault, directory, clock } = ports;
  let config = openConfig(vault, recipient);
  let locale: Locale | undefined;

  async function exchange(content: Content, deadline: number, mayRepeat: boolean): Promise<Outcome> {
    const request = app.request(config, content);
    const headers = { ...request.headers, ...(content.isTest && { 'x-memberfy-test': 'true' }) };
    const limits = {
      timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())),
      keepBytes: REPLY_BYTES_READ,
    };
    const reply = await callVendor(ports, { ...request, headers }, limits);
    // The advice for a network error is for the owner of a server, and an admin can mend nothing at the vendor.
    if ('error' in reply) return withoutReply(unavailable(reply.error.message));
    const meaning = app.read(reply, content);
    if (!meaning.againWith || !mayRepeat) return outcomeOf(meaning, reply, app.secrets(config), content);
    if (Object.keys(meaning.againWith).length > 0) {
      config = { ...config, ...meaning.againWith };
      await amend(ports, app, recipient, config);
    }
    return exchange(content, deadline, false);
  }

  return async ({ type, body, isTest }) => {
    if (isTest && !accepts(app, type))
      return withoutReply(refused(`${app.name} takes only events with a member`));
    // Discord bans a sender's address for drawing too many 429s.
    const rest = (rests.get(recipient.url) ?? 0) - clock.now();
    if (rest > 0) return withoutReply(rateLimited(rest, `Not sent yet: ${app.name} has asked for a pause`));
    rests.delete(recipient.url);

    locale ??= (await directory.findCommunities([recipient.communityId]))[0]?.locale ?? 'pt';
    const { data } = JSON.parse(body) as Pick<Content, 'data'>;
    const content = { type: type as Content['type'], data, isTest, locale };
    const outcome = await exchange(content, performance.now() + ATTEMPT_TIMEOUT, true);
    if (outcome.verdict === 'delivered' && outcome.retryAfterMs !== null)
      rests.set(recipient.url, clock.now() + Math.min(outcome.retryAfterMs, MINUTE));
    return outcome;
  };
}

/** One request at a time: the vendors' rates allow little more, and it keeps two writes to one contact apart. */
export function appKind(ports: AppKindPorts, app: App): DestinationKind {
  const rests: Rests = new Map();
  return {
    name: app.name,
    maxConcurrency: 1,
    connectionsTo: () => 'none',
    open: (recipient) => open(ports, app, recipient, rests),
  };
}
