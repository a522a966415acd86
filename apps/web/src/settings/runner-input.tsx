import { type ComponentProps, useId } from 'react';
import { useRead } from '../data/calls.js';
import { Input } from '../ui/field.js';

/** Suggests the built-in runners, and takes any command. */
export function RunnerInput(props: ComponentProps<'input'>) {
  const list = useId();
  const runners = useRead('getServer', {}).data?.runners;
  return (
    <>
      <Input list={list} spellCheck={false} autoCapitalize="none" {...props} />
      <datalist id={list}>
        {runners?.map((runner) => (
          <option key={runner} value={runner} />
        ))}
      </datalist>
    </>
  );
}
