import { WordSet } from "./letters.ts";
import { PADDING, SMALL, type Words } from "./words.ts";

/** Greetings and thanks stand where names do, and the network has learnt only the English ones. */
export const COURTESIES =
  new WordSet(`grüße grüßen grüsse grüssen gruß gruss viele liebe lieber beste freundliche freundlichen herzliche guten danke vielen bitte hallo
  geehrte geehrter damen herren entschuldigung tschüss bonjour bonsoir salut cordialement salutations amicalement madame monsieur hola gracias
  muchas saludos buenos buenas atentamente estimado estimada disculpe obrigado obrigada atenciosamente prezado prezada abraços
  buongiorno buonasera ciao grazie saluti cordiali distinti bedankt groeten goedemorgen geachte dzień dobry cześć dziękuję witam
  pozdrawiam proszę merhaba teşekkürler saygılarımla lütfen selamat terima kasih hälsningar hilsen kiitos děkuji namaste
  привет здравствуйте добрый доброе спасибо пожалуйста уважаемый уважаемая уважением подскажите извините дякую привіт
  γεια καλημέρα καλησπέρα ευχαριστώ`);

/** Short words of other languages that are neither English words nor parts of names. */
const FUNCTION_WORDS =
  new WordSet(`und ist nicht ich wir sie ein eine einen mein meine für mit auf wurde bitte auch noch je nous vous est une pas pour
  avec que qui dans mais votre quiero por para una está pero porque cómo gracias não uma meu minha você che sono vorrei della
  grazie ik het een niet mijn voor graag nie się jest czy moje dobry proszę bir için değil nerede saya tidak yang untuk och inte
  jag ikke jeg что как это не на где мой моя για και είναι`);

const REACH_WORDS = 12;
const LEAST_SIGNS = 2;

/** Whether the words around are of a language in which most words are unknown, as otherwise only names are. */
export function isAmidOtherLanguage(words: Words, word: number): boolean {
  const end = Math.min(words.end, word + REACH_WORDS);
  let signs = 0;
  for (let near = Math.max(PADDING, word - REACH_WORDS); near < end; near++) {
    const hash = words.hashes[near];
    if (COURTESIES.has(hash) || (words.shapes[near] === SMALL && FUNCTION_WORDS.has(hash))) signs++;
  }
  return signs >= LEAST_SIGNS;
}
