import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { test } from 'node:test';
import { BoundedCache } from '../../../adapters/egress/bounded-cache.ts';
import { firstToConnect } from '../../../adapters/egress/first-to-connect.ts';
import { Pool } from '../../../adapters/egress/pool.ts';
import { cachingResolver, createDnsClient, queryDns } from '../../../adapters/egress/resolver.ts';
import { createAuthority, localAuthority, selfSigned } from '../../../scripts/local/certificates.ts';
import { waitFor } from '../../support/wait.ts';
import { answering, egressFor, rawServerFor, receiverFor, ruleOf } from './setup.ts';

const resolvingTo = (...addresses) => ({ resolve: () => Promise.resolve(addresses) });

test('a delivery by name shows that name in SNI and Host', async (t) => {
  const receiver = await receiverFor(t, { host: 'CRM.receiver.test.' });
  assert.equal((await egressFor(t).post(receiver.url())).statusCode, 200);
  assert.equal(receiver.handshakes[0].name, 'crm.receiver.test');
  assert.equal(receiver.requests[0].headers.host, `crm.receiver.test.:${receiver.port}`);
});

test('localhost and IP literals need no look-up', async (t) => {
  const resolve = t.mock.fn();
  const [receiver, { post, vet }] = [await receiverFor(t), egressFor(t, { resolve })];
  for (const host of ['localhost', 'localhost.', '127.0.0.1', '2130706433']) {
    assert.equal((await post(`https://${host}:${receiver.port}/`)).statusCode, 200, host);
  }
  assert.equal(await vet('https://app.localhost/'), null);
  assert.equal(resolve.mock.callCount(), 0);
});

test('a connection is reused, also after a long body, and the next one resumes its TLS session', async (t) => {
  const receiver = await receiverFor(t, { respond: (_, res) => res.end('a'.repeat(3000)) });
  const { post } = egressFor(t);
  for (let i = 0; i < 3; i++) await post(receiver.url());
  receiver.respond = (_, res) => res.setHeader('connection', 'close').end();
  for (let i = 0; i < 2; i++) assert.equal((await post(receiver.url())).statusCode, 200);
  assert.deepEqual(
    receiver.handshakes.map(({ resumed }) => resumed),
    [false, true],
  );
});

test('a host has no connection, then a busy one, then a free one, until it closes that', async (t) => {
  const [receiver, { post, connectionsTo }] = [await receiverFor(t), egressFor(t)];
  const state = (via = 'direct') => connectionsTo(receiver.url('/another/path'), via);
  const [before, reply, during] = [state(), post(receiver.url()), state()];
  await reply;
  assert.deepEqual([before, during, state(), state('proxy')], ['none', 'busy', 'free', 'none']);
  receiver.server.closeAllConnections();
  await waitFor(() => state() === 'none');
});

test('a kept-alive socket that resets on reuse is retried once, at once', async (t) => {
  const [receiver, { post }] = [await receiverFor(t), egressFor(t)];
  await post(receiver.url());
  receiver.respond = (_, res) =>
    receiver.sockets.length === 1 ? receiver.sockets[0].resetAndDestroy() : res.end();
  assert.equal((await post(receiver.url())).statusCode, 200);

  receiver.respond = (_, res) => res.destroy();
  assert.equal((await post(receiver.url())).error.code, 'connection_reset');
  assert.equal(receiver.requests.length, 5);
});

test('a new socket that resets is not retried', async (t) => {
  const receiver = await receiverFor(t, { respond: (_, res) => res.destroy() });
  assert.equal((await egressFor(t).post(receiver.url())).error.code, 'connection_reset');
  assert.equal(receiver.requests.length, 1);
});

test('the second address is tried when the first is dead, and two dead ones name the cause', async (t) => {
  const { url } = await receiverFor(t);
  assert.equal((await egressFor(t, resolvingTo('127.0.0.2', '127.0.0.1')).post(url())).statusCode, 200);
  const { error } = await egressFor(t, resolvingTo('127.0.0.2', '127.0.0.3')).post(url('/secret?token'));
  assert.deepEqual(error, {
    code: 'connection_refused',
    message: 'The connection was refused (ECONNREFUSED)',
  });
});

test('a silent address is overtaken by the next, and closed if it connects later', async (t) => {
  const [slow, quick] = [{ destroy: t.mock.fn() }, {}];
  let connectSlow;
  const opens = { a: new Promise((resolve) => (connectSlow = resolve)), b: Promise.resolve(quick) };
  assert.equal(await firstToConnect(['a', 'b'], (address) => opens[address]), quick);
  connectSlow(slow);
  await opens.a;
  assert.equal(slow.destroy.mock.callCount(), 1);
});

test('each bad certificate is named, and is sent nothing', async (t) => {
  const certificates = {
    certificate_expired: localAuthority().issue({ expired: true }),
    certificate_mismatch: localAuthority().issue({ names: ['other.test', '127.0.0.1'] }),
    certificate_self_signed: selfSigned(),
    certificate_untrusted: createAuthority().issue(),
  };
  const { post } = egressFor(t);
  for (const [code, certificate] of Object.entries(certificates)) {
    const receiver = await receiverFor(t, { certificate });
    // The second try would resume a session, had the first left one.
    for (const via of ['direct', 'direct', 'operator']) {
      assert.equal((await post(receiver.url(), { via })).error.code, code);
    }
    assert.equal(receiver.requests.length, 0);
  }
});

test('plain HTTP behind an https URL is a TLS error', async (t) => {
  const server = await rawServerFor(t, answering('HTTP/1.1 400 Bad Request\r\n\r\n'), { secure: false });
  assert.equal((await egressFor(t).post(server.url)).error.code, 'tls_error');
});

test('the address rule holds at connect time, and in vetting', async (t) => {
  const { port, sockets } = await receiverFor(t);
  const noLoopback = egressFor(t, { rule: ruleOf('') });
  const hosts = ['receiver.test', 'localhost.', '127.0.0.1', '2130706433', '[::ffff:127.0.0.1]'];
  const oneOfTwo = egressFor(t, { rule: ruleOf('127.0.0.1/32'), ...resolvingTo('127.0.0.1', '127.0.0.2') });
  const cases = [
    ...hosts.map((host) => [noLoopback, `https://${host}:${port}/`]),
    [oneOfTwo, `https://receiver.test:${port}/`],
    [egressFor(t, { rule: ruleOf('127.0.0.0/8', '') }), `https://receiver.test:${port}/`],
    [egressFor(t), `http://receiver.test:${port}/`],
    [egressFor(t), 'not a URL'],
  ];
  for (const [{ post, vet }, url] of cases) {
    assert.equal((await post(url)).error.code, 'address_not_allowed', url);
    assert.equal((await vet(url)).code, 'address_not_allowed', url);
  }
  assert.equal(sockets.length, 0);
});

test('a name that turns private after it was vetted is refused', async (t) => {
  const answers = [['127.0.0.2'], ['127.0.0.1']];
  const resolve = () => Promise.resolve(answers.shift());
  const [receiver, { post, vet }] = [
    await receiverFor(t),
    egressFor(t, { rule: ruleOf('127.0.0.2/32'), resolve }),
  ];
  assert.equal(await vet(receiver.url()), null);
  assert.equal((await post(receiver.url())).error.code, 'address_not_allowed');
  assert.equal(receiver.sockets.length, 0);
});

test("the operator's addresses are free of the rule, and lend no connection to a customer's", async (t) => {
  const { post } = egressFor(t, { rule: ruleOf(''), resolve: undefined });
  const plain = await rawServerFor(t, answering('HTTP/1.1 204 No Content\r\n\r\n'), { secure: false });
  assert.equal((await post(`http://localhost:${plain.port}/`, { via: 'operator' })).statusCode, 204);

  const [receiver, named] = [await receiverFor(t), egressFor(t, { rule: ruleOf('') })];
  assert.equal((await named.post(receiver.url(), { via: 'operator' })).statusCode, 200);
  assert.equal((await named.post(receiver.url())).error.code, 'address_not_allowed');
});

test('a name with no address is a DNS failure', async (t) => {
  const missing = () => Promise.reject(Object.assign(new Error('no'), { code: 'ENOTFOUND' }));
  for (const { post, vet } of [egressFor(t, { resolve: missing }), egressFor(t, resolvingTo())]) {
    assert.equal((await post('https://receiver.test/')).error.code, 'dns_failure');
    assert.match((await vet('https://receiver.test/')).message, /receiver\.test does not resolve/);
  }
});

test('vetting gives up on a name server that hangs', async (t) => {
  const { vet } = egressFor(t, { resolve: () => new Promise(() => {}) });
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const verdict = vet('https://receiver.test/');
  t.mock.timers.tick(3000);
  assert.equal((await verdict).code, 'dns_failure');
});

test('look-ups of one name share a query, and its answer lasts for its TTL, a minute at most', async (t) => {
  let [now, ttlMs] = [0, 5000];
  const query = t.mock.fn(() => Promise.resolve({ addresses: ['127.0.0.1'], ttlMs }));
  const resolve = cachingResolver(query, () => now);
  async function queriesAt(time) {
    now = time;
    await Promise.all([resolve('a.test'), resolve('a.test')]);
    return query.mock.callCount();
  }
  assert.deepEqual([await queriesAt(0), await queriesAt(4999)], [1, 1]);
  ttlMs = 86_400_000;
  assert.deepEqual([await queriesAt(5000), await queriesAt(64_999), await queriesAt(65_000)], [2, 2, 3]);
});

/** A name server whose names say what they have: `both`, `six`, `mute` (silent on AAAA) or `none`. */
async function dnsClientFor(t) {
  const data = { 1: '00047f000001', 28: `0010${'1'.padStart(32, '0')}` };
  const server = createSocket('udp4').on('message', (query, { port }) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const [name, type] = [question.toString('ascii', 1, question[0] + 1), question.at(-3)];
    if (name === 'mute' && type === 28) return;
    const found = name !== 'none' && !(name === 'six' && type === 1);
    const head = `${query.toString('hex', 0, 2)}818${name === 'none' ? 3 : 0}0001000${Number(found)}00000000`;
    const record = found ? `c00c${question.subarray(-4).toString('hex')}0000001e${data[type]}` : '';
    server.send(Buffer.from(head + question.toString('hex') + record, 'hex'), port, '127.0.0.1');
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const client = createDnsClient();
  client.setServers([`127.0.0.1:${server.address().port}`]);
  t.after(() => server.close(() => client.cancel()));
  return client;
}

test('DNS is asked for both families, and either is enough', async (t) => {
  const client = await dnsClientFor(t);
  assert.deepEqual(await queryDns(client, 'both.test'), { addresses: ['127.0.0.1', '::1'], ttlMs: 30_000 });
  assert.deepEqual((await queryDns(client, 'six.test')).addresses, ['::1']);
  assert.deepEqual((await queryDns(client, 'mute.test')).addresses, ['127.0.0.1']);
  await assert.rejects(queryDns(client, 'none.test'), { code: 'ENOTFOUND' });
});

test('a cache forgets what is not in use', () => {
  const cache = new BoundedCache(10);
  cache.set('hot', 'kept');
  const keys = Array.from({ length: 100 }, (_, i) => `cold ${i}`);
  for (const key of keys) {
    cache.set(key, key);
    assert.equal(cache.get('hot'), 'kept');
  }
  assert.deepEqual(
    keys.slice(0, -10).filter((key) => cache.get(key)),
    [],
  );
});

test('past its bound, the pool closes the connections that were idle longest', async () => {
  const pool = new Pool({}, 8);
  const routes = Array.from({ length: 100 }, (_, i) => ({
    origin: `https://${i}.receiver.test`,
    key: `${i}`,
  }));
  const [busy, ...others] = routes.map((route) => pool.take(route));
  for (const pooled of others) pool.release(pooled);
  await waitFor(() => others.slice(0, -8).every(({ connection }) => connection.client.destroyed));
  assert.equal(busy.connection.client.destroyed, false);
  assert.equal(pool.take(routes.at(-1)), others.at(-1));
  assert.notEqual(pool.take(routes[1]).group, others[0].group);
});
