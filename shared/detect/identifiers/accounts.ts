const FILE_NAME =
  /\.(?:png|jpe?g|gif|svg|webp|avif|ico|pdf|[cm]?js|[jt]sx|ts|json|css|html?|txt|ya?ml|tgz|gz|zip|patch|service|socket)$/i;
const NOT_A_MAILBOX = /^(?::\/\/|(?:git|hg|no-?reply|do-?not-?reply)@)/i;
const VERSION_OR_CODE = /@(?:v?\d+\.[\dx]|(?:self|this|np|torch|tf)\.(?!com$))/;
const EMAIL_LIMIT_CHARS = 320;

export const isEmail = (value: string): boolean =>
  value.length <= EMAIL_LIMIT_CHARS &&
  !NOT_A_MAILBOX.test(value) &&
  !VERSION_OR_CODE.test(value) &&
  !FILE_NAME.test(value);

const SHARED_ACCOUNTS = new Set(
  `admin administrator root user username guest test testuser demo default anonymous system postgres mysql ubuntu git
  bot assistant example foo bar me you myuser myusername your_username user_name
  intent share sharer sharer.php home search explore hashtag login signup settings privacy about help pages groups events
  profile.php watch reel reels stories plugins dialog joinchat docs api oauth oauth2 developer developers accounts`.split(
    /\s+/,
  ),
);

const API_VERSION = /^v\d{1,2}(?:\.\d{1,2})?$/;

/** Leaves out the accounts that every system has, and the pages that sit where a site's profiles do. */
export const isHandle = (value: string): boolean =>
  !SHARED_ACCOUNTS.has(value.toLowerCase()) && !API_VERSION.test(value);

/** "My username is wrong" names no account, so a handle in a sentence needs a mark that words lack. */
export const isStatedHandle = (value: string): boolean => /[@\d_.]|[a-z][A-Z]/.test(value) && isHandle(value);
