import { site } from "@/lib/site";

const EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK".split(" ");

const REST = `AD AE AF AG AI AL AM AO AR AS AU AW AX AZ BA BB BD BF BH BI BJ BL BM BN BO BQ BR BS BT BW BY BZ CA CC CD
CF CG CH CI CK CL CM CN CO CR CU CV CW CX DJ DM DO DZ EC EG EH ER ET FJ FK FM FO GA GB GD GE GF GG GH GI GL GM GN GP GQ
GT GU GW GY HK HN HT ID IL IM IN IQ IR IS JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LY MA MC MD
ME MF MG MH MK ML MM MN MO MP MQ MR MS MU MV MW MX MY MZ NA NC NE NF NG NI NO NP NR NU NZ OM PA PE PF PG PH PK PM PN PR
PS PW PY QA RE RS RU RW SA SB SC SD SG SH SJ SL SM SN SO SR SS ST SV SX SY SZ TC TD TG TH TJ TK TL TM TN TO TR TT TV TW
TZ UA UG US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW`.split(/\s/);

export const COUNTRIES = [...EU, ...REST];

/** Whether the seller has the duties of EU consumer law. */
export const sellsFromEu = EU.includes(site.country ?? "");

const names = new Intl.DisplayNames(site.locale, { type: "region" });

export function countryName(code: string): string {
  return COUNTRIES.includes(code) ? (names.of(code) ?? code) : code;
}

export function countryOptions(codes: string[]): { value: string; label: string }[] {
  const { compare } = new Intl.Collator(site.locale);
  return codes.map((code) => ({ value: code, label: countryName(code) })).toSorted((a, b) => compare(a.label, b.label));
}
