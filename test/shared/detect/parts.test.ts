import { expect, test } from "vitest";
import { partsOfHanName } from "../../../shared/detect/known/han-name-parts.ts";
import { partsOf } from "../../../shared/detect/known/parts.ts";

const shown = (value, parts) => parts.map(({ start, end, role }) => `${role}=${value.slice(start, end)}`).join("|");

test.each([
  "first_name=Jürgen| |surname=Schäfer",
  "first_name=Pieter| |surname=van| |surname=der| |surname=Meulen",
  "first_name=Lucía| |surname=García| |surname=López",
  "first_name=Mary| |middle_name=Ann| |surname=Baker",
  "first_name=Иван| |surname=Петров",
  "surname=Петров| |first_name=Иван| |middle_name=Сергеевич",
  "first_name=Анна| |middle_name=Сергеевна",
  "first_name=Иван| |middle_name=Сергеевич| |surname=Петров",
  "surname=王|first_name=小明",
  "surname=欧阳|first_name=雪",
  "surname=山田|first_name=太郎",
  "surname=田中|first_name=実",
  "surname=佐藤| |first_name=花子",
  "surname=김|first_name=민수",
])("the name %s", (marked) => {
  const name = marked.replace(/\w+=|\|/g, "");
  expect(shown(name, partsOfHanName(name) ?? partsOf("person", name))).toBe(marked.replaceAll("| |", "|"));
});

test.each([
  ["Hauptstraße 5, 10115 Berlin", "street=Hauptstraße 5|postcode=10115|city=Berlin"],
  ["8 rue des lilas 69003 lyon", "street=8 rue des lilas|postcode=69003|city=lyon"],
  ["Calle Mayor, 12, 3º B, 28013 Madrid", "street=Calle Mayor|street=12|street=3º B|postcode=28013|city=Madrid"],
  ["Via Roma 4\n20121 Milano (MI)", "street=Via Roma 4|postcode=20121|city=Milano|state=MI"],
  [
    "Rua Augusta, 150, São Paulo - SP, 01305-000",
    "street=Rua Augusta|street=150|city=São Paulo|state=SP|postcode=01305-000",
  ],
  ["kerkstraat 12, 1017 gl amsterdam", "street=kerkstraat 12|postcode=1017 gl|city=amsterdam"],
  ["ul. Długa 3/4, 80-827 Gdańsk", "street=ul. Długa 3/4|postcode=80-827|city=Gdańsk"],
  [
    "101000, Москва, ул. Тверская, д. 7, кв. 12",
    "postcode=101000|city=Москва|street=ул. Тверская|street=д. 7|street=кв. 12",
  ],
  ["〒150-0041 東京都渋谷区神南1-2-3", "postcode=〒150-0041|state=東京都|city=渋谷区|street=神南1-2-3"],
  ["浙江省杭州市西湖区文三路90号", "state=浙江省|city=杭州市西湖区|street=文三路90号"],
  ["경기도 성남시 분당구 판교로 235", "state=경기도|city=성남시 분당구|street=판교로 235"],
])("the address %j", (address, parts) => expect(shown(address, partsOf("address", address))).toBe(parts));
