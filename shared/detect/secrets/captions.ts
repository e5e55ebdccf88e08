/** "Password" and "secret" in the languages that programs are often translated into. */
const WORDS = `passwort|kennwort|mot de passe|contraseña|contrasenya|contrasinal|senha|palavra-passe|wachtwoord|lösenord
  |passord|adgangskode|kodeord|salasana|lykilorð|hasło|heslo|geslo|lozinka|zaporka|jelszó|parola|parolă|parool|parole
  |slaptažodis|şifre|pasahitza|cyfrinair|pasvorto|kata sandi|kata laluan|mật khẩu|nenosiri|wagwoord|fjalëkalimi
  |geheim|geheimnis|geheimer schlüssel|secreto|secreta|segreto|segreta|segredo|secrète|sekret|sekreto|tajemství|tajomstvo
  |tajna|skrivnost|hemlighet|hemmelighet|hemmelighed|salaisuus|saladus|titok|paslaptis|noslēpums|gizli|rahasia|rahsia
  |sekretua|bí mật`.replace(/\n */g, "");
const WORD = new RegExp(`(?:^| |client-?|api-)(?:${WORDS})(?:$|[ ?])|^secret (?:\\p{L}*[éè]|d[eu]l? |client$)`, "u");
/** A capital, and then up to four more words of letters alone. */
const SHORT_PHRASE = /^\p{Lu}[\p{L}-]+(?: [\p{L}'-]+){0,4}\??$/u;

/** What a translation file holds under `secret` or `new_password`: `Geheimnis`, `Mot de passe actuel`. */
export function isCaption(value: string): boolean {
  if (!SHORT_PHRASE.test(value)) return false;
  // Other capitals make it a passphrase: `Mein Geheimnis Bello`.
  const capitals = value.split(" ").filter((word, at) => at > 0 && /^\p{Lu}/u.test(word));
  return WORD.test(value.toLowerCase()) && capitals.every((word) => WORD.test(word.toLowerCase()));
}
