import { notFound } from "next/navigation";
import { FieldsForm } from "@/components/admin/fields-form";
import { PhotoUploader } from "@/components/admin/photo-uploader";
import { DeleteButton, Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { ButtonLink } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Icon } from "@/components/ui/icon";
import { Picture } from "@/components/ui/picture";
import { arrangePhoto } from "@/lib/admin/actions/photos";
import {
  addVariant,
  createProduct,
  deleteProduct,
  deleteVariant,
  saveProduct,
  saveVariant,
} from "@/lib/admin/actions/products";
import { OFFER_FIELDS, PRODUCT_FIELDS, VARIANT_FIELDS } from "@/lib/admin/forms";
import { inOrder, listCategories } from "@/lib/catalog";
import type { Tables } from "@/lib/database.types";
import { t } from "@/lib/i18n";

const BACK = { href: "/admin/products", label: t.admin.sections.products };
const VARIANT_COLUMNS = "grid-cols-2 sm:grid-cols-3";

export async function NewProduct() {
  const [name, ...others] = PRODUCT_FIELDS;
  return (
    <Screen title={t.admin.add} back={BACK}>
      <Panel>
        <FieldsForm
          action={createProduct}
          fields={[name, ...OFFER_FIELDS, ...others]}
          related={{ category_id: await listCategories() }}
        />
      </Panel>
    </Screen>
  );
}

export async function ProductEditor({ db, id }: ScreenProps & { id: string }) {
  const [{ data: product }, categories] = await Promise.all([
    db.from("products").select("*, variants(*), product_images(*)").eq("id", id).maybeSingle().throwOnError(),
    listCategories(),
  ]);
  if (!product) notFound();

  return (
    <Screen
      title={product.name}
      back={BACK}
      actions={
        <>
          <DeleteButton action={deleteProduct} values={{ product: id }} />
          {product.status === "active" && (
            <ButtonLink href={`/products/${product.slug}`} variant="secondary">
              {t.admin.viewOnSite}
            </ButtonLink>
          )}
        </>
      }
    >
      <Panel>
        <FieldsForm
          action={saveProduct}
          values={{ product: id }}
          fields={PRODUCT_FIELDS}
          row={product}
          related={{ category_id: categories }}
        />
      </Panel>
      <Photos productId={id} images={inOrder(product.product_images)} />
      <Variants productId={id} variants={inOrder(product.variants)} />
    </Screen>
  );
}

function Photos({ productId, images }: { productId: string; images: Tables<"product_images">[] }) {
  return (
    <Panel title={t.admin.photos.title}>
      <ol className="grid grid-cols-3 gap-3 empty:hidden sm:grid-cols-5">
        {images.map((image, index) => (
          <li key={image.id}>
            <div className="relative aspect-4/5 overflow-hidden rounded-[min(var(--radius-card),0.5rem)]">
              <Picture src={image.url} alt={image.alt} seed={image.id} sizes="12rem" />
            </div>
            <Form
              action={arrangePhoto}
              values={{ product: productId, image: image.id }}
              className="flex flex-wrap justify-between"
            >
              <button
                name="move"
                value="earlier"
                disabled={index === 0}
                aria-label={t.admin.photos.earlier}
                className="p-3 disabled:invisible"
              >
                <Icon name="back" className="size-5 rtl:rotate-180" />
              </button>
              <button name="move" value="remove" aria-label={t.cart.remove} className="p-3 text-danger">
                <Icon name="close" />
              </button>
            </Form>
          </li>
        ))}
      </ol>
      <PhotoUploader target={{ product: productId }} labels={t.admin.photos} />
    </Panel>
  );
}

function Variants({ productId, variants }: { productId: string; variants: Tables<"variants">[] }) {
  const nextPosition = (variants.at(-1)?.position ?? -1) + 1;
  return (
    <Panel title={t.admin.variants}>
      {variants.map((variant) => (
        <div key={variant.id} className="relative border-b border-border pb-5">
          <FieldsForm
            action={saveVariant}
            values={{ variant: variant.id, stock_shown: variant.stock ?? "" }}
            fields={VARIANT_FIELDS}
            row={variant}
            className={VARIANT_COLUMNS}
          />
          {variants.length > 1 && (
            <div className="absolute end-0 bottom-6">
              <DeleteButton action={deleteVariant} values={{ variant: variant.id }} />
            </div>
          )}
        </div>
      ))}
      <details key={nextPosition}>
        <summary className="py-2 font-medium">{t.admin.addVariant}</summary>
        <FieldsForm
          action={addVariant}
          values={{ product: productId, position: nextPosition }}
          fields={VARIANT_FIELDS}
          className={`mt-3 ${VARIANT_COLUMNS}`}
        />
      </details>
    </Panel>
  );
}
