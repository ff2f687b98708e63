export const policies = {
  titles: { terms: "Terms of sale", returns: "Returns", privacy: "Privacy", legal: "Legal notice" },
  draftNote: "Draft: the owner of this site has yet to review this text.",
  drafts: {
    terms: `These terms apply to every order placed on this site with the seller named below.

## Orders and prices

A contract is made when we confirm your order. Before you order, the checkout shows the full price, with any tax and shipping.

## Payment and delivery

You pay by one of the methods offered at checkout. We deliver to the address that you give, or hold your order for pickup. If we cannot supply an item, we tell you and refund it.

## Your rights

Nothing in these terms limits your rights as a consumer, including the legal guarantee for faulty goods.`,
    returns: `If an item arrives damaged, or is not what you ordered, [contact us](/contact) with your order number and we will put it right.

To return an item for any other reason, please contact us before you send it. Refunds go back the way you paid. Your rights as a consumer are not affected.`,
    returnsEu: `## Right of withdrawal

You may withdraw from your purchase within 14 days of receiving the goods, without giving a reason. Use the [online withdrawal form](/policies/withdraw), or send us any clear statement, such as: “I withdraw from my contract for the following goods, ordered on (date), received on (date)”, with your name and address.

## What happens next

Send the goods back within 14 days of telling us; you bear the cost of returning them. We refund what you paid, including standard delivery, within 14 days of your notice and by the same means of payment. We may wait until we have the goods, or proof that you sent them.

## Exceptions

The right does not cover goods made to your specification, goods that perish quickly, or sealed hygiene goods once opened.`,
    privacy: `The business named below is responsible for the personal data collected on this site.

## What we collect, and why

When you order, book or write to us, we keep the details that you enter, in order to fulfil your request and to meet our accounting duties. We keep them no longer than those purposes require. If you subscribe to our news, we keep your email address until you ask us to stop.

## Who else handles it

Our hosting, database, email and delivery providers act on our behalf. Card payments are made on Stripe’s pages, and we never see your card number.

## Cookies

This site sets only the cookies that it needs to work, such as the one that holds your cart.

## Your rights

You may ask to see, correct, export or delete your data, or object to its use: [contact us](/contact). You may also complain to your data protection authority.`,
    legal: `This site is published by the business named below. You can also reach us through the [contact form](/contact).`,
  },
};
