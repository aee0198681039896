import { afterAll } from "vitest";
import { cleanUp } from "./cleanups.ts";

afterAll(cleanUp);
