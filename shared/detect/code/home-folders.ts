import { hashLetters, WordSet } from "../tagger/letters.ts";
import { LATIN_WORDS } from "../tagger/lexicon.ts";
import { frequencyOf, personOf, ranksOf } from "../tagger/traits.ts";

/** Accounts that images, services and manuals bring with them. */
const SHARED_ACCOUNTS =
  new WordSet(`user username name yourname youruser yourusername myuser myname someuser testuser appuser
  admin administrator runneradmin ubuntu debian centos fedora ec2-user azureuser cloudsdk vagrant vscode codespace gitpod
  jovyan jenkins travis circleci gitlab-runner buildbot linuxbrew nonroot postgres mysql www www-data git pi dev app src
  tmp foo bar baz xxx claude sandbox devuser`);

/** Whether the folder under `/home` or `/Users` is a person's, as against a service's or a page of a site. */
export function isPersonalAccount(account: string): boolean {
  const stem = account.replace(/\d+$/, "");
  const hash = hashLetters(stem);
  if (stem.length < 2 || SHARED_ACCOUNTS.has(hash) || /\.(?:html?|php|aspx?|[jt]sx?|vue|py|md)$/.test(account))
    return false;
  const traits = LATIN_WORDS.get(hash);
  return frequencyOf(traits) < 2 || personOf(traits) >= 8 || (ranksOf(traits) & 3) >= 2;
}
