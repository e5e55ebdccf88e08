import { expect, test } from "vitest";
import { askedIn } from "../../../shared/detect/answers/questions.ts";
import { createDetector } from "../../../shared/detect/detector.ts";

// Without the tagger, so that each name and address is found for its question alone.
const detector = createDetector({ disable: ["tagger"] });

function marked(question: string, reply: string, using = detector): string {
  let text = reply;
  for (const { start, end, type } of using.scan(reply, { asked: askedIn(question) }).toReversed())
    text = `${text.slice(0, start)}«${type}:${text.slice(start, end)}»${text.slice(end)}`;
  return text;
}

const rows = (table: string) =>
  table
    .trim()
    .split("\n")
    .map((row) => row.replaceAll("¶", "\n").split(" → "));

test.each(
  rows(`
What is your date of birth? → «birth_date:3 March 1985»
Thanks! And when were you born? I need it to find your file. → it's «birth_date:March 3rd, 1985», thanks
Please confirm your DOB (e.g. 01/31/1990). → «birth_date:03/03/85»
Date of birth: → the «birth_date:3rd of March 1985»
What is your social security number? → sure, it's «national_id:536417720»
Could I have your passport number? → «national_id:X4821907»
And your National Insurance number? → «national_id:QQ 12 34 56 C»
What number can we reach you on? → «phone:4155550132»
What's your password? → «secret:Tulip2291x»
What's your password? → I think it's «secret:Tulip2291x».
What's your password? → «secret:sunflower»
Please enter your 4-digit PIN. → «secret:4821»
What is the code we just sent you? → «secret:482 913»
What is your username and password? → «username:odile85» / «secret:Tulip2291x»
May I have your name? → «person:Quillfeather»
Who am I speaking with? → hi, this is «person:odile varga»
What is your last name? → «person:Baker»
Where should we ship it? → «address:Flat 2, 14 Mill Rise, Otley»
Can I have your name and date of birth? → «person:Odile Varga» «birth_date:3/3/85»
What are your SSN and phone number? → «national_id:536417720» and «phone:4155550132»
To go on I need:¶¶1. **Name**¶2. **Phone**¶3. **Address** → «person:Odile Varga»¶«phone:5550132»¶«address:14 Mill Rise»
Wie lautet Ihr Geburtsdatum? → «birth_date:3. März 1985»
Bitte nennen Sie mir Ihr Passwort. → Ja, das ist «secret:Tulpe2291x»
Name? → «person:okonkwo»
What is your name? → «person:mark»
Name on the order? → «person:will young»
Und Ihr Name? → «person:müller»
Wie heißen Sie? → Sekunde
C'est à quel nom ? → «person:Benali»
Nome completo? → «person:maria das graças de souza»
Qual é o seu nome? → cade meu pedido
Pana godność? → «person:Wróbel»
Как вас зовут? → «person:гульнара»
Как вас зовут? → секунду
请问您贵姓？ → 免贵姓«person:欧阳»
お名前は？ → «person:やまだ たろう»です
お名前は？ → まだです
성함이 어떻게 되세요? → «person:선우진아»요
Wie heißen Sie? → «person:Jörg Achterberg»
Quelle est votre date de naissance ? → le «birth_date:3 mars 1985»
À quel numéro peut-on vous joindre ? → «phone:0639981234»
¿Cuál es su fecha de nacimiento? → «birth_date:3 de marzo de 1985»
¿Me indica su teléfono? → claro, es «phone:612345678»
Qual é o seu CPF? → «national_id:12345678900»
Qual è il suo numero di telefono? → «phone:3471234567»
Wat is uw pincode? → «secret:4821»
Proszę podać datę urodzenia. → «birth_date:3 marca 1985»
Назовите, пожалуйста, дату рождения. → «birth_date:03.03.1985»
Как вас зовут? → «person:Ольга Ветрова»
请问您的出生日期是？ → «birth_date:1985年3月3日»
请问您怎么称呼？ → 我叫«person:王小明»
请输入您的密码。 → «secret:482913»
お名前と生年月日を教えてください。 → «person:山田太郎»、«birth_date:1985年3月3日»です
暗証番号をお願いします。 → «secret:４８２１»です
성함이 어떻게 되세요? → «person:김민수»입니다
생년월일을 알려주세요. → «birth_date:850303»
What is your phone number? → I have none, but my order number is 48213377
What's your password? → it fails on iOS17 only
What is your date of birth? → I would rather fly on May 20th
What is your address? → Set the alarm for 6 am
What is your password? → 7:30
请问您怎么称呼？ → 下次给我注意一点
Wo wohnen Sie? → «address:Am Lindenhof 4, Bonn»
When should it arrive? → 3 March 2027
What is your order number? → 536417720
I have changed your phone number. Anything else? → 48213377
Should I reset the password on db-01 or db-02? → db-02
Which library do you use for password hashing? → passlib
Should I pin the version? → yes, 2024
What name should the class have? → Ledger Writer
What is your email address? → I have 2 of them
`),
)("%s → %s", (question, expected) => {
  expect(marked(question, expected.replace(/«\w+:|»/g, ""))).toBe(expected);
});

const QUESTIONS = ["name", "password", "PIN", "address", "username", "date of birth and phone number"];
const NO_ANSWERS =
  `yes|Yes|No|ok|Sure|I forgot it|I don't remember|Why do you need that?|Sounds good|Go Ahead|Thanks!|Not telling|one moment
  Absolutely|Hold on|Give me 5 minutes|same as before|Cancel|Talk to a human|Nein|Habe ich vergessen|Warum?|Je ne sais pas|No me acuerdo|Não sei
  Non ricordo|Weet ik niet|Nie pamiętam|Не помню|Да|好的|我忘了|不知道|はい|忘れました|네|몰라요|잊어버렸어요`.split(
    /\||\n */,
  );

test.each(QUESTIONS)("a reply that gives no %s passes", (what) => {
  expect(NO_ANSWERS.map((reply) => marked(`What is your ${what}?`, reply))).toEqual(NO_ANSWERS);
});

test("a policy can turn it off", () => {
  expect(marked("Your phone?", "4155550132", createDetector({ disable: ["answer"] }))).toBe("4155550132");
});

test.each([
  "«secret:hunter2!» is my password",
  'btw "«secret:Tulip2291x»" was the wifi password, try it',
  "«birth_date:3 March» is my birthday.",
  "Well, «birth_date:March 3rd, 1985» is her date of birth",
  "«national_id:536417720» is my SSN",
  "1Password is my password manager",
  "On the 3rd it is my birthday, so book 5 May",
  "Safety is my password to success!",
])("named afterwards: %s", (expected) => {
  expect(marked("", expected.replace(/«\w+:|»/g, ""))).toBe(expected);
});

test("a long question and a long reply still go together", () => {
  const question = `What is your date of birth? ${"We keep it safe, as our notice says. ".repeat(25)}`;
  const reply = `Hello,\n\n«birth_date:3 March 1985»\n\n${"The parcel is late again. ".repeat(25)}`;
  expect(marked(question, reply.replace(/«\w+:|»/g, ""))).toBe(reply);
});
