export const policies = {
  titles: { terms: "Condiciones de venta", returns: "Devoluciones", privacy: "Privacidad", legal: "Aviso legal" },
  draftNote: "Borrador: el titular de este sitio aún no ha revisado este texto.",
  drafts: {
    terms: `Estas condiciones se aplican a todo pedido realizado en este sitio al vendedor indicado abajo.

## Pedidos y precios

El contrato se celebra cuando confirmamos tu pedido. Antes de pedir verás el precio total, con impuestos y envío.

## Pago y entrega

Pagas con uno de los métodos ofrecidos al finalizar la compra. Entregamos en la dirección que indiques o guardamos tu pedido para que lo recojas. Si no podemos servir un artículo, te avisamos y lo reembolsamos.

## Tus derechos

Nada en estas condiciones limita tus derechos como consumidor, incluida la garantía legal de conformidad.`,
    returns: `Si un artículo llega dañado o no es el que pediste, [escríbenos](/contact) con tu número de pedido y lo solucionaremos.

Para devolver un artículo por otro motivo, escríbenos antes de enviarlo. El reembolso se hace por el mismo medio de pago. Tus derechos como consumidor no se ven afectados.`,
    returnsEu: `## Derecho de desistimiento

Puedes desistir de tu compra en los 14 días siguientes a la recepción de los bienes, sin indicar el motivo. Usa el [formulario en línea](/policies/withdraw) o envíanos una declaración clara, por ejemplo: «Desisto de mi contrato de los siguientes bienes, pedidos el (fecha), recibidos el (fecha)», con tu nombre y dirección.

## Qué ocurre después

Devuelve los bienes en los 14 días siguientes a tu aviso; el coste de la devolución corre de tu cuenta. Reembolsamos lo pagado, incluido el envío estándar, en los 14 días siguientes a tu aviso y por el mismo medio de pago. Podemos esperar a recibir los bienes o la prueba de su envío.

## Excepciones

Este derecho no cubre los bienes hechos a medida, los que caducan con rapidez ni los productos de higiene desprecintados.`,
    privacy: `La empresa indicada abajo es responsable de los datos personales recogidos en este sitio.

## Qué recogemos y para qué

Cuando haces un pedido, reservas o nos escribes, guardamos los datos que introduces para atender tu solicitud y cumplir nuestras obligaciones contables, y solo durante el tiempo necesario. Si te suscribes a nuestras novedades, guardamos tu correo hasta que nos pidas la baja.

## Quién más los trata

Nuestros proveedores de alojamiento, base de datos, correo y transporte actúan por cuenta nuestra. Los pagos con tarjeta se hacen en las páginas de Stripe y nunca vemos el número de tu tarjeta.

## Cookies

Este sitio solo usa las cookies que necesita para funcionar, como la de tu carrito.

## Tus derechos

Puedes pedir ver, corregir, exportar o borrar tus datos, u oponerte a su uso: [escríbenos](/contact). También puedes reclamar ante tu autoridad de protección de datos.`,
    legal: `El titular de este sitio es la empresa indicada abajo. También puedes usar el [formulario de contacto](/contact).`,
  },
};
