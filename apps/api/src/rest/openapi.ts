import * as z from 'zod';
import { catalog } from '@lemming/commands/catalog.js';
import { STATUS_OF } from '@lemming/commands/errors.js';
import { hasBody, isScoped, type Name, OWN_PROJECT, routes } from '@lemming/commands/routes.js';
import { jsonSchema, namedSchemas } from './named-schemas.js';
import { type Described, ownRoutes } from './own-routes.js';
import { idempotencyKeySchema, takesKey } from './repeats.js';

const scope = {
  project: z
    .string()
    .min(1)
    .meta({
      description:
        "A project's name, or `-` for the folder that the server was started in, or its only project.",
      examples: [OWN_PROJECT],
    }),
  run: z
    .string()
    .min(1)
    .optional()
    .describe("An `exec` or `auto` run, for its roadmap in place of the project's."),
};

/** The OpenAPI 3.1 document of every route that a token can call, made from the schemas that guard them. */
export function openApiDocument(version: string) {
  const commands = (Object.keys(routes) as Name[]).map(
    (name) => [name, { ...routes[name], ...catalog[name] }] as const,
  );
  const { schemas, refer } = namedSchemas();
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of [...commands, ...Object.entries(ownRoutes)] as [string, Described][]) {
    if (route.access === 'attempt') continue;
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: refer(operation(name, route)) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Lemming', version, description: 'Times are Unix seconds, and costs are US dollars.' },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas,
      responses: Object.fromEntries(
        Object.keys(STATUS_OF).map((code) => [
          code,
          { description: `\`${code}\``, content: content({ $ref: '#/components/schemas/Error' }) },
        ]),
      ),
    },
  };
}

function operation(name: string, route: Described): object {
  const input = jsonSchema(route.input().extend(isScoped(route) ? scope : {}), 'input');
  const placeOf = (field: string) => {
    if (route.path.includes(`{${field}}`)) return 'path';
    return hasBody(route) && !(isScoped(route) && field === 'run') ? 'body' : 'query';
  };
  const fields = Object.entries(input.properties ?? {});
  const inBody = fields.filter(([field]) => placeOf(field) === 'body');
  const required = input.required?.filter((field) => placeOf(field) === 'body') ?? [];
  const rank = (field: string) =>
    placeOf(field) === 'path' ? route.path.indexOf(`{${field}}`) : route.path.length;
  const parameters = fields
    .filter(([field]) => placeOf(field) !== 'body')
    .map(([field, schema]) => ({
      name: field,
      in: placeOf(field),
      required: placeOf(field) === 'path' || input.required?.includes(field),
      description: typeof schema === 'object' ? schema.description : undefined,
      schema,
    }))
    .sort((one, other) => rank(one.name) - rank(other.name));
  const key = {
    name: 'Idempotency-Key',
    in: 'header',
    description: 'A repeat with the same key makes nothing new, and gets the first answer.',
    schema: jsonSchema(idempotencyKeySchema, 'input'),
  };
  const body = { ...input, properties: Object.fromEntries(inBody), required };
  const refusals = Object.entries(STATUS_OF).map(
    ([code, status]) => [status, { $ref: `#/components/responses/${code}` }] as const,
  );
  return {
    operationId: name,
    summary: route.summary,
    tags: [route.group],
    'x-access': route.access,
    ...(route.access === 'open' && { security: [] }),
    parameters: takesKey(name, route) ? [...parameters, key] : parameters,
    ...(inBody.length > 0 && { requestBody: { required: required.length > 0, content: content(body) } }),
    responses: {
      [route.status]: {
        description: 'Done',
        content: content(jsonSchema(route.output(), 'output'), route.type),
      },
      ...(route.access !== 'open' && Object.fromEntries(refusals)),
    },
  };
}

function content(schema: object, type = 'application/json') {
  return { [type]: { schema } };
}
