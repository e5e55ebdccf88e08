import { connect } from "node:net";

const WATCH_MS = 2000;
const PARENT_CHECK_MS = 1000;
const FIRST_PARENT = process.ppid;

/**
 * Resolves once workerd has been sent SIGTERM, even if this process has not. It then drops its idle connections at
 * once, and otherwise only after five seconds. So one is always kept that is younger than that.
 */
export const runtimeStopping = (url: string): Promise<"stop"> =>
  new Promise((resolve) => {
    const { hostname, port } = new URL(url);
    function watch(): void {
      const openedAt = performance.now();
      const idle = connect(Number(port), hostname.replace(/[[\]]/g, "")).unref().resume();
      idle.write(`GET /_weir/health HTTP/1.1\r\nhost: ${hostname}\r\n\r\n`);
      idle.on("end", () => performance.now() - openedAt < 2 * WATCH_MS && resolve("stop"));
      // A workerd that has died is reported by its exit.
      idle.on("error", () => idle.destroy());
      setTimeout(() => idle.destroy(), 2 * WATCH_MS).unref();
    }
    watch();
    setInterval(watch, WATCH_MS).unref();
  });

/** Takes the stop signals over from Miniflare, which would kill workerd in the middle of a call. */
export const stopRequested = (): Promise<"stop"> =>
  new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal).on(signal, () => resolve("stop"));
    // npm passes a signal only to the shell that it runs this in, which may die of it and pass nothing on.
    if (!["start", "npx"].includes(process.env.npm_lifecycle_event ?? "")) return;
    setInterval(() => process.ppid !== FIRST_PARENT && resolve("stop"), PARENT_CHECK_MS).unref();
  });
