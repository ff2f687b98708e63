export const policies = {
  titles: { terms: "Conditions de vente", returns: "Retours", privacy: "Confidentialité", legal: "Mentions légales" },
  draftNote: "Brouillon : le responsable de ce site n’a pas encore relu ce texte.",
  drafts: {
    terms: `Ces conditions s’appliquent à toute commande passée sur ce site auprès du vendeur indiqué ci-dessous.

## Commandes et prix

Le contrat est conclu lorsque nous confirmons votre commande. Avant de commander, vous voyez le prix total, taxes et livraison comprises.

## Paiement et livraison

Vous payez par l’un des moyens proposés lors de la commande. Nous livrons à l’adresse indiquée ou gardons votre commande pour un retrait. Si un article ne peut être fourni, nous vous prévenons et le remboursons.

## Vos droits

Rien dans ces conditions ne limite vos droits de consommateur, dont la garantie légale de conformité.`,
    returns: `Si un article arrive abîmé ou ne correspond pas à votre commande, [contactez-nous](/contact) avec votre numéro de commande et nous y remédierons.

Pour tout autre retour, contactez-nous avant l’envoi. Le remboursement se fait par le moyen de paiement utilisé. Vos droits de consommateur restent entiers.`,
    returnsEu: `## Droit de rétractation

Vous pouvez vous rétracter dans les 14 jours suivant la réception des biens, sans donner de motif. Utilisez le [formulaire en ligne](/policies/withdraw) ou envoyez-nous une déclaration claire, par exemple : « Je me rétracte du contrat portant sur les biens suivants, commandés le (date), reçus le (date) », avec vos nom et adresse.

## Et ensuite

Renvoyez les biens dans les 14 jours suivant votre décision ; les frais de retour sont à votre charge. Nous remboursons les sommes versées, livraison standard comprise, dans les 14 jours suivant votre notification et par le même moyen de paiement. Nous pouvons attendre d’avoir reçu les biens ou la preuve de leur envoi.

## Exceptions

Ce droit ne couvre pas les biens faits sur mesure, les biens rapidement périssables, ni les produits d’hygiène descellés.`,
    privacy: `L’entreprise indiquée ci-dessous est responsable des données personnelles recueillies sur ce site.

## Ce que nous recueillons, et pourquoi

Lorsque vous commandez, réservez ou nous écrivez, nous conservons les informations saisies pour traiter votre demande et respecter nos obligations comptables, pas plus longtemps que nécessaire. Si vous vous abonnez à nos actualités, nous gardons votre adresse e-mail jusqu’à ce que vous nous demandiez d’arrêter.

## Qui d’autre les traite

Nos prestataires d’hébergement, de base de données, d’e-mail et de livraison agissent pour notre compte. Les paiements par carte se font sur les pages de Stripe, et nous ne voyons jamais votre numéro de carte.

## Cookies

Ce site ne dépose que les cookies nécessaires à son fonctionnement, comme celui de votre panier.

## Vos droits

Vous pouvez demander à consulter, corriger, exporter ou supprimer vos données, ou vous opposer à leur usage : [contactez-nous](/contact). Vous pouvez aussi saisir votre autorité de protection des données.`,
    legal: `Ce site est édité par l’entreprise indiquée ci-dessous. Vous pouvez aussi nous joindre par le [formulaire de contact](/contact).`,
  },
};
