import type { Texts } from "../en";
import { admin } from "./admin";
import { fields } from "./fields";
import { policies } from "./policies";
import { shop } from "./shop";

export const ar: Texts = { ...shop, fields, policies, admin };
