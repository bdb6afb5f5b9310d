const BLOCK = 32_768;
const FLUSH_AFTER = 100;
const MOST_UNREAD = 16 * 1024 * 1024;

let block = '';
let timer: NodeJS.Timeout | undefined;
let dropped = 0;

function flush(): void {
  if (block === '') return;
  if (process.stdout.writableLength < MOST_UNREAD) process.stdout.write(Buffer.from(block));
  else dropped += block.split('\n').length - 1;
  block = '';
}

function start(): NodeJS.Timeout {
  // A closed pipe or a full disk must not end the process.
  process.stdout.on('error', () => {});
  // This also follows an uncaught error.
  process.on('exit', flush);
  return setTimeout(flush, FLUSH_AFTER).unref();
}

/**
 * Standard output, written in blocks: a system call for each attempt would cost a tenth of the rate.
 * When its reader stalls, lines are dropped and counted, so that sending goes on and memory stays bounded.
 */
export const logOutput = {
  write(line: string): void {
    if (block === '') timer = timer?.refresh() ?? start();
    block += line;
    if (block.length >= BLOCK) flush();
  },
  droppedLines: (): number => dropped,
};
