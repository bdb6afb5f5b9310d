import type { Outcome } from '../domain/deliveries/attempt.ts';
import type { Recipient } from '../domain/destinations/destination.ts';
import type { EventId } from '../domain/events/envelope.ts';
import type { Connections } from './egress.ts';

export interface Message {
  readonly id: EventId;
  readonly type: string;
  /** The envelope, serialised once. */
  readonly body: string;
  readonly isTest: boolean;
}

export interface Route {
  readonly url: string;
  readonly fixedIps: boolean;
}

/** Ends within the attempt's deadline, and rejects only through a fault of ours. */
export type Send = (message: Message, route: Route) => Promise<Outcome>;

/** All that differs between a webhook and each app: the requests for an event, and what the replies mean. */
export interface DestinationKind {
  /** For people to read. */
  readonly name: string;
  readonly maxConcurrency: number;
  /** A kind that cannot tell says `none`, and its requests are paced as if each needed a handshake. */
  connectionsTo(route: Route): Connections;
  /** Decrypts once for many messages. May throw an `OwnFault`. */
  open(recipient: Recipient): Send;
}

export type DestinationKinds = Readonly<Record<string, DestinationKind>>;
