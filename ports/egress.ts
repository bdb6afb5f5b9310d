import type { NoAnswer, Reply } from '../domain/deliveries/reply.ts';

/**
 * `direct` and `proxy` lead to an address that a customer chose, so the address rule applies.
 * `operator` leads to one from our own settings (a vendor's origin, the workflow engine), where it does not.
 */
export type Via = 'direct' | 'proxy' | 'operator';

export interface OutboundRequest {
  readonly method: 'GET' | 'POST' | 'PATCH';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  readonly via: Via;
  /** One deadline over DNS, connect, TLS and response. */
  readonly timeoutMs: number;
  /** How much of the reply's body to read. */
  readonly keepBytes: number;
}

/** What a host has of ours: a connection that is free, only ones that are busy, or none. */
export type Connections = 'free' | 'busy' | 'none';

export interface Egress {
  /** Follows no redirect. Rejects only with an `OwnFault`. */
  send(request: OutboundRequest): Promise<Reply>;
  /** A request that is sent now costs a handshake unless this says `free`. */
  connectionsTo(url: string, via: Via): Connections;
  /** Resolves the URL's host and holds every address to the address rule, without connecting. */
  vet(url: string): Promise<NoAnswer['error'] | null>;
}
