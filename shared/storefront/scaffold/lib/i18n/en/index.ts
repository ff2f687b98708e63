import { admin } from "./admin";
import { fields } from "./fields";
import { policies } from "./policies";
import { shop } from "./shop";

export const en = { ...shop, fields, policies, admin };

export type Texts = typeof en;
