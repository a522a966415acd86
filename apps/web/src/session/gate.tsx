'use client';
import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, Suspense } from 'react';
import { queries } from '../data/client.js';
import { Failure } from '../ui/states.js';
import { Toasts } from '../ui/toasts.js';
import { useSessionQuery } from './session.js';
import { SignIn } from './sign-in.js';

/** Shows its children only to someone who is signed in, and the login form at the same address otherwise. */
export function Gate({ children }: { children: ReactNode }) {
  return (
    <QueryClientProvider client={queries}>
      <SignedIn>{children}</SignedIn>
    </QueryClientProvider>
  );
}

function SignedIn({ children }: { children: ReactNode }) {
  const { data, error, refetch } = useSessionQuery();
  if (!data) {
    return (
      <main className="grid min-h-dvh place-items-center">
        <title>Lemming</title>
        {error && <Failure message={error.message} retry={() => void refetch()} />}
        <noscript>The dashboard needs JavaScript.</noscript>
      </main>
    );
  }
  if (!data.caller) return <SignIn refusal={data.refusal} />;
  return (
    <Suspense>
      {children}
      <Toasts />
    </Suspense>
  );
}
