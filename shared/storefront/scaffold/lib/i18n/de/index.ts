import type { Texts } from "../en";
import { admin } from "./admin";
import { fields } from "./fields";
import { policies } from "./policies";
import { shop } from "./shop";

export const de: Texts = { ...shop, fields, policies, admin };
