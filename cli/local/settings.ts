/** The Worker's optional variables, which a local gateway takes from its environment. */
const NAMES = /^WEIR_(?:(?:OIDC|ACCESS|OTLP)_\w+|ROLES|PUBLIC_URL|TRACE_SHARE)$/;

export const workerSettings = (env: NodeJS.ProcessEnv): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && NAMES.test(name) ? [[name, value]] : [])),
  );
