/** An address that can belong to one machine. Anything swallowed with it, like `version `, is refused. */
function isHostAddress(value: string): boolean {
  if (!/^[1-9]\d{0,2}(?:\.(?:0|[1-9]\d{0,2})){3}$/.test(value) || value.endsWith(".0.0")) return false;
  const octets = value.split(".").map(Number);
  const isSpecial = octets[0] === 127 || octets[0] >= 224 || value.startsWith("169.254.");
  return !isSpecial && octets.every((octet) => octet <= 255);
}

const PRIVATE_RANGES = /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./;
const PUBLIC_RESOLVERS = new Set(["8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9", "114.114.114.114"]);
/** How versions, section numbers and object identifiers read, and only a few addresses in a thousand. */
const SMALL_NUMBERS = /^(?:[1-3]?\d\.){3}[1-3]?\d$|^1?\d\.\d\.[1-3]?\d\.|^\d\.\d\./;

export function ipv4Kind(value: string): "private" | "public" | "low" | undefined {
  if (!isHostAddress(value) || PUBLIC_RESOLVERS.has(value)) return undefined;
  if (PRIVATE_RANGES.test(value)) return "private";
  return SMALL_NUMBERS.test(value) ? "low" : "public";
}

/** Global, unique local and link-local prefixes, which tell a short address from a slice or a path in code. */
const IPV6_PREFIX = /^(?:[23][\da-f]{3}:(?:[\da-f]|:\d*[a-f])|f[cd][\da-f]{2}:|fe80:)/i;

export function isIpv6(value: string): boolean {
  if (value.includes(".")) return isHostAddress(value.slice(value.lastIndexOf(":") + 1));
  if (/^ff|::$/i.test(value)) return false;
  const groups = value.split(/::?/);
  if (!value.includes("::")) return groups.length === 8 && groups.some((group) => group.length > 2);
  return groups.length < 8 && (groups.length > 3 || IPV6_PREFIX.test(value));
}

export const isMacAddress = (value: string): boolean =>
  value.length === 17 && !/^(?:00.){5}00$|^(?:ff.){5}ff$|^[\d-]+$/i.test(value);

const PRIVATE_ZONE =
  /\.(?:internal|intranet|corp|local|lan|localdomain|home\.arpa|svc)$|\.(?:internal|intranet|corp)\.[a-z\d.-]{1,80}\.(?:com|net|org|io|co|dev|cloud|cn|uk|de|example)$/;
/** Names that are the same everywhere, and paths in code. */
const NOT_A_HOST =
  /(?:docker|containers|google)\.internal$|^(?:localhost|kubernetes\.default|com|org|java|jdk|sun|this|self|process|env|settings)\./;
const MACHINE_WORD =
  /[\d-]|\.(?:corp|lan|intranet|svc|arpa|com|net)\b|\b(?:db|mysql|postgres|redis|mongo|kafka|vault|git|gitlab|jenkins|jira|wiki|grafana|ldap|smtp|mail|vpn|nas|prod|staging|api|auth|billing|payments|cache|printer)\./;

export function isPrivateZone(written: string): boolean {
  const host = written.toLowerCase();
  // Mixed case marks a namespace in code.
  return (written === host || written === written.toUpperCase()) && PRIVATE_ZONE.test(host) && !NOT_A_HOST.test(host);
}

const NOT_A_MACHINE =
  /^(?:your|my|some|example|sample|local|remote|the)[-_]?|^(?:db|database|server)?[-_]?(?:host|server)(?:[-_]?name)?\d?$/;

/** A host with no domain. A plain word like `redis` is the same everywhere, and would be hidden wherever it stood. */
export const isMachineName = (name: string): boolean =>
  /[a-z]-[a-z\d]|[a-z]{2}\d|[a-z]{4}(?:db|srv)$/.test(name) && !NOT_A_MACHINE.test(name);

const INTERNAL_RANGES = /^(?:100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|f[cd][\da-f]{2}:|fe80:)/i;

/** Whether a value says where a machine is within the tenant's own network. */
export const isInternalAddress = (type: string, value: string): boolean =>
  type === "internal_host" || (type === "ip" && (PRIVATE_RANGES.test(value) || INTERNAL_RANGES.test(value)));

export const isInternalHost = (host: string): boolean => isPrivateZone(host) && MACHINE_WORD.test(host.toLowerCase());
