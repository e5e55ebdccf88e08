import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const detector = createDetector();

test.each([
  ["phone", "it's «seven one eight, um, three three nine, sixty-four oh five» thanks"],
  ["phone", "call «one eight hundred four two six, twelve nineteen»"],
  ["phone", "«five oh three... two nine four... double six eight one»"],
  ["national_id", "my social is «five three six, ninety, forty-three ninety-nine»"],
  ["secret", "the pin is «four eight two one»"],
  ["address", "I live at «four twenty one maple grove avenue» now"],
  ["address", "send it to «nine Alder Street» please"],
  ["birth_date", "I was born on «March twenty-first, nineteen eighty five»"],
  ["birth_date", "my date of birth is the «second of june two thousand and one»"],
  ["email", "that's «i n e s dot varga at gmail dot com»"],
  ["email", "«ines underscore varga eighty five at outlook dot com»"],
  ["email", "write to «ines . varga @ ashgrove . org» ."],
  ["email", "write to «ines.varga@ash-\ngrove.org» today"],
  ["email", "write to «ines.varga@\nashgrove.org» today"],
  ["phone", "ring «( 415 ) 555 - 0132» ."],
  ["national_id", "it is «536 - 90 - 4399» ."],
  ["card", "paid with «4539 2178\n0346 5527» on Friday"],
  ["phone", "reach us on «(415) 555-\n0132» today"],
  ["phone", "reach us on «+44 20\n7946 0958» today"],
  ["iban", "pay «DE89 3704 0044\n0532 0130 00» by May"],
  ["national_id", "Taxpayer«536-90-4399»Filed"],
  ["phone", "Suite12Phone«4155550132»Open daily"],
  ["phone", "Sales«415-555-0132»Open daily"],
  ["phone", "Phone:\n«4419 0273»"],
  ["phone", "Mobile\n«0171 2930417»"],
  ["phone", "«(212)736-4108x20417»"],
  ["phone", "«212-736-4108 ext. 204»"],
  ["phone", "«+1-212-736-4108x2041»"],
  ["phone", "«001-212-736-4108x204»"],
  ["address", "Address:\n«12 Kerrow Wynd\nFlat 4\nLeeds LS1 4AB»\nThanks"],
  ["secret", "OTP: «730418»"],
  ["secret", "Your verification code is «730418». It expires soon."],
  ["secret", "«730418» is your Ashgrove login code"],
  ["secret", "您的验证码是«730418»，五分钟内有效"],
])("%s in %j", (type, template) => {
  const { text, spans } = expandSample(template);
  expect(detector.scan(text)).toMatchObject(spans.map((span) => ({ ...span, type })));
});

test.each([
  "one, two, three, four, five, six, seven, eight, nine, ten",
  "It grew from nineteen eighty five to two thousand and twelve.",
  "ten twenty thirty forty fifty",
  "They widened the two lane road on March third, twenty twenty.",
  "1024\n2048\n4096\n8192",
  "The exit code is 1001, and the zip code is 10115.",
])("nothing in %j", (text) => {
  expect(detector.scan(text)).toEqual([]);
});
