/** The octets of an address that can belong to one machine. Anything swallowed with it, like `version `, is refused. */
function hostOctets(value: string): number[] | undefined {
  if (!/^[1-9]\d{0,2}(?:\.(?:0|[1-9]\d{0,2})){3}$/.test(value) || value.endsWith(".0.0")) return undefined;
  const octets = value.split(".").map(Number);
  const isSpecial = octets[0] === 127 || octets[0] >= 224 || value.startsWith("169.254.");
  return isSpecial || octets.some((octet) => octet > 255) ? undefined : octets;
}

const PRIVATE_RANGES = /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./;
const PUBLIC_RESOLVERS = new Set(["8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9", "114.114.114.114"]);
/** Versions and section numbers seldom have a part this large; all but one address in 1,600 do. */
const LOW_OCTET_LIMIT = 40;

export function ipv4Kind(value: string): "private" | "public" | "low" | undefined {
  const octets = hostOctets(value);
  if (!octets || PUBLIC_RESOLVERS.has(value)) return undefined;
  if (PRIVATE_RANGES.test(value)) return "private";
  return octets.every((octet) => octet < LOW_OCTET_LIMIT) ? "low" : "public";
}

export function isIpv6(value: string): boolean {
  if (value.includes(".")) return /^::ffff:/i.test(value) && ipv4Kind(value.slice(7)) !== undefined;
  const halves = value.split("::");
  const groups = halves.flatMap((half) => (half ? half.split(":") : []));
  if (halves.length > 2 || groups.includes("")) return false;
  if (halves.length === 1) return groups.length === 8 && groups.some((group) => group.length > 2);
  // A short form is told from a slice or a path in code by its prefix: global, unique local or link-local.
  return groups.length >= 2 && groups.length < 8 && /^(?:[23][\da-f]{3}:[\da-f]|f[cd][\da-f]{2}:|fe80:)/i.test(value);
}

export const isMacAddress = (value: string): boolean =>
  value.length === 17 && !/^(?:00.){5}00$|^(?:ff.){5}ff$|^[\d-]+$/i.test(value);

const PRIVATE_ZONE =
  /\.(?:internal|intranet|corp|local|lan|localdomain|home\.arpa|svc)$|\.(?:internal|intranet|corp)\.[a-z\d.-]{1,80}\.(?:com|net|org|io|co|dev|cloud|cn|uk|de|example)$/;
const SAME_EVERYWHERE = /(?:docker|containers|google)\.internal$|^(?:localhost|kubernetes\.default)\./;
const CODE_PATH = /^(?:com|org|java|jdk|sun|this|self|process|env|config|settings)\./;
const MACHINE_WORD =
  /[\d-]|\.(?:corp|lan|intranet|svc|arpa|com|net)\b|\b(?:db|mysql|postgres|redis|mongo|kafka|vault|git|gitlab|jenkins|jira|wiki|grafana|ldap|smtp|mail|vpn|nas|prod|staging|api|auth|billing|payments|cache|printer)\./;

export const isPrivateZone = (host: string): boolean => PRIVATE_ZONE.test(host) && !SAME_EVERYWHERE.test(host);

export const isInternalHost = (host: string): boolean =>
  isPrivateZone(host) && !CODE_PATH.test(host) && MACHINE_WORD.test(host);
