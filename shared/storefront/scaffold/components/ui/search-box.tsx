import { t } from "@/lib/i18n";
import { inputClass } from "./field";
import { Icon } from "./icon";

/** The field `q` and its button, for a form that searches. */
export function SearchBox({ value }: { value?: string }) {
  return (
    <div className="relative min-w-0 flex-1">
      <input
        key={value}
        type="search"
        name="q"
        defaultValue={value}
        aria-label={t.nav.search}
        placeholder={t.nav.search}
        className={`${inputClass} pe-12`}
      />
      <button aria-label={t.nav.search} className="absolute inset-y-0 end-0 grid w-12 place-items-center">
        <Icon name="search" />
      </button>
    </div>
  );
}
