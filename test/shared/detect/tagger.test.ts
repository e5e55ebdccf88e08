import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tag } from "../../../shared/detect/tagger/tagger.ts";
import { WINDOW_UNITS } from "../../../shared/detect/tagger/words.ts";
import type { Place } from "../../../shared/detect/types.ts";

const counted = (text: string, place?: Place) => tag(text, place).filter(({ confidence }) => confidence >= 0.5);
const values = (text: string, place?: Place) => counted(text, place).map(({ start, end }) => text.slice(start, end));

function expectMarked(marked: string, type: string) {
  const text = marked.replace(/[«»]/g, "");
  expect(values(text)).toEqual(marked.match(/(?<=«)[^»]+/g));
  expect(new Set(counted(text).map((finding) => finding.type))).toEqual(new Set([type]));
}

test.each([
  "Hi, I'm «Odile Varga» and my parcel is late.",
  "Invite «Bram Okonkwo»",
  "Thank you, «Mia».",
  "Thanks «Will»!",
  "hey its «tariq», can u resend the code",
  "ticket opened by «oluwadamilare akinwande» yesterday",
  "my name is «hope» and i need a refund",
  "Refund «Zorvath Klemp» the full amount.",
  "«Quillon Brathwaite-Oyelaran» signed off on the migration.",
  "Loop in «Nguyễn Thị Hương» and «Søren Østergaard» before Friday.",
  "Ask «Jose\u0301 Nu\u0301n\u0303ez» about it.",
  "The lease is in the name of «Pieter van der Meulen».",
  "«Dr. Anjali Raghunathan» will see you at nine.",
  "Dear «Ms O'Callaghan», your claim was approved.",
  "I miss «Annika» so much.",
  "Could you move «Kim Ji-ho» to the window seat?",
  "CARDHOLDER: «MARIA DEL CARMEN RUIZ»",
  "Author: «J. R. Whitcombe»",
  "Compare «Lena Fischer»'s numbers with «Omar»'s.",
  "Regards,\\n«Henrik Aaltonen»",
  "Well done #«TeamPriya»",
  "Меня зовут «Иван Петров».",
  "Danke, bis morgen! Привет от «Наташи».",
  "cześć, tu «lukasz», paczka nie doszla",
  "«Okonkwo»: the refund went out on Friday.",
  '["«Alice»","«Bob»","«Carol»"]',
  "我叫«王小明»，想查一下订单。",
  "请把合同发给«欧阳雪»和«李娜»。",
  "«陈»经理说明天开会。",
  "客戶«張志豪»昨天來電投訴。",
  "«约翰·史密斯»是我们的新同事。",
  "«小刘»，麻烦看下这个工单",
  "你好我是«唐诗雨»我的卡被吞了",
  "请联系«Lena Fischer»确认。",
])("finds the name in %s", (marked) => expectMarked(marked, "person"));

test.each([
  "Ship it to «221B Baker Street, London NW1 6XE» please.",
  "I live at «742 Evergreen Terrace, Apt 3, Springfield, IL 62704».",
  "my address is «88 larkspur way boise id 83702»",
  "«Flat 2, 14 Mill Lane, Leeds LS6 2AB»",
  "Send it to «PO Box 1313, Jefferson City, MO 65102».",
  "Deliver to «Unit 5, 27 George St, Sydney NSW 2000».",
  "«45 Oak St», Monday works for me.",
  "Ich wohne in der «Hauptstraße 5, 10115 Berlin».",
  "«12 rue de la Paix, 75002 Paris»",
  "Vivo en «Calle de Alcalá 42, 28014 Madrid».",
  "«Keizersgracht 123, 1015 CJ Amsterdam»",
  "«12 MG Road, Bengaluru 560001»",
  "我住在«上海市浦东新区张江路88号3号楼502室»，请尽快发货。",
  "寄到«台北市大安區忠孝東路四段216巷27弄5號3樓»。",
  "地址：«北京市海淀区中关村大街27号中关村大厦1508室» 邮编100080",
  "送到«幸福小区5号楼2单元301»就行",
  "户籍«河南省周口市太康县马头镇李庄村»",
])("finds the address in %s", (marked) => expectMarked(marked, "address"));

test.each([
  "",
  "Save Draft",
  "Bitte die Offene Rechnung prüfen.",
  "Sarà pronto domani?",
  "Click Export Report, then Mark All Read.",
  "Hello [PERSON_k3f9x2ab], we wrote to [EMAIL] and [PERSON_zzmiaqbx].",
  "We flew from Austin to Charlotte on Delta.",
  "Morgan Stanley upgraded Ortiz Logistics.",
  "She was treated at St. Mary's Hospital.",
  "You are Claude Code, an assistant for programmers.",
  "Will you be there in May?",
  "- Economy Price: $140\n- Color: Green",
  "GET /api/users/john 200 OK",
  "return jordan.map(toRow) + user_maria + $anna;",
  "It is 5 minutes down the road.",
  "I bought a 2 TB hard drive.",
  "Use 3 Google Drive folders.",
  "高兴的是方案马上通过了。",
  "任务完成后将文件夹路径返回给调用方。",
  "从伦敦到巴黎的火车多少钱？",
  "请问地址是什么？",
  "下载地址：见官方社区首页",
  "坐地铁2号线，这条路3号开始施工。",
])("is quiet on %j", (text) => expect(values(text)).toEqual([]));

describe("public figures", () => {
  const arePublic = (text: string, place?: Place) => counted(text, place).map((finding) => finding.public === true);

  test.each([
    "Who was Marie Curie?",
    "who was marie curie",
    "Explain what Einstein meant by relativity.",
    "Summarise the speech by Dr. Martin Luther King Jr. in 1963.",
    "Who is Michael Jordan?",
    "李白是谁",
    "介紹一下愛因斯坦的生平",
  ])("pass in %s", (text) => expect(arePublic(text)).toEqual([true]));

  test.each([
    "My name is Marie Curie.",
    "The patient, Marie Curie, has a fever.",
    "Marie Curie's order has shipped.",
    "Michael Jordan asked for a refund.",
    "Who is Odile Varga?",
    "My name is Morgan Stanley.",
    "我叫李白，想改一下订单。",
    "李娜明天请假。",
  ])("do not pass in %s", (text) => expect(arePublic(text)).toEqual([false]));

  test("do not pass in a field for a private person", () => {
    expect(arePublic("Marie Curie", { field: "customer" })).toEqual([false]);
    expect(arePublic("Marie Curie", { field: "label", parent: "patient" })).toEqual([false]);
    expect(arePublic("Who was Marie Curie?", { field: "content" })).toEqual([true]);
  });

  test("carry over to later mentions, either way", () => {
    expect(arePublic("Ada Lovelace wrote the notes. Later, Lovelace said so.")).toEqual([true, true]);
    expect(arePublic("I am Ada Lovelace. Ada Lovelace needs a new card.")).toEqual([false, false]);
  });
});

test("a field for things does not hold a person", () => {
  expect(values("Jessica")).toEqual(["Jessica"]);
  expect(values("Jessica", { field: "font" })).toEqual([]);
});

test("a tool's definition gives up only full names", () => {
  const text = "Ask Jessica, or write to Odile Varga.";
  expect(values(text, { field: "description", siblings: ["type", "id"] })).toEqual(["Jessica", "Odile Varga"]);
  expect(values(text, { definition: true })).toEqual(["Odile Varga"]);
  expect(values(text, { field: "description", siblings: ["name", "inputSchema"] })).toEqual(["Odile Varga"]);
});

test("a long text gives the same findings wherever its windows meet", () => {
  const sentence = "Invite Bram Okonkwo to 14 Mill Lane. 我叫王小明。";
  for (let shift = -850; shift < 50; shift += 7) {
    const text = `${"\n".repeat(WINDOW_UNITS + shift)}${sentence}${"\n".repeat(900)}`;
    expect(values(text)).toEqual(["Bram Okonkwo", "14 Mill Lane", "王小明"]);
  }
});

test("findings are in order, apart and inside the text, whatever was scanned before", () => {
  const pieces =
    "Ana|Ortiz|van|J.|Dr|12|Main|St|IL 60601|王|伟|斯|·|路|5号|地址是|市|（|）|，| | |\n|-|'|#|\\|\ud83d".split("|");
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const property = fc.property(texts, texts, (text, other) => {
    const findings = tag(text);
    findings.forEach(({ start, end }, at) => {
      expect(start).toBeGreaterThanOrEqual(findings[at - 1]?.end ?? 0);
      expect(end).toBeGreaterThan(start);
      expect(end).toBeLessThanOrEqual(text.length);
    });
    tag(other);
    expect(tag(text)).toEqual(findings);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
