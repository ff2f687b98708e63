// Generated from the database's schema. Do not edit.

export type Json = string | number | boolean | null | { [key: string]: Json | undefined } | Json[];

export type Database = {
  public: {
    Tables: {
      admin_links: {
        Row: { expires_at: string; token_hash: string };
        Insert: { expires_at: string; token_hash: string };
        Update: { expires_at?: string; token_hash?: string };
        Relationships: [];
      };
      admins: {
        Row: { created_at: string; email: string; user_id: string };
        Insert: { created_at?: string; email: string; user_id: string };
        Update: { created_at?: string; email?: string; user_id?: string };
        Relationships: [];
      };
      bookings: {
        Row: { created_at: string; email: string; ends_at: string; id: string; is_test: boolean; name: string; note: string; phone: string; service_id: string | null; service_name: string; starts_at: string; status: string };
        Insert: { created_at?: string; email: string; ends_at: string; id?: string; is_test?: boolean; name: string; note?: string; phone?: string; service_id?: string | null; service_name: string; starts_at: string; status?: string };
        Update: { created_at?: string; email?: string; ends_at?: string; id?: string; is_test?: boolean; name?: string; note?: string; phone?: string; service_id?: string | null; service_name?: string; starts_at?: string; status?: string };
        Relationships: [{ foreignKeyName: "bookings_service_id_fkey"; columns: ["service_id"]; isOneToOne: false; referencedRelation: "services"; referencedColumns: ["id"] }];
      };
      categories: {
        Row: { description: string; id: string; name: string; position: number; slug: string };
        Insert: { description?: string; id?: string; name: string; position?: number; slug: string };
        Update: { description?: string; id?: string; name?: string; position?: number; slug?: string };
        Relationships: [];
      };
      closures: {
        Row: { first_day: string; id: string; last_day: string };
        Insert: { first_day: string; id?: string; last_day: string };
        Update: { first_day?: string; id?: string; last_day?: string };
        Relationships: [];
      };
      coupons: {
        Row: { active: boolean; code: string; created_at: string; expires_at: string | null; id: string; kind: string; max_uses: number | null; min_subtotal_minor: number; value: number };
        Insert: { active?: boolean; code: string; created_at?: string; expires_at?: string | null; id?: string; kind: string; max_uses?: number | null; min_subtotal_minor?: number; value?: number };
        Update: { active?: boolean; code?: string; created_at?: string; expires_at?: string | null; id?: string; kind?: string; max_uses?: number | null; min_subtotal_minor?: number; value?: number };
        Relationships: [];
      };
      messages: {
        Row: { body: string; created_at: string; email: string; id: string; name: string };
        Insert: { body: string; created_at?: string; email: string; id?: string; name: string };
        Update: { body?: string; created_at?: string; email?: string; id?: string; name?: string };
        Relationships: [];
      };
      opening_hours: {
        Row: { closes: string; id: string; opens: string; service_id: string | null; weekday: number };
        Insert: { closes: string; id?: string; opens: string; service_id?: string | null; weekday: number };
        Update: { closes?: string; id?: string; opens?: string; service_id?: string | null; weekday?: number };
        Relationships: [{ foreignKeyName: "opening_hours_service_id_fkey"; columns: ["service_id"]; isOneToOne: false; referencedRelation: "services"; referencedColumns: ["id"] }];
      };
      order_items: {
        Row: { id: string; name: string; order_id: string; position: number; product_id: string | null; quantity: number; sku: string | null; unit_price_minor: number; variant_id: string | null; variant_name: string };
        Insert: { id?: string; name: string; order_id: string; position?: number; product_id?: string | null; quantity: number; sku?: string | null; unit_price_minor: number; variant_id?: string | null; variant_name?: string };
        Update: { id?: string; name?: string; order_id?: string; position?: number; product_id?: string | null; quantity?: number; sku?: string | null; unit_price_minor?: number; variant_id?: string | null; variant_name?: string };
        Relationships: [{ foreignKeyName: "order_items_order_id_fkey"; columns: ["order_id"]; isOneToOne: false; referencedRelation: "orders"; referencedColumns: ["id"] }, { foreignKeyName: "order_items_product_id_fkey"; columns: ["product_id"]; isOneToOne: false; referencedRelation: "products"; referencedColumns: ["id"] }, { foreignKeyName: "order_items_variant_id_fkey"; columns: ["variant_id"]; isOneToOne: false; referencedRelation: "variants"; referencedColumns: ["id"] }];
      };
      orders: {
        Row: { address: string; city: string; country: string; coupon_code: string | null; created_at: string; currency: string; discount_minor: number; email: string; expires_at: string | null; id: string; invoice_number: number | null; invoice_seller: Json | null; invoiced_at: string | null; is_pickup: boolean; is_test: boolean; name: string; note: string; number: number; paid_at: string | null; payment_method: string; phone: string; postal_code: string; refunded_minor: number; region: string; restocked_at: string | null; rounding_minor: number; shipped_at: string | null; shipping_minor: number; shipping_name: string; status: string; stripe_payment_intent: string | null; stripe_session_id: string | null; subtotal_minor: number; tax_included: boolean; tax_lines: Json; tax_minor: number; total_minor: number; tracking: string; withdrawn_at: string | null };
        Insert: { address?: string; city?: string; country?: string; coupon_code?: string | null; created_at?: string; currency: string; discount_minor?: number; email: string; expires_at?: string | null; id?: string; invoice_number?: number | null; invoice_seller?: Json | null; invoiced_at?: string | null; is_pickup?: boolean; is_test?: boolean; name: string; note?: string; number: number; paid_at?: string | null; payment_method: string; phone?: string; postal_code?: string; refunded_minor?: number; region?: string; restocked_at?: string | null; rounding_minor?: number; shipped_at?: string | null; shipping_minor?: number; shipping_name?: string; status: string; stripe_payment_intent?: string | null; stripe_session_id?: string | null; subtotal_minor: number; tax_included?: boolean; tax_lines?: Json; tax_minor?: number; total_minor: number; tracking?: string; withdrawn_at?: string | null };
        Update: { address?: string; city?: string; country?: string; coupon_code?: string | null; created_at?: string; currency?: string; discount_minor?: number; email?: string; expires_at?: string | null; id?: string; invoice_number?: number | null; invoice_seller?: Json | null; invoiced_at?: string | null; is_pickup?: boolean; is_test?: boolean; name?: string; note?: string; number?: number; paid_at?: string | null; payment_method?: string; phone?: string; postal_code?: string; refunded_minor?: number; region?: string; restocked_at?: string | null; rounding_minor?: number; shipped_at?: string | null; shipping_minor?: number; shipping_name?: string; status?: string; stripe_payment_intent?: string | null; stripe_session_id?: string | null; subtotal_minor?: number; tax_included?: boolean; tax_lines?: Json; tax_minor?: number; total_minor?: number; tracking?: string; withdrawn_at?: string | null };
        Relationships: [];
      };
      outbox: {
        Row: { attempts: number; created_at: string; id: string; is_live: boolean; kind: string; last_error: string | null; next_attempt_at: string; sent_at: string | null; subject_id: string };
        Insert: { attempts?: number; created_at?: string; id?: string; is_live?: boolean; kind: string; last_error?: string | null; next_attempt_at?: string; sent_at?: string | null; subject_id: string };
        Update: { attempts?: number; created_at?: string; id?: string; is_live?: boolean; kind?: string; last_error?: string | null; next_attempt_at?: string; sent_at?: string | null; subject_id?: string };
        Relationships: [];
      };
      policies: {
        Row: { body: string; slug: string };
        Insert: { body: string; slug: string };
        Update: { body?: string; slug?: string };
        Relationships: [];
      };
      posts: {
        Row: { body: string; created_at: string; excerpt: string; id: string; image_url: string | null; published_at: string | null; slug: string; title: string };
        Insert: { body?: string; created_at?: string; excerpt?: string; id?: string; image_url?: string | null; published_at?: string | null; slug: string; title: string };
        Update: { body?: string; created_at?: string; excerpt?: string; id?: string; image_url?: string | null; published_at?: string | null; slug?: string; title?: string };
        Relationships: [];
      };
      product_images: {
        Row: { alt: string; id: string; position: number; product_id: string; url: string };
        Insert: { alt?: string; id?: string; position?: number; product_id: string; url: string };
        Update: { alt?: string; id?: string; position?: number; product_id?: string; url?: string };
        Relationships: [{ foreignKeyName: "product_images_product_id_fkey"; columns: ["product_id"]; isOneToOne: false; referencedRelation: "products"; referencedColumns: ["id"] }];
      };
      products: {
        Row: { category_id: string | null; created_at: string; description: string; featured: boolean; id: string; is_sample: boolean; name: string; search_text: string; slug: string; status: string; tax_percent: number | null };
        Insert: { category_id?: string | null; created_at?: string; description?: string; featured?: boolean; id?: string; is_sample?: boolean; name: string; search_text?: string; slug: string; status?: string; tax_percent?: number | null };
        Update: { category_id?: string | null; created_at?: string; description?: string; featured?: boolean; id?: string; is_sample?: boolean; name?: string; search_text?: string; slug?: string; status?: string; tax_percent?: number | null };
        Relationships: [{ foreignKeyName: "products_category_id_fkey"; columns: ["category_id"]; isOneToOne: false; referencedRelation: "categories"; referencedColumns: ["id"] }];
      };
      rate_limits: {
        Row: { key: string; resets_at: string; used: number };
        Insert: { key: string; resets_at: string; used: number };
        Update: { key?: string; resets_at?: string; used?: number };
        Relationships: [];
      };
      services: {
        Row: { active: boolean; capacity: number; description: string; duration_minutes: number; id: string; is_sample: boolean; name: string; position: number; price_minor: number; slug: string };
        Insert: { active?: boolean; capacity?: number; description?: string; duration_minutes?: number; id?: string; is_sample?: boolean; name: string; position?: number; price_minor?: number; slug: string };
        Update: { active?: boolean; capacity?: number; description?: string; duration_minutes?: number; id?: string; is_sample?: boolean; name?: string; position?: number; price_minor?: number; slug?: string };
        Relationships: [];
      };
      settings: {
        Row: { address: string; email: string; id: boolean; invoice_prefix: string; legal_name: string; pay_on_delivery: boolean; phone: string; registration: string; tax_mode: string; tax_note: string; tax_percent: number; vat_id: string };
        Insert: { address?: string; email?: string; id?: boolean; invoice_prefix?: string; legal_name?: string; pay_on_delivery?: boolean; phone?: string; registration?: string; tax_mode?: string; tax_note?: string; tax_percent?: number; vat_id?: string };
        Update: { address?: string; email?: string; id?: boolean; invoice_prefix?: string; legal_name?: string; pay_on_delivery?: boolean; phone?: string; registration?: string; tax_mode?: string; tax_note?: string; tax_percent?: number; vat_id?: string };
        Relationships: [];
      };
      shipping_rates: {
        Row: { active: boolean; countries: string[]; description: string; free_over_minor: number | null; id: string; is_pickup: boolean; max_weight_grams: number | null; min_weight_grams: number; name: string; position: number; price_minor: number };
        Insert: { active?: boolean; countries?: string[]; description?: string; free_over_minor?: number | null; id?: string; is_pickup?: boolean; max_weight_grams?: number | null; min_weight_grams?: number; name: string; position?: number; price_minor?: number };
        Update: { active?: boolean; countries?: string[]; description?: string; free_over_minor?: number | null; id?: string; is_pickup?: boolean; max_weight_grams?: number | null; min_weight_grams?: number; name?: string; position?: number; price_minor?: number };
        Relationships: [];
      };
      subscribers: {
        Row: { created_at: string; email: string };
        Insert: { created_at?: string; email: string };
        Update: { created_at?: string; email?: string };
        Relationships: [];
      };
      variants: {
        Row: { compare_at_minor: number | null; id: string; name: string; position: number; price_minor: number; product_id: string; sku: string | null; stock: number | null; weight_grams: number };
        Insert: { compare_at_minor?: number | null; id?: string; name?: string; position?: number; price_minor: number; product_id: string; sku?: string | null; stock?: number | null; weight_grams?: number };
        Update: { compare_at_minor?: number | null; id?: string; name?: string; position?: number; price_minor?: number; product_id?: string; sku?: string | null; stock?: number | null; weight_grams?: number };
        Relationships: [{ foreignKeyName: "variants_product_id_fkey"; columns: ["product_id"]; isOneToOne: false; referencedRelation: "products"; referencedColumns: ["id"] }];
      };
    };
    Views: {
      product_summaries: {
        Row: { category_id: string | null; compare_at_minor: number | null; created_at: string | null; featured: boolean | null; id: string | null; image_url: string | null; is_sample: boolean | null; max_price_minor: number | null; name: string | null; price_minor: number | null; search_text: string | null; slug: string | null; status: string | null; stock: number | null };
        Relationships: [];
      };
    };
    Functions: {
      book_slot: { Args: { draft: Json; time_zone: string }; Returns: boolean };
      claim_mail: { Args: { with_live: boolean }; Returns: Tables<"outbox">[] };
      create_admin_link: { Args: Record<PropertyKey, never>; Returns: string };
      daily_sales: { Args: { days: number; time_zone: string; with_tests: boolean }; Returns: { day: string; orders: number; revenue_minor: number }[] };
      free_slots: { Args: { service: string; time_zone: string; with_tests: boolean }; Returns: { starts_at: string; places: number }[] };
      is_admin: { Args: Record<PropertyKey, never>; Returns: boolean };
      issue_invoice: { Args: { target: string; seller: Json }; Returns: undefined };
      lock_orders: { Args: Record<PropertyKey, never>; Returns: undefined };
      move_stock: { Args: { target: string; direction: number }; Returns: undefined };
      place_order: { Args: { draft: Json; items: Json }; Returns: string };
      record_payment: { Args: { target: string; payment_intent: string }; Returns: undefined };
      release_expired_orders: { Args: Record<PropertyKey, never>; Returns: number };
      release_order: { Args: { target: string; only_if_pending: boolean }; Returns: boolean };
      take_allowance: { Args: { limit_key: string; per_hour: number }; Returns: boolean };
    };
    Enums: { [_ in never]: never };
    CompositeTypes: { [_ in never]: never };
  };
};

type Relations = Database["public"]["Tables"];
export type Tables<Name extends keyof Relations> = Relations[Name]["Row"];
export type TablesInsert<Name extends keyof Relations> = Relations[Name]["Insert"];
export type TablesUpdate<Name extends keyof Relations> = Relations[Name]["Update"];
export type Enums<Name extends keyof Database["public"]["Enums"]> = Database["public"]["Enums"][Name];
