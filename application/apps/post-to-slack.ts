import { WORKFLOW_POST, type WorkflowPost } from '../../domain/apps/app.ts';
import { installationAmong } from '../../domain/apps/installation.ts';
import type { JudgedAttempt } from '../../domain/deliveries/attempt.ts';
import { OwnFault } from '../../domain/deliveries/reply.ts';
import { type Consequences, consequencesOf } from '../../domain/destinations/consequences.ts';
import type { Destination } from '../../domain/destinations/destination.ts';
import { disabled, failed } from '../../domain/destinations/health.ts';
import { conflict, Refusal } from '../../domain/refusal.ts';
import type { Destinations } from '../../ports/destinations.ts';
import type { NewEventId } from '../../ports/ids.ts';
import { type AttemptPorts, attemptNow } from '../deliveries/attempt.ts';
import { followUp, type FollowUpPorts } from '../deliveries/upkeep.ts';

export interface SlackPostPorts extends AttemptPorts, FollowUpPorts {
  readonly destinations: Destinations;
  readonly newEventId: NewEventId;
}

function notActive(): Refusal {
  return conflict('slack_not_active', "The community's Slack app is not installed, or is switched off");
}

/** A community may use Slack for little but its workflows, and its admins must still hear that the channel is gone. */
async function disable(ports: SlackPostPorts, slack: Destination, attempt: JudgedAttempt): Promise<void> {
  const now = ports.clock.now();
  let consequences: Consequences = {};
  const saved = await ports.destinations.revise(slack.communityId, (all) => {
    const current = all.find(({ id }) => id === slack.id);
    if (!current) throw notActive();
    if (current.url !== slack.url || current.status !== 'ACTIVE') return { destination: current };
    const lastError = { statusCode: attempt.statusCode, code: attempt.error?.code ?? null };
    const destination = { ...disabled(failed(current, now, lastError), 'gone'), updatedAt: now };
    consequences = consequencesOf(destination, 'gone', now);
    return { destination, ...consequences };
  });
  followUp(ports, saved, consequences);
}

/**
 * Posts a workflow's text, already escaped for Slack, now and once: the engine decides whether to try again.
 * It is no delivery and is not stored, since it holds the run's variables.
 */
export async function postToSlack(
  ports: SlackPostPorts,
  communityId: string,
  text: string,
  runId: string,
): Promise<{ ok: boolean; attempt: JudgedAttempt }> {
  const slack = installationAmong(await ports.destinations.list(communityId), 'slack');
  if (slack?.status !== 'ACTIVE') throw notActive();
  const body = JSON.stringify({ data: { text, runId } satisfies WorkflowPost });
  const message = { id: ports.newEventId(ports.clock.now()), type: WORKFLOW_POST, body, isTest: false };
  const attempt = await attemptNow(ports, slack, message);
  if (attempt instanceof OwnFault)
    throw new Refusal('unavailable', `Cannot post to Slack: ${attempt.message}`, { code: attempt.code });
  if (attempt.verdict === 'gone') await disable(ports, slack, attempt);
  return { ok: attempt.verdict === 'delivered', attempt };
}
