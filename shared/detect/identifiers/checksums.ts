import { isValidIBAN } from "ibantools";
import { validate as beNn } from "stdnum/lib/cjs/be/nn.js";
import { validate as brCpf } from "stdnum/lib/cjs/br/cpf.js";
import { validate as caSin } from "stdnum/lib/cjs/ca/sin.js";
import { validate as chSsn } from "stdnum/lib/cjs/ch/ssn.js";
import { validate as cnRic } from "stdnum/lib/cjs/cn/ric.js";
import { validate as deIdnr } from "stdnum/lib/cjs/de/idnr.js";
import { validate as deSvnr } from "stdnum/lib/cjs/de/svnr.js";
import { validate as esDni } from "stdnum/lib/cjs/es/dni.js";
import { validate as esNie } from "stdnum/lib/cjs/es/nie.js";
import { validate as fiHetu } from "stdnum/lib/cjs/fi/hetu.js";
import { validate as frNir } from "stdnum/lib/cjs/fr/nir.js";
import { validate as hkId } from "stdnum/lib/cjs/hk/hkid.js";
import { validate as iePps } from "stdnum/lib/cjs/ie/pps.js";
import { validate as inAadhaar } from "stdnum/lib/cjs/in/aadhaar.js";
import { validate as inPan } from "stdnum/lib/cjs/in/pan.js";
import { validate as itFiscalCode } from "stdnum/lib/cjs/it/codicefiscale.js";
import { validate as mxCurp } from "stdnum/lib/cjs/mx/curp.js";
import { validate as nlBsn } from "stdnum/lib/cjs/nl/bsn.js";
import { validate as plPesel } from "stdnum/lib/cjs/pl/pesel.js";
import { validate as ptNif } from "stdnum/lib/cjs/pt/nif.js";
import { validate as ruInn } from "stdnum/lib/cjs/ru/inn.js";
import { validate as sePersonnummer } from "stdnum/lib/cjs/se/personnummer.js";
import { luhnChecksumValidate, weightedSum } from "stdnum/lib/cjs/util/checksum.js";
import { digitsOf, isWholeNumber } from "./numbers.ts";

type Check = (value: string) => boolean;

const passes =
  (validate: (value: string) => { isValid: boolean }, separators = /[ .-]/g): Check =>
  (value) =>
    validate(value.replace(separators, "")).isValid;

const YEARS = /^(?:(?:19|20)\d\d[ -]){2}/;
const NHS_WEIGHTS = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const isAadhaar = passes(inAadhaar);

function isSnils(value: string): boolean {
  const digits = digitsOf(value);
  const sum = weightedSum(digits.slice(0, 9), { weights: [9, 8, 7, 6, 5, 4, 3, 2, 1], modulus: 101 });
  return digits.length === 11 && sum % 100 === Number(digits.slice(9));
}

function isMyNumber(value: string): boolean {
  const digits = digitsOf(value);
  const sum = weightedSum(digits.slice(0, 11), { weights: [6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2], modulus: 11 });
  return digits.length === 12 && (sum <= 1 ? 0 : 11 - sum) === Number(digits[11]);
}

/** The checks that rest on a number's own check digits or issuing rules. */
export const CHECKSUMS: Record<string, Check> = {
  luhn: (value) => /\d/.test(value) && luhnChecksumValidate(digitsOf(value)),
  card: (value) => isWholeNumber(value) && !YEARS.test(value) && luhnChecksumValidate(digitsOf(value)),
  iban: (value) => isValidIBAN(value.replace(/[ -]/g, "").toUpperCase()),
  // Wider than the library's rule, which leaves out taxpayer numbers and the well-known specimens that people test with.
  "us-ssn": (value) => !/^(?:000|666)|-00-|-0000$/.test(value),
  "uk-nhs": (value) => weightedSum(digitsOf(value), { weights: NHS_WEIGHTS, modulus: 11 }) === 0,
  "in-aadhaar": (value) => value.length === 14 && !YEARS.test(value) && isAadhaar(value),
  "be-national-number": passes(beNn),
  "br-cpf": passes(brCpf),
  "ca-sin": passes(caSin),
  "ch-ahv": passes(chSsn),
  "cn-resident-id": passes(cnRic),
  "de-social-security": passes(deSvnr),
  "de-tax-id": passes(deIdnr),
  "es-dni": passes(esDni),
  "es-nie": passes(esNie),
  "fr-nir": passes(frNir),
  "hk-id": passes(hkId, /[()]/g),
  "ie-pps": passes(iePps),
  "in-pan": passes(inPan),
  "it-fiscal-code": passes(itFiscalCode),
  "jp-my-number": isMyNumber,
  "mx-curp": passes(mxCurp),
  "nl-bsn": passes(nlBsn),
  "pl-pesel": passes(plPesel),
  "pt-nif": passes(ptNif),
  "ru-inn": passes(ruInn),
  "ru-snils": isSnils,
  // In these two the hyphen gives the century.
  "fi-hetu": passes(fiHetu, / /g),
  "se-personnummer": passes(sePersonnummer, / /g),
};
