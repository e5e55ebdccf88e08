import { type ChildProcess, spawn } from "node:child_process";

/**
 * Kills a child, or its whole process group, when this process dies, even by SIGKILL: a shell waits on a pipe that
 * only this process holds open. On Windows, Node ends its children by itself.
 */
export function guardAgainstOrphan(child: ChildProcess, scope: "process" | "group"): void {
  if (process.platform === "win32" || child.pid === undefined) return;
  const target = scope === "group" ? -child.pid : child.pid;
  const guard = spawn("/bin/sh", ["-c", 'read -r _; kill -s KILL -- "$0"', `${target}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  guard.unref();
  // A process id may be reused once it has ended, but a group may still have members to kill.
  child.once("exit", () => (scope === "group" ? guard.stdin.end() : guard.kill("SIGKILL")));
}
