import { isEmail, isHandle, isStatedHandle } from "./accounts.ts";
import { CHECKSUMS } from "./checksums.ts";
import { isCondition } from "./conditions.ts";
import { ipv4Kind, isInternalHost, isIpv6, isMacAddress, isMachineName, isPrivateZone } from "./network.ts";
import {
  isAccountNumber,
  isBirthDate,
  isCoordinatePair,
  isDeviceId,
  isDocumentNumber,
  isPay,
  isPlate,
} from "./numbers.ts";
import {
  isAssignedUsPhone,
  isChineseMobile,
  isFrenchPhone,
  isInternationalPhone,
  isLabelledPhone,
  isNationalPhone,
  isUsPhone,
} from "./phones.ts";

/** What a rule's `check` may name. */
export const IDENTIFIER_CHECKS: Record<string, (value: string) => boolean> = {
  ...CHECKSUMS,
  email: isEmail,
  handle: isHandle,
  "stated-handle": isStatedHandle,
  "phone-international": isInternationalPhone,
  "phone-us": isUsPhone,
  "phone-us-assigned": isAssignedUsPhone,
  "phone-fr": isFrenchPhone,
  "phone-national": isNationalPhone,
  "phone-labelled": isLabelledPhone,
  "phone-cn": isChineseMobile,
  "account-number": isAccountNumber,
  "document-number": isDocumentNumber,
  "device-id": isDeviceId,
  plate: isPlate,
  "birth-date": isBirthDate,
  coordinates: isCoordinatePair,
  "public-ipv4": (value) => ipv4Kind(value) === "public",
  "low-ipv4": (value) => ipv4Kind(value) === "low",
  "private-ipv4": (value) => ipv4Kind(value) === "private",
  ipv6: isIpv6,
  "mac-address": isMacAddress,
  "internal-host": isInternalHost,
  "machine-name": isMachineName,
  "private-zone": isPrivateZone,
  condition: isCondition,
  pay: isPay,
};
