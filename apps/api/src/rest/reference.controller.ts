import { fileURLToPath } from 'node:url';
import { Controller, Get, NotFoundException, Param, Res } from '@nestjs/common';
import type { Response } from 'express';
import * as z from 'zod';
import { readJson } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { pagePolicy } from '../http/content-policy.js';
import { openApiDocument } from './openapi.js';

const ASSETS = ['swagger-ui.css', 'swagger-ui-bundle.js'];

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lemming API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/api/docs/swagger-ui.css">
<main id="reference"></main>
<script src="/api/docs/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({ url: '/api/openapi.json', dom_id: '#reference', deepLinking: true, validatorUrl: null });</script>
</html>
`;

/** The OpenAPI document, and a page to browse it that loads nothing from other hosts. */
@Controller('api')
export class ReferenceController {
  private document?: string;

  @Get('openapi.json')
  openApi(@Res() response: Response): void {
    const version = () =>
      readJson(installed('package.json'), z.object({ version: z.string() }))?.version ?? '';
    this.document ??= JSON.stringify(openApiDocument(version()));
    response.type('json').send(this.document);
  }

  @Get('docs')
  page(@Res() response: Response): void {
    response.set('content-security-policy', pagePolicy(PAGE)).type('html').send(PAGE);
  }

  @Get('docs/:name')
  asset(@Param('name') name: string, @Res() response: Response): void {
    if (!ASSETS.includes(name)) throw new NotFoundException();
    response.sendFile(fileURLToPath(import.meta.resolve(`swagger-ui-dist/${name}`)), { dotfiles: 'allow' });
  }
}
