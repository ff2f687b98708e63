// The AI SDK's schemas would try `eval` as they load, which the page's policy forbids and reports.
import { config } from "zod/v4/core";

config({ jitless: true });
