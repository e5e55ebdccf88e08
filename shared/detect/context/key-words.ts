const list = (text: string): string[] => text.trim().split(/\s*[,\n]\s*/);
export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Each noun alone, and with each way to write "number" after it. */
const numbered = (text: string): string[] =>
  list(text).flatMap((noun) => ["", " number", " no", " num", " nr"].map((ending) => noun + ending));

/** How keys, labels and column headers end, by the kind of value that they hold. Spaces are optional in the key. */
export const KEY_PHRASES = {
  name: list("name, full name, display name, nombre, nome, nom, 名字"),
  person: list(`
    first name, last name, middle name, given name, family name, maiden name, legal name, real name, preferred name
    surname, forename, fname, lname, name on card, card holder, account holder, next of kin
    vorname, nachname, prénom, prenom, apellido, sobrenome, cognome
    姓名, 姓氏, 姓, 联系人, 收件人, 收货人, 寄件人, 持卡人, 收款人, 申请人, 投保人, 被保险人, 户名`),
  role: list(`
    customer, patient, passenger, guest, employee, applicant, candidate, recipient, attendee, beneficiary, payee, spouse
    student, contact, 患者, 客户, 乘客, 负责人, 经办人`),
  address: list("address, addr, adresse, anschrift, dirección, endereço, ship to, deliver to, 地址, 住址, 住所"),
  street: list("street, street address, street name, address line, addr line, straße, strasse"),
  birth_date: list(`
    dob, date of birth, birth date, birthday, born, geburtsdatum, date de naissance, fecha de nacimiento
    data de nascimento, 出生日期, 出生年月, 生日`),
  phone: [
    ...numbered("phone, telephone, tel, mobile, cell, cellphone, fax, whatsapp"),
    ...list("contact number, contact no, msisdn, telefon, telefone, teléfono, celular"),
    ...list("电话, 电话号, 电话号码, 手机, 手机号, 手机号码, 联系方式"),
  ],
  national_id: [
    ...numbered(
      "ssn, social security, national id, national insurance, tax id, id card, passport, nhs, aadhaar, aadhar",
    ),
    ...numbered("driver license, drivers license, driver licence, driving licence, driving license, medical record"),
    ...list("id number, identity number, license number, licence number, pan number, passport id, itin, nino, mrn"),
    ...list("cpf, dni, bsn, pesel, personnummer, steuer id, codice fiscale"),
    ...list("身份证, 身份证号, 身份证号码, 证件号, 证件号码, 护照, 护照号, 护照号码, 驾驶证号, 社保号"),
  ],
  card: [...numbered("card, credit card, cc"), ...list("卡号, 银行卡, 信用卡")],
  security_code: list("cvv, cvc"),
  iban: list("iban"),
  bank_account: [
    ...numbered("bank account, acct"),
    ...list("account number, account no, routing number, sort code, 银行账号, 银行账户, 收款账号"),
  ],
  username: list(
    "user name, screen name, twitter, twitter handle, instagram, telegram, wechat, wechat id, 用户名, 微信, 微信号",
  ),
  device_id: list("imei, imsi, udid, idfa, device id, android id, advertising id, serial number, vin, 设备号, 序列号"),
  coordinates: list("latitude, longitude, lat, lon, lng, long, 经度, 纬度"),
  plate: list("plate, license plate, licence plate, number plate, plate number, plate no, 车牌, 车牌号, 车牌号码"),
  health: list(`
    diagnosis, diagnoses, medical condition, health condition, medical history, allergy, allergies, medication
    disability, 诊断, 诊断结果, 病史, 过敏史`),
  income: list("salary, income, wage, 工资, 薪资, 月薪, 年薪, 月收入, 年收入"),
  religion: list("religion, religious affiliation, 宗教, 宗教信仰"),
  politics: list("political party, political affiliation, party affiliation, political view, 政治面貌"),
  sexuality: list("sexual orientation, sexuality, 性取向"),
};

/** Words for a person, which make `name` theirs: `patient_name`, {"patient": {"name": …}}. */
export const ROLES = wordSet(`
  customer patient passenger guest employee applicant candidate recipient attendee beneficiary payee payer spouse
  student contact person people member buyer holder cardholder sender receiver traveler traveller participant user
  mother father guardian doctor physician teacher staff billing shipping my your his her
  客户 患者 乘客 用户 员工 联系人`);

/** Other words that leave an ambiguous key personal: `home_address`, but not `memory_address`. */
export const OWN_QUALIFIERS = wordSet(`
  home work office mailing postal delivery residential residence permanent current previous new old full formatted
  primary secondary pickup dropoff destination physical personal annual monthly yearly household gps start end vehicle car`);

/** Words that turn any key into a flag, a statistic or something of a firm's. */
export const NOT_PERSONAL = wordSet(
  "has is show hide use require include min max average avg mean median total company repo repository",
);

/** Keys that only a person's record has, beyond those whose own kind says so. */
export const PERSON_KEYS = wordSet("email mail age gender sex nationality occupation relationship 邮箱 年龄 性别");

/** Keys that mark the record of a product, a firm, a file or a tool. */
export const THING_KEYS = wordSet(`
  price sku quantity version description parameter argument schema path size rating cuisine website homepage hour
  category brand industry license summary 价格 评分`);

/** `billingAddress2`, `billing_address` and `Billing Address (home)` all read `billing`, `address`. */
export const wordsOf = (key: string): string[] =>
  key
    .replace(/ [(（][^()（）]{0,20}[)）]|['’]s\b/g, "")
    .replace(/(?<=^[\u4e00-\u9fff])[ \u3000]+(?=[\u4e00-\u9fff]$)/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\u00df-\u00ff]+|[\u4e00-\u9fff]+/g) ?? [];
