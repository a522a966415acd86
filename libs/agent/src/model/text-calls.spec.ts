import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { findTextCalls } from './text-calls.js';

const NAMES = ['read_file', 'write_file'];
const find = (text: string) =>
  findTextCalls(text, NAMES).calls.map(({ name, args }) => [name, JSON.parse(args)]);
const json = '{"name": "read_file", "arguments": {"path": "a"}}';

describe('findTextCalls', () => {
  it.each([
    `<tool_call>\n${json}\n</tool_call>`,
    `<tool_call>${json}`,
    `${json}</tool_call>`,
    `<tool_call>${json.slice(0, -1)}</tool_call>`,
    `\`\`\`json\n${json}\n\`\`\``,
    `[TOOL_REQUEST]${json}[END_TOOL_REQUEST]`,
    "{'name': 'read_file', 'arguments': {'path': 'a',}}",
    '{"name": "read_file", "parameters": {"path": "a"}}',
    '{"arguments": "{\\"path\\": \\"a\\"}", "name": "read_file"}',
    '<function=read_file>{"path": "a"}</function>',
    '<tool_call>\n<function=read_file>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>',
    '<function=read_file>\n<parameter=path>\na\n',
  ])('reads %j', (text) => {
    expect(find(`Let me look.\n${text}`)).toEqual([['read_file', { path: 'a' }]]);
    expect(findTextCalls(`Let me look.\n${text}`, NAMES).prose).toBe('Let me look.');
  });

  it('keeps the indentation of a value in markup', () => {
    const text =
      '<function=write_file>\n<parameter=content>\n    if (a) {\n    }\n\n</parameter>\n</function>';
    expect(find(text)).toEqual([['write_file', { content: '    if (a) {\n    }\n' }]]);
  });

  it('leaves other JSON alone', () => {
    expect(find('The manifest is {"name": "my-app", "version": "1"}.')).toEqual([]);
  });

  it('gives back any content exactly, even calls and tags, and nothing from a call that ends inside it', () => {
    const content = fc.array(
      fc.oneof(
        fc.string(),
        fc.constantFrom(json, '</tool_call>', '```', '}', '\\', '"', '\n', '<function=read_file>'),
      ),
    );
    fc.assert(
      fc.property(content, fc.nat(), (parts, at) => {
        const args = { path: 'a', content: parts.join('') };
        const text = `<tool_call>${JSON.stringify({ name: 'write_file', arguments: args })}</tool_call>`;
        expect(find(`${text}\n${json}`)).toEqual([
          ['write_file', args],
          ['read_file', { path: 'a' }],
        ]);
        const [start, end] = [text.indexOf('"content":"') + 11, text.length - '"}}</tool_call>'.length];
        const cut = text.slice(0, start + (at % (end - start + 1)));
        expect(findTextCalls(cut, NAMES).calls).toEqual([]);
      }),
      { seed: 12, numRuns: 300 },
    );
  });
});
