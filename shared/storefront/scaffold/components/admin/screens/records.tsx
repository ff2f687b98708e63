import { notFound } from "next/navigation";
import { FieldsForm } from "@/components/admin/fields-form";
import { PhotoUploader } from "@/components/admin/photo-uploader";
import { DeleteButton, List, ListRow, PAGE_SIZE, Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Pagination } from "@/components/ui/pagination";
import { Picture } from "@/components/ui/picture";
import { deleteRecord, saveRecord } from "@/lib/admin/actions/records";
import { type RecordKey, RECORDS, tableOf } from "@/lib/admin/records";
import type { AdminDb } from "@/lib/admin/session";
import { t } from "@/lib/i18n";
import { pageNumber, pageRange, toPage } from "@/lib/query";

/** Opening hours may belong to a service. */
async function servicesFor(db: AdminDb, type: RecordKey): Promise<{ id: string; name: string }[]> {
  return type === "hours" ? (await db.from("services").select("id, name").order("name").throwOnError()).data : [];
}

export async function Records({ db, query, type }: ScreenProps & { type: RecordKey }) {
  let records = tableOf(db, type).select();
  for (const column of [...RECORDS[type].order, "id"]) {
    records = records.order(column.replace("-", ""), { ascending: !column.startsWith("-") });
  }
  const [{ data }, services] = await Promise.all([
    records.range(...pageRange(pageNumber(query), PAGE_SIZE)).throwOnError(),
    servicesFor(db, type),
  ]);
  const { rows, hasMore } = toPage(data, PAGE_SIZE);

  return (
    <Screen title={t.admin.sections[type]} actions={<ButtonLink href={`/admin/${type}/new`}>{t.admin.add}</ButtonLink>}>
      <List>
        {rows.map((row) => {
          const { title, detail, amount, badge } = RECORDS[type].summary(row);
          return (
            <ListRow
              key={row.id}
              href={`/admin/${type}/${row.id}`}
              title={title}
              detail={detail ?? services.find(({ id }) => id === row.service_id)?.name}
              badges={badge && <Badge>{badge}</Badge>}
              end={amount}
            />
          );
        })}
      </List>
      <Pagination path={`/admin/${type}`} query={query} hasMore={hasMore} />
    </Screen>
  );
}

export async function RecordEditor({ db, type, id }: ScreenProps & { type: RecordKey; id?: string }) {
  const row = id && ((await tableOf(db, type).select().eq("id", id).maybeSingle().throwOnError()).data ?? notFound());

  return (
    <Screen
      title={row ? RECORDS[type].summary(row).title : t.admin.add}
      back={{ href: `/admin/${type}`, label: t.admin.sections[type] }}
      actions={id && <DeleteButton action={deleteRecord} values={{ key: type, record: id }} />}
    >
      <Panel>
        <FieldsForm
          action={saveRecord}
          values={{ key: type, record: id }}
          fields={RECORDS[type].fields}
          row={row}
          related={{ service_id: await servicesFor(db, type) }}
        />
      </Panel>
      {type === "posts" && id && (
        <Panel title={t.fields.image_url}>
          <div className="relative aspect-3/2 max-w-sm overflow-hidden rounded-card">
            <Picture src={row.image_url} seed={row.slug} sizes="24rem" />
          </div>
          <PhotoUploader target={{ post: id }} labels={t.admin.photos} />
        </Panel>
      )}
    </Screen>
  );
}
