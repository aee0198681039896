import type { FC } from "hono/jsx";
import { Bare } from "./layout.tsx";
import type { PageContext } from "./page-request.ts";

/** The parts of an OpenAPI document that are shown. */
interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
}
type Body = { description?: string; content?: Record<string, { schema?: Schema }> };
interface Operation {
  tags?: string[];
  summary?: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}
export interface OpenApi {
  paths?: Record<string, Record<string, Operation>>;
  components?: { schemas?: Record<string, Schema> };
}

const nameOf = ($ref: string): string => $ref.split("/").at(-1) ?? "";

const Type: FC<{ of: Schema }> = ({ of }) => {
  if (of.$ref) return <a href={`#${nameOf(of.$ref)}`}>{nameOf(of.$ref)}</a>;
  if (of.items)
    return (
      <>
        <Type of={of.items} />
        []
      </>
    );
  const spelt = of.enum ?? of.anyOf?.map(({ type }) => type) ?? [of.type ?? "object"].flat();
  return <>{[...new Set(spelt)].join(" | ")}</>;
};

const Fields: FC<{ of: Schema | undefined; marksRequired?: boolean }> = ({ of, marksRequired }) => {
  if (of?.$ref)
    return (
      <p>
        <Type of={of} />
      </p>
    );
  if (of?.allOf)
    return (
      <>
        {of.allOf.map((part) => (
          <Fields of={part} />
        ))}
      </>
    );
  const fields = Object.entries((of?.items ?? of)?.properties ?? {});
  if (!fields.length) return null;
  return (
    <ul class="fields">
      {fields.map(([name, field]) => (
        <li>
          <code>{name}</code>{" "}
          <span class="quiet">
            <Type of={field} />
          </span>{" "}
          {marksRequired && of?.required?.includes(name) && <span class="badge warn">required</span>}{" "}
          {field.description}
          {field.default !== undefined && ` Default: ${field.default}.`}
          {!field.$ref && <Fields of={field} marksRequired={marksRequired} />}
        </li>
      ))}
    </ul>
  );
};

const schemaOf = (body: Body | undefined): Schema | undefined => Object.values(body?.content ?? {})[0]?.schema;

const Route: FC<{ method: string; path: string; operation: Operation }> = ({ method, path, operation }) => {
  const { summary, description, parameters = [], requestBody, responses = {} } = operation;
  const properties = Object.fromEntries(parameters.map((each) => [`${each.name} (${each.in})`, each.schema ?? {}]));
  const required = parameters.filter((each) => each.required).map((each) => `${each.name} (${each.in})`);
  return (
    <details class="route">
      <summary>
        <span class={method === "get" ? "badge good" : "badge warn"}>{method.toUpperCase()}</span> <code>{path}</code>{" "}
        <span class="quiet">{summary}</span>
      </summary>
      <p>{description?.replaceAll("`", "")}</p>
      <Fields of={{ properties, required }} marksRequired />
      {requestBody && (
        <>
          <h3>Body</h3>
          <p>{requestBody.description}</p>
          <Fields of={schemaOf(requestBody)} marksRequired />
        </>
      )}
      {Object.entries(responses).map(([status, answer]) => (
        <>
          <h3>
            {status === "default" ? "Otherwise" : status}: {answer.description}
          </h3>
          <Fields of={schemaOf(answer)} />
        </>
      ))}
    </details>
  );
};

export const Reference: FC<{ v: PageContext; document: OpenApi }> = ({ v, document }) => {
  const routes = Object.entries(document.paths ?? {}).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  const tags = [...new Set(routes.flatMap(({ operation }) => operation.tags ?? []))];
  return (
    <Bare v={v} title={v.t("API reference", "Referencia de API")} isWide>
      <div lang="en" class="reference">
        <p class="quiet">
          Send <code>Authorization: Bearer &lt;token&gt;</code>. Amounts are minor units. This page is drawn from{" "}
          <a href={v.href("/../openapi.json")}>openapi.json</a>.
        </p>
        {tags.map((tag) => (
          <section class="card">
            <div class="card-head">
              <h2>{tag}</h2>
            </div>
            {routes
              .filter(({ operation }) => operation.tags?.includes(tag))
              .map((route) => (
                <Route {...route} />
              ))}
          </section>
        ))}
        {Object.entries(document.components?.schemas ?? {}).map(([name, schema]) => (
          <section class="card" id={name}>
            <div class="card-head">
              <h2>{name}</h2>
            </div>
            <div class="stack">
              <Fields of={schema} />
            </div>
          </section>
        ))}
      </div>
    </Bare>
  );
};
