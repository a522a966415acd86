'use client';
import { addressOf, useChoice, useScope } from '../address/address.js';
import { useCanEdit } from '../session/session.js';
import { Page } from '../shell/page.js';
import { Tabs } from '../ui/tabs.js';
import { ConfigForm } from './config-form.js';
import { Hooks } from './hooks.js';
import { Memory, Skills } from './memory.js';
import { RefusedHosts } from './refused-hosts.js';
import { Server } from './server.js';
import { Tokens } from './tokens.js';

const OF_PROJECT = {
  general: ['General', ConfigForm],
  hooks: ['Hooks', Hooks],
  memory: ['Memory', Memory],
  skills: ['Skills', Skills],
} as const;
const OF_SERVER = {
  server: ['Server', Server],
  tokens: ['Tokens', Tokens],
  hosts: ['Refused hosts', RefusedHosts],
} as const;
const SECTIONS = { ...OF_PROJECT, ...OF_SERVER };

export function SettingsPage() {
  const { project } = useScope();
  const canEdit = useCanEdit();
  const offered = project ? SECTIONS : OF_SERVER;
  const section =
    useChoice<keyof typeof SECTIONS>('section', offered as typeof SECTIONS) ??
    (project ? 'general' : 'server');
  const [, Content] = SECTIONS[section];
  const tabs = Object.entries(offered)
    .filter(([name]) => canEdit || name !== 'tokens')
    .map(([name, [label]]) => ({
      label,
      href: addressOf('settings', { project, section: name }),
      current: name === section,
    }));
  return (
    <Page title="Settings">
      <Tabs label="Sections of the settings" tabs={tabs} />
      <div className="max-w-4xl space-y-8">
        <Content />
      </div>
    </Page>
  );
}
