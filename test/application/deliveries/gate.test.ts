import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Gate, SLOTS } from '../../../application/deliveries/dispatcher/gate.ts';
import { Lane } from '../../../application/deliveries/dispatcher/lane.ts';
import { Roster } from '../../../application/deliveries/dispatcher/roster.ts';

const [BUSY, IDLE] = [1, 0];

/** A gate whose requests stay in flight until the test lands them. */
function openGate() {
  const flights = [];
  const gate = new Gate((lane, _parcel, landed) => flights.push({ lane, landed }));
  async function settle() {
    for (let before = -1; before !== flights.length; await nextTurn()) before = flights.length;
  }
  return {
    gate,
    flights,
    settle,
    /** A backlog that answers quickly and has earned its full concurrency, unless `state` says otherwise. */
    add(rows, connectionsTo, { waitedMs = 0, ...state } = {}) {
      const lane = Object.assign(new Lane('id'), { cap: 64, latency: 1, ...state });
      const parcel = { kind: { connectionsTo }, claimedAt: performance.now() - waitedMs };
      lane.waiting.push(...Array(rows).fill(parcel));
      gate.offer(lane, performance.now());
      return lane;
    },
    async tick(count, utilisation, busyLanes = 0) {
      for (let ticks = 0; ticks < count; ticks++) {
        gate.tick(busyLanes, utilisation);
        await settle();
      }
    },
  };
}

const free = () => 'free';
const busy = () => 'busy';
const none = () => 'none';

test('requests beyond the first take half of the slots at most, and the rest is left for first ones', async () => {
  const { gate, add, settle, flights } = openGate();
  for (let count = 0; count < 20; count++) add(100, free);
  await settle();
  assert.equal(gate.flying, 20 + SLOTS / 2);

  const late = Array.from({ length: SLOTS }, () => add(1, free));
  await settle();
  assert.equal(gate.flying, SLOTS);
  flights[0].landed();
  await settle();
  assert.equal(gate.flying, SLOTS);
  assert.equal(late.filter(({ flying }) => flying).length, SLOTS / 2 - 20);
});

test('busy destinations share the slots equally', async () => {
  const { gate, add, settle } = openGate();
  gate.tick(127, BUSY);
  const lanes = [add(100, free), add(100, free)];
  await settle();
  assert.deepEqual(
    lanes.map(({ flying }) => flying),
    [9, 9],
  );
});

test('a fresh event goes ahead of a backlog that came first', async () => {
  const { add, settle, flights } = openGate();
  add(100, free);
  const fresh = add(1, free, { fresh: true });
  await settle();
  assert.equal(flights[0].lane, fresh);
});

test('new hosts are tried in bursts, which hold up no free connection and no destination that has answered', async () => {
  const { add, settle, tick, flights } = openGate();
  for (let count = 0; count < 100; count++) add(1, none, { cap: 1, latency: Infinity });
  await settle();
  assert.equal(flights.length, 16);
  flights[0].landed();
  await settle();
  assert.equal(flights.length, 17);
  await tick(1, BUSY);
  assert.equal(flights.length, 20);

  const others = [add(1, free, { latency: Infinity }), add(1, none), add(1, busy, { waitedMs: 1000 })];
  await settle();
  assert.deepEqual(
    others.map(({ flying }) => flying),
    [1, 1, 1],
  );
});

test('a quick backlog gets another connection only while the processor has time to spare', async () => {
  const { add, tick } = openGate();
  // Its clock stands still, so that a slow test does not make its rows overdue.
  const lane = add(100, busy, { waitedMs: -60_000 });
  await tick(10, BUSY);
  assert.equal(lane.flying, 0);
  await tick(10, IDLE);
  assert.ok(lane.flying > 10);
});

test('a slow backlog gets more connections beside a busy processor, and leaves openings for fresh events', async () => {
  const { add, tick, settle } = openGate();
  const slow = add(100, busy, { latency: 200, waitedMs: 1000 });
  await tick(10, BUSY);
  assert.ok(slow.flying > 5);

  const fresh = add(2, busy, { fresh: true, latency: 60_000 });
  await settle();
  assert.equal(fresh.flying, 2);
});

test('a destination is forgotten after five idle seconds, and with it what it earned', () => {
  const roster = new Roster(openGate().gate);
  roster.hint('id', true);
  const lane = roster.get('id');
  roster.next({ waiting: 0, bytes: 0 });
  roster.tidy(lane.activeAt + 4999);
  assert.equal(roster.get('id'), lane);
  roster.tidy(lane.activeAt + 5001);
  assert.equal(roster.get('id'), undefined);
});

test('large bodies are claimed a few at a time, and small ones also when there is no room for large', () => {
  const roster = new Roster(openGate().gate);
  const rowsFor = (weight, bytes) => {
    roster.hint('id', true);
    Object.assign(roster.get('id'), { cap: 64, latency: 1, streak: 1, weight });
    roster.hint('id', true);
    return roster.next({ waiting: 0, bytes })[0]?.rows ?? 0;
  };
  assert.deepEqual([rowsFor(2 ** 18, 0), rowsFor(2 ** 18, 2 ** 25), rowsFor(0, 2 ** 25)], [16, 1, 256]);
});
