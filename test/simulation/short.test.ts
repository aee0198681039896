import { expect, it } from "vitest";
import { newStorage } from "../support/launch.ts";
import { simulate } from "./simulate.ts";

it("ends a short simulation with the model's books", async () => {
  expect(await simulate({ seed: 2026, newStorage, size: 150 })).toBeGreaterThan(150);
}, 600_000);
