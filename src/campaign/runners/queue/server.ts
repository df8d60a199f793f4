// What BullMQ needs of a server. Its own check is turned off, since it prints a line for each connection.
import type { Redis } from 'ioredis';
import { InputError } from '../../../support/errors.ts';

const OLDEST_REDIS = 5;

/** A server that keeps INFO from its clients is taken on trust. */
export async function checkServer(redis: Redis, host: string, warn: (message: string) => void): Promise<void> {
  const info = await redis.info().catch(() => '');
  const version = /^redis_version:(\S+)/m.exec(info)?.[1];
  if (version !== undefined && parseInt(version) < OLDEST_REDIS) {
    redis.disconnect();
    throw new InputError(`the queue at ${host} is Redis ${version}, and must be ${OLDEST_REDIS} or later`);
  }
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1];
  if (policy !== undefined && policy !== 'noeviction') {
    warn(
      `the queue at ${host} has the eviction policy ${policy}, so it may drop jobs, whose work is then done again. ` +
        'Set its maxmemory-policy to noeviction',
    );
  }
}
