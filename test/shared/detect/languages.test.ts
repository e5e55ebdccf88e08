import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { CHECKSUMS } from "../../../shared/detect/identifiers/checksums.ts";
import { canonicalOf } from "../../../shared/detect/known/canonical.ts";
import { KnownValues } from "../../../shared/detect/known/known-values.ts";
import { LANGUAGES } from "../../../shared/detect/languages/packs.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const rulesAlone = createDetector({ disable: ["tagger"] });
const lines = (text) => text.trim().split(/\n\s*/);

const STATED = {
  birth_date: `Ich bin am «14.03.1985» geboren.
    Geburtsdatum: «23. Oktober 1979»
    ich wurde am «3. märz 1990» in Ulm geboren und bin am 01.04.2020 umgezogen
    Je suis née à Lille le «1er août 1992».
    nací el «7 de julio de 1988»
    Minha data de nascimento é «02/11/1975».
    Sono nato a Bari il «5 maggio 1969».
    Ik ben geboren op «12 maart 1984».
    Urodziłam się «9 października 1991» roku.
    Я родился «14 марта 1985» года.
    «1985年3月14日»生まれです。
    生年月日は«昭和60年3月14日»です
    저는 «1990년 5월 2일»에 태어났어요
    мой др «05.11.1990»
    родилась «пятого мая 1990» года
    생년월일 «920315»
    «85년 4월 12일»생 맞아요
    生年月日 «H2.5.3»
    hab am «12. Mai» Geburtstag`,
  phone: `Mój numer telefonu to «601 234 567», stacjonarny «22 123 45 67».
    Мой телефон «8 912 345-67-89», домашний «(495) 123-45-67».
    mi móvil es «612 345 678»
    Sie erreichen mich unter «030 23125042».
    Danke! «0171 2345678»
    mon numéro c'est le «0639981234»
    me liga no «11 91234-5678»
    il mio cellulare è «347 123 4567»
    je kunt me bellen op «06-12345678»
    mój numer to «512 345 678»
    Пишите: «8 (916) 123-45-67»
    мой телефон «89161234567»
    «09012345678»に電話してください
    電話は«０３−１２３４−５６７８»です
    제 번호는 «01023456789»입니다
    жду курьера, «89035557788»
    폰은 «01112345678»
    mi trovate al «348.1234567»
    Call «(415) 555 - 0132» today`,
  national_id: `Meine Ausweisnummer lautet «L01X00T47».
    mon numéro de sécu est le «295109912611193»
    o meu número de contribuinte é «123456789»
    la mia carta d'identità è «CA12345AB»
    numer dowodu «ABA 300000»
    паспорт «4509 123456», выдан давно
    rg «12.345.678-9»
    면허번호 «11-19-123456-01»
    вот он: «112-233-445 95»
    マイナンバーは«1234 5678 9018»です
    여권번호는 «M12345678»입니다`,
  secret: `Mein Passwort ist «Sonnenblume».
    Mon mot de passe est «tournesol».
    Mi contraseña es «girasol».
    Minha senha é «girassol».
    La mia password è «girasole».
    Mijn wachtwoord is «zonnebloem».
    Moje hasło to «slonecznik».
    Мой пароль «podsolnuh».
    Мой пароль — «подсолнух».
    パスワードは«himawari»です。
    비밀번호는 «haebaragi»입니다.
    Mein Passwort ist «[#7HPR<r'vL.^10Y4» und es geht nicht.
    パスワードは«Sakura2024!»です
    비밀번호는 «hanul#882»입니다
    мой пароль «Zima2024!»
    mijn wachtwoord is «Tulp!2291».
    moje hasło to «Wiosna#77»
    la mia password è «Gatto!991»
    Das Kennwort für das Portal lautet «Regen#41x».
    密码是‘«大写的A，小写的bc，然后是数字123»’`,
  health: `Ich nehme seit Jahren «Insulin» und habe «Vorhofflimmern».
    Je souffre d'«insuffisance rénale» et je prends des «antidépresseurs».
    Tengo «hipotiroidismo» y tomo «metformina».
    Tenho «endometriose» e tomo «sertralina».
    Soffro di «attacchi di panico» e prendo «antidepressivi».
    Ik heb «slaapapneu» en ik slik «antidepressiva».
    Choruję na «łuszczycę» i biorę «metforminę».
    У меня «псориаз», принимаю «метформин».
    私は«潰瘍性大腸炎»で通院しています。«インスリン»を打っています。
    저는 «갑상선기능저하증»이 있어요. «인슐린»을 맞고 있어요.
    Ich habe seit drei Jahren «Diabetes» und «Asthma».
    je souffre d'«épilepsie»
    mi hija tiene «asma»
    estou «grávida»
    soffro di «emicrania»
    ik heb «reuma»
    choruję na «cukrzycę»
    у меня «сахарный диабет 2 типа»
    не приду у дочки с утра «ангина»
    муж после «инсульта»
    «астма» у меня с детства
    엄마가 연세가 많으셔서 «고혈압» 약 드세요
    «독감» 걸려서 못 가요
    어머니가 «암» 투병 중이세요
    bin «schwanger»
    mi madre, que es «diabética», lo necesita
    per mio figlio «autistico»
    no puedo ir tengo «gripe»
    tata jest po «udarze»
    父が«がん»で入院しました
    奶奶«中风»了
    im «pregnant»
    «うつ病»と診断されました
    저는 «고혈압»이 있어요
    I'm 45, live alone and have «diabetes»
    我今年45岁，住在乡下，患有«高血压»
    I have a «herniated disc»`,
  income: `Ich verdiene «4.200 Euro» brutto.
    mon salaire est de «2 800 €» net
    je touche «1500 euros» par mois
    gano «1.900 euros» al mes
    meu salário é «R$ 5.400,00»
    il mio stipendio è di «1.650 euro»
    ik verdien «€ 3.100» per maand
    zarabiam «7500 zł»
    моя зарплата «120 000 рублей»
    私の年収は«550万円»です
    제 연봉은 «4800만 원»입니다
    зп «85 тыс» в месяц
    моя зарплата небольшая, всего около «30 тысяч»
    mein Gehalt ist ca.«2400»
    получаю пенсию «18 000 руб»
    муж получает «сорок тысяч» в месяц
    한 달에 «250만원» 벌어요
    연소득 «1억 2천만원»입니다
    월 소득 «삼백만 원» 정도예요
    세후 «320» 받아요
    hab nur «980 Euro» Rente
    gano «mil quinientos euros»
    ich verdiene «zweitausend Euro»
    je gagne «deux mille euros» par mois
    je gagne «2 100 €»
    ganho «três mil reais»
    guadagno «milleduecento euro»
    lavoro part time, «800 euro» al mese netti
    ik verdien «drieduizend euro»
    zarabiam «pięć tysięcy»
    私の年収は«五百万円»です
    月«25万»稼いでます
    退休金每月«3200»`,
  politics: `Ich wähle seit Jahren «die Grünen».
    Ich bin Mitglied der «SPD».
    Je vote pour «le RN».
    Je suis «socialiste».
    Siempre voto «al PP».
    Soy militante del «PSOE».
    Eu votei «no PT».
    Ho votato per «il PD».
    Ik stem altijd op de «VVD».
    Głosuję na «PiS».
    Я голосовал за «КПРФ».
    «自民党»を支持しています。
    저는 «민주당» 지지자입니다.`,
  religion: `ich bin «katholisch»
    soy «musulmana»`,
};

const HARMLESS = lines(`Die Bestellnummer ist 0171 2345678.
  Die Lieferung kommt am 14.03.2025, das Telefon kostet 1.299,00 €.
  mi número de pedido es 612345678
  el móvil cuesta 699 000 000 pesos
  numer zamówienia 512345678
  номер заказа 89161234567
  注文番号は09012345678です
  주문번호 01023456789
  Goethe wurde am 28. August 1749 geboren.
  Ich habe eine Frage zu Diabetes.
  Ich habe kein Asthma.
  no tengo diabetes
  tengo un cobro de 49,99 € al mes que no reconozco
  Quando recebo os R$ 200 de reembolso?
  Я получаю ошибку 5003
  誕生日プレゼントを3月14日までに届けてください
  糖尿病の原因は何ですか
  Das durchschnittliche Gehalt liegt bei 4.200 Euro.
  パスワードは8文字以上です
  Das Passwort ist abgelaufen.
  Ich bekomme 20 Euro zurück.
  Was will die SPD? Ich habe die CDU gefragt.
  Mein Passwort ist abgelaufen. Mein Passwort ist falsch! Mein Passwort ist gesperrt.
  Le parti socialiste a perdu.
  Mon mot de passe est expiré. Mon mot de passe est incorrect.
  Mi contraseña es incorrecta. La clave es paciencia.
  Minha senha é inválida. Minha senha é fraca.
  La mia password è scaduta. La mia password è sbagliata.
  Mijn wachtwoord is verlopen. Mijn wachtwoord is onjuist.
  Moje hasło jest nieprawidłowe. Moje hasło jest zablokowane.
  Мой пароль устарел. Мой пароль — неверный.
  自民党の政策を教えて。
  подарок на др нужен до 14 марта
  Geschenk zum Geburtstag, bitte bis 14. März
  학생인데 3월 15일에 예약 되나요
  я рак по гороскопу
  у меня вопрос про диабет
  я не болею астмой
  у меня пенсия, заказ на 3000 руб
  вакансия: зарплата от 80 000 руб
  я оплатил зарплатной картой 4500
  당뇨 있는 사람도 먹어도 되나요
  제가 혈압계를 샀어요
  혜택 받고 있는데 월 9,900원 맞나요
  prendo l'abbonamento mensile da 20 euro al mese
  息子がガンプラを買いました
  其他癌症也能报销吗
  {"batch": 89035557788}
  {"password":"Passwort","firstName":"Vorname","lastName":"Фамилия","phone":"電話番号","street":"Straße"}`);

function expectMarked(template, type, detector = rulesAlone) {
  const { text, spans } = expandSample(template);
  const values = (found) => found.map(({ start, end }) => text.slice(start, end));
  expect(values(detector.scan(text).filter((finding) => !type || finding.type === type))).toEqual(values(spans));
}

describe.each(Object.entries(STATED))("%s", (type, samples) => {
  test.each(lines(samples))("%s", (sample) => expectMarked(sample, type));

  test("is found with all the languages in one message", () => expectMarked(lines(samples).join("\n"), type));
});

test.each([
  ["health", "Maria Lindqvist, born 1980, has «HIV»"],
  ["health", "It was May. Recently diagnosed with «lupus», Maria Lindqvist left work"],
  ["health", "Maria Lindqvist's «asthma» is worse"],
  ["health", "来了。患有«糖尿病»的张三今天复诊"],
  ["religion", "Maria Lindqvist (42), a devout «Catholic», called"],
  ["politics", "A lifelong «Democrat», Maria Lindqvist called"],
  ["health", "张三，身份证号110101199001011234，患有«高血压»"],
  ["health", "Maria Lindqvist, Jahrgang 1980, hat «Epilepsie»."],
  ["birth_date", "Кузнецов Артём, «17.09.1992»"],
  ["birth_date", "Кузнецов Артём, 17.09.2024"],
  ["phone", "Marco De Santis «3389876543»"],
  ["health", "Maria Lindqvist wrote in. Anyone who has HIV may apply."],
  ["income", "Maria Lindqvist, a nurse from Leeds, earns «£41,000»"],
  ["religion", "Maria Lindqvist, 44, is a practising «Muslim»"],
])("finds the %s of a named person in %s", (type, sample) => expectMarked(sample, type, createDetector()));

test.each(HARMLESS)("leaves %s", (text) => {
  expect(rulesAlone.scan(text)).toEqual([]);
});

test.each([
  "氏名,電話番号,生年月日,住所\n«佐々木健太郎»,«0312345678»,«1985/03/14»,«東京都渋谷区神南1-2-3»\n",
  "성명,연락처,생년월일\n«김민준»,«0212345678»,«1990년 5월 2일»\n",
  "ФИО;Телефон;Дата рождения\n«Орлова Анна»;«4951234567»;«14.03.1985»\n",
  "nazwisko,data urodzenia\n«Lis»,«9 maja 1991»\n",
  "连接串‘jdbc:mysql://db:3306/prod?password=«Tide{{0-9:4}}x»’连不上，请问怎么排查？",
  "Фамилия: «Орлова»",
  "氏名：«山田 太郎»",
  "지금 주소：«서울 강남구 테헤란로 12»",
  "地址：«北京市海淀区学院路17号»，请尽快发货谢谢",
  "他说“地址：«北京市海淀区学院路17号»”就走了",
  "诊断：«高血压»！请按时复查",
])("reads the labels of %j", (sample) => expectMarked(sample));

test.each([
  "14. März 1985",
  "14 marca 1985",
  "14 марта 1985",
  "14 de marzo de 1985",
  "昭和60年3月14日",
  "1985년 3월 14일",
])("%s is the same day as 1985-03-14", (date) => expect(canonicalOf("birth_date", date)).toBe("1985-03-14"));

test.each([
  ["person", "Jan Kowalski", "Rozmawiałem z «Kowalskim». Przekaż to «Janowi»."],
  ["person", "Анна Петрова", "Позвони «Анне», письмо от «Петровой»."],
  ["person", "Анне Петровой", "«Анна» ответила, а «Петрову» ждут."],
  ["person", "김민준", "«김민준»님께서 오셨고 «김민준»은 갔다. «민준»아!"],
  ["person", "山田太郎", "«山田太郎»さんが来ました"],
  ["birth_date", "1985-03-14", "am «14. März 1985», el «14 de marzo de 1985», «14 марта 1985», «1985년 3월 14일»"],
  ["phone", "+49 171 2345678", "unter «0171/2345678»"],
  ["phone", "8 (916) 123-45-67", "на «+7 916 123 45 67»"],
])("a known %s, %s, is found again", (type, value, sample) => {
  const known = new KnownValues();
  known.add(value, type, "test");
  const { text, spans } = expandSample(sample);
  expect(known.find(text).map(({ start, end }) => ({ start, end }))).toEqual(spans);
});

test.each(Object.entries(LANGUAGES))("the pack %s is well formed", (_, pack) => {
  for (const source of Object.values(pack.phrases ?? {})) expect(() => new RegExp(source)).not.toThrow();
  for (const check of pack.idChecks ?? []) expect(CHECKSUMS).toHaveProperty([check]);
  expect(pack.months?.length ?? 12).toBe(12);
  // A cue is looked up by its first four letters, or its first two characters. One syllable counts where it ends a text.
  const tooShort = /^\p{L}{0,3}\*|^[^가-힣]$/u;
  expect(
    Object.values(pack.cues ?? {})
      .flat()
      .filter((cue) => tooShort.test(cue)),
  ).toEqual([]);
});
