import Link from 'next/link';
import type { ComponentProps } from 'react';

/** A link to a view. Within one page it changes only the address, so it needs no request. */
export function ViewLink({ href, ...rest }: ComponentProps<typeof Link> & { href: string }) {
  return (
    <Link
      href={href}
      prefetch={false}
      onNavigate={(event) => {
        if (new URL(href, location.href).pathname !== location.pathname) return;
        event.preventDefault();
        history.pushState(null, '', href);
      }}
      {...rest}
    />
  );
}
