export const policies = {
  titles: { terms: "AGB", returns: "Widerruf und Rückgabe", privacy: "Datenschutz", legal: "Impressum" },
  draftNote: "Entwurf: Der Betreiber dieser Website hat diesen Text noch nicht geprüft.",
  drafts: {
    terms: `Diese Bedingungen gelten für jede Bestellung auf dieser Website bei dem unten genannten Verkäufer.

## Bestellungen und Preise

Der Vertrag kommt zustande, wenn wir Ihre Bestellung bestätigen. Vor der Bestellung sehen Sie den Gesamtpreis mit Steuern und Versand.

## Zahlung und Lieferung

Sie zahlen mit einer der an der Kasse angebotenen Zahlungsarten. Wir liefern an die angegebene Adresse oder halten die Bestellung zur Abholung bereit. Können wir einen Artikel nicht liefern, informieren wir Sie und erstatten ihn.

## Ihre Rechte

Diese Bedingungen schränken Ihre Verbraucherrechte nicht ein, auch nicht die gesetzliche Gewährleistung.`,
    returns: `Kommt ein Artikel beschädigt an oder ist es nicht der bestellte, [schreiben Sie uns](/contact) mit Ihrer Bestellnummer. Wir kümmern uns darum.

Bei Rückgaben aus anderen Gründen melden Sie sich bitte vor dem Versand. Wir erstatten über die verwendete Zahlungsart. Ihre Verbraucherrechte bleiben unberührt.`,
    returnsEu: `## Widerrufsrecht

Sie können Ihren Kauf binnen 14 Tagen nach Erhalt der Ware ohne Angabe von Gründen widerrufen. Nutzen Sie das [Online-Formular](/policies/withdraw) oder senden Sie uns eine eindeutige Erklärung, etwa: „Ich widerrufe den Vertrag über folgende Waren, bestellt am (Datum), erhalten am (Datum)“, mit Name und Anschrift.

## Folgen des Widerrufs

Senden Sie die Ware binnen 14 Tagen nach Ihrem Widerruf zurück; die Kosten der Rücksendung tragen Sie. Wir erstatten Ihre Zahlung einschließlich der Standardlieferung binnen 14 Tagen nach Eingang des Widerrufs über dasselbe Zahlungsmittel. Wir dürfen warten, bis uns die Ware oder ein Versandnachweis vorliegt.

## Ausnahmen

Das Recht gilt nicht für Sonderanfertigungen, schnell verderbliche Waren und entsiegelte Hygieneartikel.`,
    privacy: `Verantwortlich für die auf dieser Website erhobenen personenbezogenen Daten ist das unten genannte Unternehmen.

## Was wir erheben, und wozu

Wenn Sie bestellen, buchen oder uns schreiben, speichern wir Ihre Angaben, um Ihr Anliegen zu erfüllen und unseren Buchführungspflichten nachzukommen, und nur so lange wie dafür nötig. Abonnieren Sie unsere Neuigkeiten, speichern wir Ihre E-Mail-Adresse bis zu Ihrer Abmeldung.

## Wer die Daten noch verarbeitet

Unsere Dienstleister für Hosting, Datenbank, E-Mail und Versand handeln in unserem Auftrag. Kartenzahlungen erfolgen auf den Seiten von Stripe; Ihre Kartennummer sehen wir nie.

## Cookies

Diese Website setzt nur technisch notwendige Cookies, etwa für den Warenkorb.

## Ihre Rechte

Sie können Auskunft, Berichtigung, Übertragung oder Löschung Ihrer Daten verlangen oder ihrer Nutzung widersprechen: [Schreiben Sie uns](/contact). Sie können sich auch bei Ihrer Datenschutzbehörde beschweren.`,
    legal: `Anbieter dieser Website ist das unten genannte Unternehmen. Sie erreichen uns auch über das [Kontaktformular](/contact).`,
  },
};
