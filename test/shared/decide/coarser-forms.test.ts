import fc from "fast-check";
import { expect, test } from "vitest";
import { generalize } from "../../../shared/decide/actions/generalize.ts";
import { partial } from "../../../shared/decide/actions/partial.ts";
import { DATA_TYPES } from "../../../shared/detect/data-types.ts";
import { policyOf, rewriteTexts } from "../support.ts";

test.each([
  ["address", "975 Sunset Drive, Suite 217, Austin, TX 78750", "Austin"],
  ["address", "4 Mill Lane, St. Louis MO 63101, USA", "St. Louis"],
  ["address", "Flat 2, Rose Villa, 12 Elm Street, Headingley, Leeds LS6 3AB", "Leeds"],
  ["address", "Lindenweg 12, 10115 Berlin", "Berlin"],
  ["address", "12 Elm Street, Leeds", "Leeds"],
  ["address", "浙江省杭州市西湖区文三路90号", "杭州市"],
  ["address", "上海浦东新区世纪大道8号", "上海"],
  ["address", "975 Sunset Drive", undefined],
  ["address", "Suite 217, Sunset Drive", undefined],
  ["address", "Flat 2, Rose Villa, 12 Elm Street", undefined],
  ["address", "南京路菜市场8号", undefined],
  ["address", "北京路12号", undefined],
  ["birth_date", "April 5, 1987", "1980s"],
  ["birth_date", "20010405", "2000s"],
  ["birth_date", "1990年4月5日", "1990年代"],
  ["birth_date", "05/04/90", undefined],
  ["income", "$85,000", "$50,000-$100,000"],
  ["income", "£42k", "£20000-£50000"],
  ["income", "1.5万元", "10000-20000元"],
  ["income", "三十万", "200000-500000"],
  ["income", "一万五", "10000-20000"],
  ["amount", "1.234,50 €", "1,000-2,000 €"],
  ["income", "550万円", "5000000-10000000円"],
  ["income", "1억 2천만원", "100000000-200000000원"],
  ["income", "4,500만 원", "20000000-50000000 원"],
  ["income", "120 тысяч рублей", "100000-200000 рублей"],
  ["income", "85 000 руб.", "50000-100000 руб."],
  ["income", "1,5 млн", "1,000,000-2,000,000"],
  ["income", "6500 zł", "5000-10000 zł"],
  ["amount", "3.99", "0-10"],
  ["amount", "a lot", undefined],
  ["health", "type 2 diabetes", "a metabolic condition"],
  ["health", "抑郁症", "精神心理疾病"],
  ["health", "12 weeks pregnant", "a health condition"],
  ["coordinates", "37.7749, -122.4194", "38, -122"],
  ["coordinates", `40°26'46"N 79°58'56"W`, "40° N 79° W"],
  ["coordinates", "37 46 29.6 N", undefined],
  ["ip", "203.0.113.9", "203.0.0.0/16"],
  ["ip", "2001:db8:85a3::7334", "2001:db8::/32"],
  ["person", "Odile Varga", undefined],
])("generalize %s %s gives %s", (type, value, coarse) => {
  expect(generalize(type, value)).toBe(coarse);
});

test.each([
  ["phone", "13800138000", "138****8000"],
  ["phone", "+86 138 0013 8000", "138****8000"],
  ["phone", "+1 (415) 555-0132", "****0132"],
  ["phone", "555-0132", "****"],
  ["card", "4539 2178 0346 5527", "****5527"],
  ["card", "737", "****"],
  ["email", "ines.halloran@quillmoor.example", "i****@quillmoor.example"],
  ["email", "bo@quillmoor.example", "****@quillmoor.example"],
  ["person", "Odile Varga", "O****"],
  ["person", "Li", "****"],
  ["person", "王芳", "王****"],
  ["ip", "203.0.113.9", "203.0.****"],
  ["order_id", "O_20240117", "****0117"],
  ["secret", "a-long-passphrase-of-mine", "****"],
  ["health", "diabetes", "****"],
])("partial %s %s gives %s", (type, value, shown) => {
  expect(partial(type, value)).toBe(shown);
});

test("neither form is ever the value itself", () => {
  const value = fc.stringMatching(/^[\w@$., °:市-]{1,24}$/);
  fc.assert(
    fc.property(fc.constantFrom(...DATA_TYPES.keys()), value, (type, text) => {
      expect(generalize(type, text)).not.toBe(text);
      expect(partial(type, text)).not.toBe(text);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test.each([
  ["私は糖尿病です。", "私は代謝疾患（プライバシー"],
  ["我有糖尿病。", "我有代谢性疾病（详情"],
  ["저는 당뇨병이 있어요.", "건강 문제 (개인정보"],
  ["У меня диабет.", "проблема со здоровьем (подробности"],
  ["Ich habe Diabetes.", "eine Stoffwechselerkrankung (Einzelheiten"],
  ["Tengo diabetes.", "una enfermedad metabólica (detalles"],
  ["J'ai un cancer.", "une maladie chronique (détails"],
  ["Ho il diabete.", "una malattia metabolica (dettagli"],
  ["Eu tenho diabetes.", "uma doença metabólica (detalhes"],
  ["Ik heb diabetes.", "een stofwisselingsziekte (details weggelaten"],
  ["Mam cukrzycę.", "problem zdrowotny (szczegóły"],
])("%s is made vaguer in its own language", (text, coarse) => {
  expect(rewriteTexts(policyOf({ budget: { session: 5 } }), text).sent).toContain(coarse);
});

test("a decade is in the text's language, or in figures alone", () => {
  expect(generalize("birth_date", "1990년 5월 2일")).toBe("1990년대");
  expect(generalize("birth_date", "14.03.1985", "Ich bin am 14.03.1985 geboren.")).toBe("1980-1989");
});

test("a model is told when the budget, and not the policy, makes a statement vaguer", () => {
  const sent = (policy: object) => rewriteTexts(policyOf(policy), "I have asthma.").sent;
  expect(sent({ budget: { session: 5 } })).toContain("I have a respiratory condition (details withheld for privacy).");
  expect(sent({ actions: { health: "generalize" } })).toContain("I have a respiratory condition.");
});
