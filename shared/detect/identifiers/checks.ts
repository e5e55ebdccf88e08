import { isValidIBAN } from "ibantools";
import { isPossiblePhoneNumber } from "libphonenumber-js/min";
import { validate as validateResidentId } from "stdnum/lib/cjs/cn/ric.js";
import { luhnChecksumValidate } from "stdnum/lib/cjs/util/checksum.js";

export const IDENTIFIER_CHECKS: Record<string, (value: string) => boolean> = {
  email: (value) => !/^git@|\.(png|jpe?g|svg|gif|webp)$/.test(value),
  phone: (value) => isPossiblePhoneNumber(value),
  luhn: (value) => luhnChecksumValidate(value.replace(/\D/g, "")),
  iban: (value) => isValidIBAN(value.replaceAll(" ", "")),
  "cn-resident-id": (value) => validateResidentId(value.toUpperCase()).isValid,
  ipv4: (value) => !/^(0|127|255)\./.test(value) && value.split(".").every((octet) => Number(octet) < 256),
};
