import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";

const detector = createDetector();

function marked(text: string): string {
  let result = text;
  for (const { start, end, type } of detector.scan(text).toReversed())
    result = `${result.slice(0, start)}«${type}:${result.slice(start, end)}»${result.slice(end)}`;
  return result;
}

const KINDS = {
  "numbers after a name or an address": `saludos¶«person:Marta Gil»¶«phone:655 12 34 56»
    pozdr¶«person:Tomasz Lis»¶«phone:601 234 567»
    «person:ana lima» «birth_date:10/08/1991» «phone:11987654321»
    «person:jan roth» «birth_date:3.7.1981»
    «person:김수현» «birth_date:920315» «phone:01012345678»
    «person:박소라»/«birth_date:1992.03.15»/«phone:010-2222-3333»
    «address:Calle Mayor 14, 28013 Madrid»¶«phone:655123456»
    «person:Bas Kok»¶«phone:0612345678»
    «person:Marta Gil» 12/03/2024
    «person:Marta Gil» 655 123 456 €
    «person:Sarah Jones» 1715785200
    «person:Ann Cole» «phone:4155550132»
    pedido nuevo 655123456`,
  "two labels with no colons": `nome «person:marco» cognome «person:bianchi»
    vorname «person:lena» nachname «person:vogel»
    nom «person:leroy» prenom «person:zoé»
    фамилия «person:волк» имя «person:вера»
    bitte vorname und nachname eingeben
    el nombre y apellido son obligatorios
    nome string cognome string`,
  "a name after a greeting": `danke, lg «person:anni»
    bises «person:manu»
    suche einen lg fernseher
    saludos cordiales
    cordialement merci
    groetjes terug`,
  abbreviations: `cel «phone:3001234567»
    tlm «phone:912345678»
    cf «national_id:rssmra85t10a562s»
    f. nac «birth_date:3-4-1990»
    steuer id «national_id:86095742719»
    cf. the report 20240117
    notes.txt has 4155550132 rows`,
  "years of two digits": `née le «birth_date:5 mai 88» tel «phone:0612345678»
    nacida el «birth_date:3 de abril del 90»
    ur «birth_date:3 maja 88»
    bday «birth_date:4 july 92»
    «birth_date:92年6月18日»生的
    «birth_date:92년 3월 15일»생
    mon anniversaire est le «birth_date:5 mai» 40 ans déjà`,
  "statements that leave out the writer": `«health:schwanger» im 5. monat, geht das
    «health:diabétique» depuis 10 ans
    30 weken «health:zwanger» mag dit
    «health:астматик», можно?
    got «health:asthma» n need the inhaler
    有«health:高血压» 这个能吃吗
    «health:妊娠»中でも飲めますか
    «income:1300» netos al mes
    take home «income:2100» a month
    有糖尿病的人能吃吗
    Have diabetes? Try our app
    have insulin pens in stock?
    Have cancer screening slots opened yet?
    termin im diabetes zentrum
    miete 1200 netto im monat
    the average salary is 3200 a month`,
  "places named after saints": `o frete pra são josé dos campos é quanto
    os nomes são «person:José» e «person:Maria»`,
};

describe.each(Object.entries(KINDS))("%s", (_, rows) => {
  test.each(rows.split(/\n\s*/))("%s", (row) => {
    const expected = row.replaceAll("¶", "\n");
    expect(marked(expected.replace(/«\w+:|»/g, ""))).toBe(expected);
  });
});
