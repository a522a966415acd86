'use client';
import { Compass } from 'lucide-react';
import { ViewLink } from '../address/view-link.js';
import { buttonClass } from '../ui/button.js';
import { Empty } from '../ui/states.js';

export default function NotFound() {
  return (
    <main className="grid min-h-dvh place-items-center">
      <title>Not found · Lemming</title>
      <Empty
        icon={Compass}
        title="There is no page at this address"
        action={
          <ViewLink href="/" className={buttonClass()}>
            See all projects
          </ViewLink>
        }
      />
    </main>
  );
}
