// Runs inside workerd, before the Worker. It moves the Worker's clock, which is what keeps the fixture from ageing.
import { env } from "cloudflare:workers";

const realNow = Date.now;
Date.now = () => realNow() + Number(env.CLOCK_AHEAD_MS);
globalThis.Date = new Proxy(Date, {
  construct: (target, given, newTarget) => Reflect.construct(target, given.length ? given : [Date.now()], newTarget),
});

/** workerd rings alarms by the real clock. ALARMS_AHEAD_MS converts to it, and ALARMS_AT gives all one real time. */
export const withMovedAlarms = (Base) =>
  class extends Base {
    constructor(ctx, ...rest) {
      const { storage } = ctx;
      const { getAlarm, setAlarm } = Object.getPrototypeOf(storage);
      const aheadMs = Number(env.ALARMS_AHEAD_MS);
      storage.setAlarm = (time, options) => setAlarm.call(storage, Number(env.ALARMS_AT ?? time - aheadMs), options);
      storage.getAlarm = async (options) => {
        const time = await getAlarm.call(storage, options);
        return time === null ? null : time + aheadMs;
      };
      super(ctx, ...rest);
    }
  };
