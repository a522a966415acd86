import Link from 'next/link';
import type { ComponentProps } from 'react';
import { isServerAway } from '../data/client.js';
import { toast } from '../ui/toasts.js';

/** A link to a view. Within one page it changes only the address, so it needs no request. */
export function ViewLink({ href, ...rest }: ComponentProps<typeof Link> & { href: string }) {
  return (
    <Link
      href={href}
      // In a static export, going to a page while it is being prefetched can leave that page blank.
      prefetch={false}
      onNavigate={(event) => {
        if (new URL(href, location.href).pathname === location.pathname) {
          event.preventDefault();
          history.pushState(null, '', href);
        } else if (isServerAway()) {
          // The browser would replace the tab with its own error page, and lose what was typed.
          event.preventDefault();
          toast('That page needs the server, which cannot be reached.', 'failed');
        }
      }}
      {...rest}
    />
  );
}
